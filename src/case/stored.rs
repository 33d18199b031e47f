//! Facts as users store them: a JSON file, or the same deflated into a link's fragment.
//! It is built from [`Host`], which holds no secret or personal field.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Scenario;
use crate::compact::json;
use crate::error::{Error, Limit, Result};
use crate::host::Host;
use crate::plan::spec::Tag;
use crate::read::{app_versions, preferences, secrets};

const FORMAT: u32 = 1;
const LINK_PREFIX: &str = "v1.";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stored {
    schedlens_facts: u32,
    pub server: String,
    pub settings: Vec<(String, String)>,
    pub classes: Vec<String>,
    pub host: Option<Host>,
    pub spec: Option<String>,
    pub app_versions: Option<String>,
    pub preferences: Option<String>,
}

impl Stored {
    pub fn of(scenario: &Scenario, with_project_files: bool) -> Self {
        let settings =
            scenario.settings.shown().filter(|(key, _)| key != "request").cloned().collect();
        let facts = Self {
            schedlens_facts: FORMAT,
            server: scenario.server.to_string(),
            settings,
            classes: scenario.classes.clone(),
            host: scenario.host.clone(),
            ..Self::default()
        };
        if !with_project_files {
            return facts;
        }
        Self {
            spec: scenario
                .spec
                .as_deref()
                .filter(|bytes| !secrets::holds_host_text(bytes))
                .map(|bytes| String::from_utf8_lossy(&secrets::masked(bytes)).into_owned()),
            app_versions: scenario.versions.as_deref().map(app_versions::write),
            preferences: deciding_preferences(scenario),
            ..facts
        }
    }

    /// One line for each part, without what is unknown.
    pub fn to_json(&self) -> String {
        let mut value = json::parse(&json::write(self)).unwrap_or_default();
        prune(&mut value);
        let mut text = String::new();
        outline(&value, 0, &mut text);
        text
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
        let value = json::parse(text)
            .map_err(|line| Error::new(format!("the saved facts are damaged at line {line}")))?;
        if value["schedlens_facts"].as_u64() != Some(FORMAT.into()) {
            return Err(Error::new(
                "these facts were saved by a newer schedlens; open them with the current version",
            ));
        }
        let stored: Self = json::typed(&value).ok_or_else(|| {
            Error::new("the saved facts have been altered: a field has the wrong kind of value")
        })?;
        if let Some(host) = &stored.host {
            let listed = host.inventory.iter().flat_map(|inventory| inventory.devices()).count();
            let counted = host
                .coprocs
                .iter()
                .map(|coproc| coproc.count.value().unwrap_or(1).clamp(1, 1 << 20) as usize);
            Limit::DEVICES
                .check(listed.max(host.gpus.len()).max(counted.fold(0, usize::saturating_add)))?;
        }
        Ok(stored)
    }
}

/// The part of a link behind `#`. zlib's checksum shows when a link has lost or changed a letter.
pub fn to_fragment(json: &str) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    let deflated =
        encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish()).unwrap_or_default();
    format!("{LINK_PREFIX}{}", URL_SAFE_NO_PAD.encode(deflated))
}

pub fn from_fragment(fragment: &str) -> Result<Stored> {
    let damaged =
        || Error::new("this link is damaged or cut short. Ask for it again, or for the facts file");
    let Some(encoded) = fragment.strip_prefix(LINK_PREFIX) else {
        let is_newer = fragment
            .strip_prefix('v')
            .and_then(|rest| rest.split_once('.'))
            .is_some_and(|(n, _)| n.parse::<u32>().is_ok());
        return Err(if is_newer {
            Error::new("this link was made by a newer schedlens")
        } else {
            damaged()
        });
    };
    let deflated =
        URL_SAFE_NO_PAD.decode(encoded.trim_end_matches(['.', ')', '='])).map_err(|_| damaged())?;
    let mut json = Vec::new();
    let mut decoder =
        flate2::bufread::ZlibDecoder::new(&deflated[..]).take(Limit::LINK.max as u64 + 1);
    decoder.read_to_end(&mut json).map_err(|_| damaged())?;
    Limit::LINK.check(json.len())?;
    Stored::from_file(&json).ok_or_else(damaged)?
}

/// Only the switches that the scheduler acts on, and the preferences that the spec names.
fn deciding_preferences(scenario: &Scenario) -> Option<String> {
    let spec = scenario.parse_spec().ok().flatten().unwrap_or_default();
    let named = spec
        .classes
        .iter()
        .flat_map(|class| [Tag::PrefsName, Tag::GpuUtilization].map(|tag| class.text(tag)));
    let names: Vec<_> =
        preferences::SWITCHES.into_iter().chain(["max_cpus"]).chain(named).collect();
    let kept = scenario
        .preferences
        .as_ref()?
        .0
        .iter()
        .filter(|(name, value)| names.contains(&name.as_str()) && !value.contains('<'));
    let elements: String = kept.map(|(name, value)| format!("<{name}>{value}</{name}>")).collect();
    Some(format!("<project_preferences>{elements}</project_preferences>"))
}

/// Drops what a reader fills in anyway. An empty list stays, since it is a known fact.
fn prune(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|name, field| {
            prune(field);
            // These two mean something by being there at all.
            let is_empty = field.as_object().is_some_and(|fields| fields.is_empty())
                && name != "task"
                && name != "host";
            !field.is_null() && !is_empty
        }),
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}

fn outline(value: &Value, depth: usize, out: &mut String) {
    let Some(fields) = value.as_object().filter(|fields| depth < 2 && !fields.is_empty()) else {
        return json::write(value).lines().for_each(|line| out.push_str(line.trim_start()));
    };
    for (index, (name, field)) in fields.iter().enumerate() {
        *out += &format!(
            "{}\n{}\"{name}\": ",
            if index == 0 { '{' } else { ',' },
            " ".repeat(depth + 1)
        );
        outline(field, depth + 1, out);
    }
    *out += &format!("\n{}}}", " ".repeat(depth));
}
