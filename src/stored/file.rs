//! The facts file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mirror::{Mirror, Unplaced, is_default};
use super::{hardware, v1, v2};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::host::{Attachment, Host, ProjectFiles};

const FORMAT: u64 = 2;

/// What a file holds, in the working types. [`Host`] has no secret or personal field.
#[derive(Default)]
pub struct Facts {
    pub server: String,
    pub settings: Vec<(String, String)>,
    pub classes: Vec<String>,
    pub host: Option<Host>,
    pub attachments: Vec<Attachment>,
    pub files: ProjectFiles<String>,
}

type StoredHost = hardware::Host<Unplaced<v2::HostEvent>>;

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
    attachments: Vec<v2::Attachment>,
    #[serde(skip_serializing_if = "is_default")]
    spec: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    app_versions: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    preferences: Option<String>,
}

impl Facts {
    /// One line for each part, so that a person can see what they are about to share.
    pub fn into_json(self) -> String {
        let file = File {
            schedlens_facts: FORMAT,
            server: self.server,
            settings: self.settings,
            classes: self.classes,
            host: self.host.as_ref().map(freeze_host),
            attachments: Mirror::freeze(&self.attachments),
            spec: self.files.spec,
            app_versions: self.files.app_versions,
            preferences: self.files.preferences,
        };
        outline(&serde_json::to_value(file).unwrap_or_default(), 0)
    }

    /// `None` if the bytes are not such a file at all.
    pub fn from_file(bytes: &[u8]) -> Option<Result<Self>> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        let is_facts = bytes.starts_with(b"{")
            && memchr::memmem::find(bytes, b"\"schedlens_facts\"").is_some();
        is_facts.then(|| Self::parse(&String::from_utf8_lossy(bytes)))
    }

    fn parse(text: &str) -> Result<Self> {
        Limit::LINK.check(text.len())?;
        let mut value: Value = serde_json::from_str(text).map_err(|error| {
            Error::damaged(format!("the saved facts are damaged at line {}", error.line()))
        })?;
        let old_host = match value["schedlens_facts"].as_u64() {
            Some(1) => typed(value["host"].take())?,
            Some(FORMAT) => None,
            _ => {
                return Err(ErrorKind::NewerFormat("facts file").into());
            }
        };
        let file: File = typed(value)?;
        let (host, attachments) = match old_host.map(v1::migrate) {
            Some((host, attachments)) => (Some(host), attachments),
            None => (file.host.map(thaw_host), file.attachments.thaw()),
        };
        Limit::PROJECTS.check(attachments.len())?;
        if let Some(host) = &host {
            Limit::DEVICES.check(most_devices(host))?;
        }
        Ok(Self {
            server: file.server,
            settings: file.settings,
            classes: file.classes,
            host,
            attachments,
            files: ProjectFiles {
                spec: file.spec,
                app_versions: file.app_versions,
                preferences: file.preferences,
            },
        })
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
    serde_json::from_value(value).map_err(|_| {
        Error::damaged("the saved facts have been altered: a field has the wrong kind of value")
    })
}

fn most_devices(host: &Host) -> usize {
    let listed = host.inventory.iter().flat_map(|inventory| inventory.devices()).count();
    let counts = host.coprocs.iter().map(|coproc| coproc.count.value().unwrap_or(1));
    let counted = counts.map(|count| count.clamp(1, 1 << 20) as usize);
    listed.max(host.gpus.len()).max(counted.fold(0, usize::saturating_add))
}

fn outline(value: &Value, depth: usize) -> String {
    let Some(fields) = value.as_object().filter(|fields| depth < 2 && !fields.is_empty()) else {
        return value.to_string();
    };
    let indent = " ".repeat(depth);
    let line = |(name, field)| format!("{indent} \"{name}\": {}", outline(field, depth + 1));
    let lines: Vec<_> = fields.iter().map(line).collect();
    format!("{{\n{}\n{indent}}}", lines.join(",\n"))
}
