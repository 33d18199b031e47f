//! The facts file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mirror::{Mirror, Unplaced, is_default};
use super::{hardware, v1, v2, v3};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::host::{Attachment, BudaApp, Host, HostEvent, ProjectFiles};

const FORMAT: u64 = 3;

/// What a file holds, in the working types. [`Host`] has no secret or personal field.
#[derive(Default)]
pub struct Facts {
    pub server: String,
    pub settings: Vec<(String, String)>,
    pub classes: Vec<String>,
    pub host: Option<Host>,
    pub attachments: Vec<Attachment>,
    pub files: ProjectFiles<String>,
    /// The known options of the server's configuration, as XML.
    pub config: Option<String>,
    pub buda_apps: Option<Vec<BudaApp>>,
    /// The kinds of document that were cut off, by name.
    pub cut_off: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

/// What bore on the sender's verdict, and is not in the file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum LeftOut {
    #[serde(rename = "project_files")]
    ProjectFiles,
    #[serde(rename = "user_id")]
    UserId,
    /// The account that was not believed, where documents disagree.
    #[serde(rename = "other_accounts")]
    OtherAccounts,
    /// What only the folder shows, and the checks of the project as a whole.
    #[serde(rename = "project_folder")]
    ProjectFolder,
}

type StoredHost = hardware::Host<Unplaced<HostEvent>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct File {
    schedlens_facts: u64,
    server: String,
    settings: Vec<(String, String)>,
    classes: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    host: Option<StoredHost>,
    #[serde(skip_serializing_if = "is_default")]
    host_history: v3::History,
    #[serde(skip_serializing_if = "is_default")]
    attachments: Vec<v3::Attachment>,
    #[serde(skip_serializing_if = "is_default")]
    spec: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    app_versions: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    preferences: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    cut_off: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    config: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    left_out: Vec<LeftOut>,
    #[serde(skip_serializing_if = "is_default")]
    buda_apps: Option<Vec<BudaApp>>,
}

impl Facts {
    /// Keeps the project's files of an earlier facts file where this one has none, and what that
    /// one says it lacks.
    pub fn or(mut self, earlier: Self) -> Self {
        self.files = self.files.or(earlier.files);
        self.config = self.config.or(earlier.config);
        self.buda_apps = self.buda_apps.or(earlier.buda_apps);
        add_missing(&mut self.cut_off, earlier.cut_off);
        add_missing(&mut self.left_out, earlier.left_out);
        self
    }

    /// One line for each part, so that a person can see what they are about to share.
    pub fn into_json(self) -> String {
        let file = File {
            schedlens_facts: FORMAT,
            server: self.server,
            settings: self.settings,
            classes: self.classes,
            host: self.host.as_ref().map(freeze_host),
            host_history: self
                .host
                .as_ref()
                .map(|host| Mirror::freeze(&host.history))
                .unwrap_or_default(),
            attachments: Mirror::freeze(&self.attachments),
            spec: self.files.spec,
            app_versions: self.files.app_versions,
            preferences: self.files.preferences,
            cut_off: self.cut_off,
            config: self.config,
            buda_apps: self.buda_apps,
            left_out: self.left_out,
        };
        outline(&serde_json::to_value(file).unwrap_or_default(), 0)
    }

    pub fn from_json(mut value: Value) -> Result<Self> {
        let old_host = match value["schedlens_facts"].as_u64() {
            Some(1) => typed(value["host"].take())?,
            Some(2) => {
                v2::migrate(&mut value);
                None
            }
            Some(FORMAT) => None,
            _ => return Err(ErrorKind::NewerFormat("facts file").into()),
        };
        let file: File = typed(value)?;
        let (host, attachments) = match old_host.map(v1::migrate) {
            Some((host, attachments)) => (Some(host), attachments),
            None => {
                let history = file.host_history.thaw();
                (file.host.map(|host| Host { history, ..thaw_host(host) }), file.attachments.thaw())
            }
        };
        Limit::PROJECTS.check(attachments.len())?;
        Limit::APP_VERSIONS
            .check(file.buda_apps.iter().flatten().map(|app| app.variants.len()).sum())?;
        if let Some(host) = &host {
            Limit::DEVICES.check(most_devices(host))?;
        }
        Ok(Self {
            server: file.server,
            settings: file.settings,
            classes: file.classes,
            host,
            attachments,
            cut_off: file.cut_off,
            config: file.config,
            buda_apps: file.buda_apps,
            left_out: file.left_out,
            files: ProjectFiles {
                spec: file.spec,
                app_versions: file.app_versions,
                preferences: file.preferences,
            },
        })
    }
}

fn add_missing<T: PartialEq>(list: &mut Vec<T>, others: Vec<T>) {
    for other in others {
        if !list.contains(&other) {
            list.push(other);
        }
    }
}

pub(super) fn freeze_host(host: &Host) -> StoredHost {
    hardware::Host::freeze(host, Mirror::freeze(&host.events))
}

pub(super) fn thaw_host(stored: StoredHost) -> Host {
    let (host, events) = stored.thaw();
    Host { events: events.thaw(), ..host }
}

fn typed<T: serde::de::DeserializeOwned>(value: Value) -> Result<T> {
    // serde's own message would quote the value.
    T::deserialize(&value).map_err(|_| {
        Error::damaged("the saved facts have been altered: a field has the wrong kind of value")
    })
}

fn most_devices(host: &Host) -> usize {
    let listed = host.inventory.iter().flat_map(|inventory| inventory.devices()).count();
    let counts = host.coprocs.iter().map(|coproc| coproc.count.value().unwrap_or(1));
    let counted = counts.map(|count| count.clamp(1, 1 << 20) as usize);
    listed.max(host.gpus.len()).max(counted.fold(0, usize::saturating_add))
}

/// The two outer levels get a line for each field.
fn outline(value: &Value, depth: usize) -> String {
    let Some(fields) = value.as_object().filter(|fields| depth < 2 && !fields.is_empty()) else {
        return value.to_string();
    };
    let indent = " ".repeat(depth);
    let line = |(name, field)| format!("{indent} \"{name}\": {}", outline(field, depth + 1));
    let lines: Vec<_> = fields.iter().map(line).collect();
    format!("{{\n{}\n{indent}}}", lines.join(",\n"))
}
