//! Reads inline text, for the readers' tests.

use super::{Document, Kind, Reading};
use crate::source::SourceId;

pub fn reading(text: &str) -> Reading {
    let mut reading = Reading::default();
    if let Err(error) = reading.add(SourceId::Paste(0), text.as_bytes()) {
        panic!("{error}\n{text}");
    }
    reading
}

pub fn is_recognised(text: &str) -> bool {
    Reading::default().add(SourceId::Paste(0), text.as_bytes()).is_ok()
}

/// In order of authority.
pub fn kinds(text: &str) -> Vec<Kind> {
    let reading = reading(text);
    let logged = reading.logged_requests.iter().map(|_| Kind::SchedulerLog);
    let mut kinds: Vec<_> =
        reading.documents.iter().map(|document| document.kind).chain(logged).collect();
    kinds.sort();
    kinds
}

/// The text's only document.
pub fn document(text: &str) -> Document {
    let mut documents = reading(text).documents;
    assert_eq!(documents.len(), 1, "{text}");
    documents.remove(0)
}
