//! What a program can do with a report: show it, and act on it.

use super::blocks::{self, Extent};
use super::{Finding, Fix, Mark, Replacement, Report, Severity, Voice, render};
use crate::diagnosis::Outcome;
use crate::findings::{self, Edit};
use crate::source::{SourceId, Span};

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
    /// What bears on the verdict. JSON always holds everything.
    pub fn render(&self, format: Format) -> String {
        self.render_extent(Extent::Relevant, format)
    }

    /// The whole report, with what is set aside.
    pub fn render_all(&self, format: Format) -> String {
        self.render_extent(Extent::All, format)
    }

    fn render_extent(&self, extent: Extent, format: Format) -> String {
        match format {
            Format::Json => self.as_saved.as_ref().map_or_else(|| render::json(self), render::json),
            _ => render::blocks(&blocks::report(self, extent), format, false),
        }
    }

    /// The short reply for the volunteer.
    pub fn render_reply_as(&self, voice: Voice, format: Format) -> String {
        render::paragraphs(self.reply_as(voice), format)
    }

    /// A report of the first release has only an admin's.
    pub(crate) fn reply_as(&self, voice: Voice) -> &[String] {
        match (&self.replies, voice) {
            (Some(replies), Voice::Admin) => &replies.admin,
            (Some(replies), Voice::Helper) => &replies.helper,
            (None, _) => &self.reply,
        }
    }

    /// A helper's if the reply covers several projects, and otherwise an admin's.
    pub fn usual_voice(&self) -> Voice {
        self.replies.as_ref().map_or(Voice::Admin, |replies| replies.usual)
    }

    /// 0: nothing worse than a note. 1: a warning or error. 3: neither, but the verdict is unknown.
    pub fn exit_status(&self) -> u8 {
        let has_fault = self.checklist.iter().any(|line| line.mark == Mark::Fault);
        if has_fault || self.findings.iter().any(Finding::counts) {
            1
        } else if self.verdict.outcome == Outcome::Unknown {
            3
        } else {
            0
        }
    }
}

impl Finding {
    /// A warning or error that was not accepted.
    pub(crate) fn counts(&self) -> bool {
        self.severity > Severity::Note && !self.accepted
    }
}

impl Fix {
    /// The spec with this fix made. `spec` must be the one that was analysed.
    pub fn apply(&self, spec: &[u8]) -> Vec<u8> {
        apply_replacements(spec, &self.edits)
    }
}

pub fn apply_replacements(spec: &[u8], edits: &[Replacement]) -> Vec<u8> {
    let edit = |edit: &Replacement| {
        let range = edit.start as usize..edit.end as usize;
        Edit::replace(Span::new(SourceId::Spec, range), &edit.text)
    };
    findings::apply(spec, &edits.iter().map(edit).collect::<Vec<_>>())
}
