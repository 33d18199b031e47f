//! The [`Report`], and its forms for people and programs.

pub(crate) mod blocks;
mod build;
mod classes;
mod dispatch;
mod host;
mod model;
mod places;
pub(crate) mod render;
mod verdict;

pub(crate) use build::{Depth, analyze, describe, saved_report};
pub(crate) use classes::class_without_places;
pub use model::*;

use crate::error::{Error, Result};
use crate::findings::{self, Edit};
use crate::source::{SourceId, Span};

pub(crate) const SCHEMA: u32 = 1;

/// A form in which to show a report. In each, the input's text stays text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal, without colour.
    #[default]
    Text,
    /// For programs.
    Json,
    /// For issue trackers.
    Markdown,
    /// For BOINC forums.
    Bbcode,
}

impl Report {
    /// The whole report.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => render::json(self),
            _ => render::blocks(&blocks::report(self, false), format, false),
        }
    }

    /// The short reply for the volunteer.
    pub fn render_reply(&self, format: Format) -> String {
        match format {
            Format::Json => render::json(&self.reply),
            _ => render::blocks(
                &self.reply.iter().cloned().map(blocks::Block::Paragraph).collect::<Vec<_>>(),
                format,
                false,
            ),
        }
    }

    /// Opens a report that any release wrote as JSON.
    ///
    /// # Errors
    ///
    /// When the text is damaged, or comes from a later format.
    pub fn from_json(text: &str) -> Result<Self> {
        let value: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| {
                Error::new(format!("the saved report is damaged at line {}", error.line()))
            })?;
        if value["schema"].as_u64() > Some(SCHEMA.into()) {
            return Err(Error::new("this report was saved by a newer schedlens"));
        }
        serde_json::from_value(value)
            .map_err(|_| Error::new("this JSON is not a whole report of analyze, probe or lint"))
    }

    /// 0: nothing worse than a note. 1: a warning or error. 3: neither, but the verdict is unknown.
    pub fn exit_status(&self) -> u8 {
        match self.findings.iter().any(|finding| finding.severity > Severity::Note) {
            true => 1,
            false if self.verdict.outcome == "unknown" => 3,
            false => 0,
        }
    }
}

impl Fix {
    /// The spec with this fix made. `spec` must be the one that was analysed.
    pub fn apply(&self, spec: &[u8]) -> Vec<u8> {
        let edit = |edit: &Replacement| {
            Edit::replace(
                Span::new(SourceId::Spec, edit.start as usize..edit.end as usize),
                &edit.text,
            )
        };
        findings::apply(spec, &self.edits.iter().map(edit).collect::<Vec<_>>())
    }
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

impl Actor {
    pub(crate) fn word(self) -> &'static str {
        ["nobody", "volunteer", "project admin", "app developer"][self as usize]
    }
}

impl Stage {
    pub(crate) const ALL: [Self; 5] =
        [Self::Detected, Self::Grouped, Self::PlanClass, Self::Dispatched, Self::App];

    pub(crate) fn word(self) -> &'static str {
        ["Detected", "Grouped", "Plan class", "Dispatched", "Run by the app"][self as usize]
    }
}
