//! Turns spans into places in what the user gave.

use super::{Evidence, Place};
use crate::case::{HostText, Input, Intake, Scenario};
use crate::findings;
use crate::host::AppVersion;
use crate::plan::spec::quotable;
use crate::read::ProjectFile;
use crate::source::{Lines, Offset, SourceId, Span, prefix};

struct Source<'a> {
    name: &'a str,
    length: u32,
    lines: Lines,
    offset: Offset,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, bytes: &[u8]) -> Self {
        Self {
            name,
            length: bytes.len() as u32,
            lines: Lines::new(bytes),
            offset: Offset::default(),
        }
    }
}

/// A project file, which may have been cut out of a paste.
struct File<'a> {
    given: &'a ProjectFile,
    source: Source<'a>,
}

#[derive(Default)]
pub struct Places<'a> {
    pastes: Vec<Source<'a>>,
    spec: Option<File<'a>>,
    versions: Option<File<'a>>,
    preferences: Option<File<'a>>,
    quotable_spec: Vec<u8>,
    version_rows: &'a [AppVersion],
}

impl<'a> Places<'a> {
    pub fn new(input: &'a Input, scenario: &'a Scenario, intake: &'a Intake) -> Self {
        let file = |name, given: &'a Option<ProjectFile>| {
            given.as_ref().map(|given| File { given, source: Source::new(name, &given.bytes) })
        };
        let paste = |text: &'a HostText| Source {
            offset: text.offset.unwrap_or_default(),
            ..Source::new(&text.name, &text.bytes)
        };
        Self {
            pastes: input.documents.iter().map(paste).collect(),
            spec: file("spec", &intake.reading.files.spec),
            versions: file("app versions", &intake.reading.files.app_versions),
            preferences: file("preferences", &intake.reading.files.preferences),
            quotable_spec: scenario.project.spec.as_deref().map(quotable).unwrap_or_default(),
            version_rows: scenario.project.versions.as_deref().unwrap_or_default(),
        }
    }

    fn file(&self, source: SourceId) -> Option<&File<'a>> {
        match source {
            SourceId::Spec => self.spec.as_ref(),
            SourceId::AppVersions => self.versions.as_ref(),
            SourceId::Preferences => self.preferences.as_ref(),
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
        let shifted =
            |number: u32, by: u64| u32::try_from(u64::from(number) + by).unwrap_or(u32::MAX);
        Some(Place {
            source: source.name.to_owned(),
            line: shifted(source.lines.number(start), source.offset.lines),
            start: shifted(start, source.offset.bytes),
            end: shifted(end, source.offset.bytes),
        })
    }

    pub fn evidence(&self, evidence: &findings::Evidence) -> Evidence {
        let text = evidence.words.clone().or_else(|| self.quotation(evidence.at?));
        Evidence { text: text.unwrap_or_default(), at: self.place(evidence.at) }
    }

    fn quotation(&self, at: Span) -> Option<String> {
        match at.source {
            SourceId::Spec => self.quote_spec(at),
            SourceId::AppVersions => self.quote_version(at),
            SourceId::Paste(_) | SourceId::Preferences => None,
        }
    }

    /// On one line, and cut to length.
    fn quote_spec(&self, at: Span) -> Option<String> {
        const MOST_READ: usize = 1000;
        const MOST_SHOWN: usize = 160;
        let bytes = self.quotable_spec.get(at.range())?;
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_READ)]);
        let line = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        Some(prefix(&line, MOST_SHOWN).to_owned())
    }

    /// A row may have columns of its own, so it is worded from what was read.
    fn quote_version(&self, at: Span) -> Option<String> {
        let is_earlier = |row: &AppVersion| row.at.is_some_and(|own| own.start < at.start);
        let row = self.version_rows.get(self.version_rows.partition_point(is_earlier))?;
        let line = format!("{} {} {} {}", row.app, row.platform, row.version_num, row.plan_class);
        Some(line.trim_end().to_owned())
    }
}
