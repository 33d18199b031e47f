//! Turns spans into places in what the user gave.

use std::borrow::Cow;

use super::{Evidence, Place};
use crate::case::{Input, Intake};
use crate::findings;
use crate::read::{ProjectFile, secrets};
use crate::source::{Lines, SourceId, Span, prefix};

struct Source<'a> {
    name: &'a str,
    length: u32,
    lines: Lines,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, bytes: &[u8]) -> Self {
        Self { name, length: bytes.len() as u32, lines: Lines::new(bytes) }
    }
}

/// A project file, which may have been cut out of a paste.
struct File<'a> {
    given: &'a ProjectFile,
    source: Source<'a>,
    /// What may be quoted.
    masked: Cow<'a, [u8]>,
}

#[derive(Default)]
pub struct Places<'a> {
    pastes: Vec<Source<'a>>,
    spec: Option<File<'a>>,
    versions: Option<File<'a>>,
}

impl<'a> Places<'a> {
    pub fn new(input: &'a Input, intake: &'a Intake) -> Self {
        let file = |name, given: &'a Option<ProjectFile>| {
            let given = given.as_ref()?;
            Some(File {
                given,
                source: Source::new(name, &given.bytes),
                masked: if secrets::holds_host_text(&given.bytes) {
                    Cow::default()
                } else {
                    secrets::masked(&given.bytes)
                },
            })
        };
        Self {
            pastes: input.documents.iter().map(|(name, bytes)| Source::new(name, bytes)).collect(),
            spec: file("spec", &intake.reading.files.spec),
            versions: file("app versions", &intake.reading.files.app_versions),
        }
    }

    fn file(&self, source: SourceId) -> Option<&File<'a>> {
        match source {
            SourceId::Spec => self.spec.as_ref(),
            SourceId::AppVersions => self.versions.as_ref(),
            SourceId::Paste(_) => None,
        }
    }

    pub fn place(&self, span: Option<Span>) -> Option<Place> {
        let span = span?;
        let file = self.file(span.source);
        let span = file.map_or(span, |file| file.given.locate(span));
        let source = match span.source {
            SourceId::Paste(index) => self.pastes.get(usize::from(index))?,
            _ => &file?.source,
        };
        let (start, end) = (span.start.min(source.length), span.end.min(source.length));
        Some(Place { source: source.name.to_owned(), line: source.lines.number(start), start, end })
    }

    pub fn evidence(&self, evidence: &findings::Evidence) -> Evidence {
        let quoted = || {
            let bytes = self.file(evidence.at?.source)?.masked.get(evidence.at?.range())?;
            let text = String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]);
            Some(
                prefix(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "), 160)
                    .to_owned(),
            )
        };
        Evidence {
            text: evidence.words.clone().or_else(quoted).unwrap_or_default(),
            at: self.place(evidence.at),
        }
    }
}
