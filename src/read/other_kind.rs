//! Says what a file is that was given as something else, without quoting it.

use super::{Kind, Reading};
use crate::error::{Error, Result};
use crate::source::{SourceId, Text};

/// Files that have no reader, by a tag that only they have.
const UNREAD: [(&str, &str); 3] = [
    ("<boinc>", "a project's config.xml"),
    ("<config>", "a project's config.xml"),
    ("<html", "a web page"),
];

/// Refuses a file that is known to be of another kind, or to hold one.
pub fn refuse(bytes: &[u8], wanted: Kind, expected: &str) -> Result<()> {
    name(bytes, wanted).map_or(Ok(()), |name| Err(refusal(name, expected)))
}

/// Refuses only what a reader recognises. A server would be given any other text as its spec too.
#[cfg(feature = "cli")]
pub fn refuse_as_spec(bytes: &[u8]) -> Result<()> {
    let Some(reading) = read(bytes).filter(|reading| reading.files.spec.is_none()) else {
        return Ok(());
    };
    match other_kind(&reading, Kind::Spec) {
        Some(kind) => Err(refusal(kind.name(), "Expected plan_class_spec.xml")),
        None => Ok(()),
    }
}

fn refusal(name: &str, expected: &str) -> Error {
    Error::wrong_kind(format!("this file is of another kind: {name}. {expected}"))
}

fn name(bytes: &[u8], wanted: Kind) -> Option<&'static str> {
    let text = Text::decode(SourceId::Paste(0), bytes);
    let text = text.as_str().trim_start();
    if text.starts_with('{') {
        return Some("JSON");
    }
    if let Some(reading) = read(bytes) {
        return other_kind(&reading, wanted).map(Kind::name);
    }
    UNREAD.iter().find(|(tag, _)| text.contains(tag)).map(|&(_, name)| name)
}

fn read(bytes: &[u8]) -> Option<Reading> {
    let mut reading = Reading::default();
    reading.add(SourceId::Paste(0), bytes).ok()?;
    Some(reading)
}

fn other_kind(reading: &Reading, wanted: Kind) -> Option<Kind> {
    reading.kinds().filter(|&kind| kind != wanted).min()
}
