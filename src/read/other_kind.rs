//! Says what a file is that was given as something else, without quoting it.

use super::{Kind, Reading};
use crate::error::{Error, Result};
use crate::source::{SourceId, Text};

/// Files that have no reader, by a tag that only they have.
const UNREAD: [(&str, &str); 4] = [
    ("<boinc>", "a project's config.xml"),
    ("<config>", "a project's config.xml"),
    ("<global_preferences>", "computing preferences"),
    ("<html", "a web page"),
];

/// Refuses a file that is known to be of another kind, or to hold one.
pub fn refuse(bytes: &[u8], wanted: Kind, expected: &str) -> Result<()> {
    match name(bytes, wanted) {
        Some(name) => {
            Err(Error::wrong_kind(format!("this file is of another kind: {name}. {expected}")))
        }
        None => Ok(()),
    }
}

fn name(bytes: &[u8], wanted: Kind) -> Option<&'static str> {
    let text = Text::decode(SourceId::Paste(0), bytes);
    let text = text.as_str().trim_start();
    if text.starts_with('{') {
        return Some("JSON");
    }
    let mut reading = Reading::default();
    if reading.add(SourceId::Paste(0), bytes).is_ok() {
        let logged = reading.logged_requests.first().map(|_| Kind::SchedulerLog);
        let kinds = reading.documents.iter().map(|document| document.kind).chain(logged);
        return kinds.filter(|&kind| kind != wanted).min().map(Kind::name);
    }
    UNREAD.iter().find(|(tag, _)| text.contains(tag)).map(|&(_, name)| name)
}
