//! The elements that `client_state.xml` and a scheduler reply both have of a project.

use super::xml::{Element, unescape};
use crate::host::{Group, Processor};
use crate::source::{Span, prefix, unwrapped};

const LONGEST_NAME: usize = 80;
const MOST_VERSIONS: usize = 1000;

pub struct Version {
    pub app: String,
    class: String,
    number: i64,
    pub gpu_type: Option<String>,
}

pub struct Task {
    class: String,
    version_number: i64,
    pub received: f64,
    pub is_suspended: bool,
    pub is_uploading: bool,
    pub is_unfinished: bool,
    pub at: Span,
}

impl Version {
    fn read(version: Element) -> Self {
        Self {
            app: app_name(version.string("app_name")).unwrap_or_default(),
            class: version.string("plan_class").unwrap_or_default(),
            number: version.integer("version_num").value().unwrap_or_default(),
            gpu_type: version.child("coproc").and_then(|need| need.string("type")),
        }
    }

    pub fn processor(&self) -> Processor {
        self.gpu_type.as_deref().map_or(Processor::Cpu, Processor::of_type)
    }

    /// Cut to a length that a report can show.
    pub fn class_name(&self) -> String {
        prefix(&self.class, LONGEST_NAME).to_owned()
    }

    pub fn is_gpu_class_on_cpu(&self) -> bool {
        self.gpu_type.is_none() && Group::of_class_name(&self.class).is_some()
    }
}

impl Task {
    /// A result is not parsed with the rest, because its stderr can hold anything.
    pub fn read(result: Element) -> Self {
        const FILES_DOWNLOADED: &str = "2";
        const FILES_UPLOADING: &str = "4";
        let text = result.value().unwrap_or_default();
        let (before, after) = match text.split_once("<stderr_out>") {
            Some((before, rest)) => {
                (before, rest.rsplit_once("</stderr_out>").unwrap_or_default().1)
            }
            None => (text, ""),
        };
        let field = |tag: &str| {
            let opening = format!("<{tag}>");
            let (_, rest) = before.split_once(&opening).or_else(|| after.split_once(&opening))?;
            rest.split('<').next().map(str::trim)
        };
        Self {
            class: field("plan_class").unwrap_or_default().to_owned(),
            version_number: field("version_num")
                .and_then(|number| number.parse().ok())
                .unwrap_or_default(),
            received: field("received_time").and_then(|time| time.parse().ok()).unwrap_or_default(),
            is_suspended: [before, after].iter().any(|part| part.contains("<suspended_via_gui")),
            is_uploading: field("state") == Some(FILES_UPLOADING),
            is_unfinished: field("state") == Some(FILES_DOWNLOADED),
            at: result.opening(),
        }
    }

    pub fn version<'a>(&self, versions: &'a [Version]) -> Option<&'a Version> {
        versions
            .iter()
            .find(|version| version.class == self.class && version.number == self.version_number)
    }
}

pub fn versions<'a>(elements: impl Iterator<Item = Element<'a>>) -> Vec<Version> {
    elements.take(MOST_VERSIONS).map(Version::read).collect()
}

/// An app's short name. Any other text in its place is left out.
pub fn app_name(text: Option<String>) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    text.filter(|name| name.len() <= LONGEST_NAME && name.bytes().all(is_plain))
}

/// From a `<project_name>`.
pub fn name(element: Option<Element>) -> Option<String> {
    let name = unwrapped(&unescape(prefix(element?.value()?, 200)));
    // A name with markup in it is the wreck of several elements.
    (!name.is_empty() && name.len() <= LONGEST_NAME && !name.contains(['<', '>'])).then_some(name)
}
