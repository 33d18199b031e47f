//! One recognised document and what it says.

use super::Kind;
use crate::host::{Attachment, Host};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Document {
    pub kind: Kind,
    pub at: Span,
    pub host: Host,
    pub attachments: Vec<Attachment>,
    /// When a log's first line was written.
    pub begins: Option<Moment>,
    /// Where the text breaks off, if the document is not whole.
    pub cut_at: Option<Span>,
    /// What was passed over or put right, in words for the user. Never quotes the input.
    pub remarks: Vec<String>,
}

impl Document {
    pub fn new(kind: Kind, at: Span) -> Self {
        Self {
            kind,
            at,
            host: Host::default(),
            attachments: Vec::new(),
            begins: None,
            cut_at: None,
            remarks: Vec::new(),
        }
    }

    /// Takes the lines that have lost their end, in order.
    pub fn note_lines_cut_short(&mut self, lines: &[Span]) {
        let first = lines
            .partition_point(|line| (line.source, line.end) <= (self.at.source, self.at.start));
        let Some(&line) = lines.get(first) else { return };
        // A spec is judged as it stands.
        if line.source == self.at.source && line.start < self.at.end && self.kind != Kind::Spec {
            self.cut_at.get_or_insert(line);
            self.remarks.push("long lines are cut short at one column".to_owned());
        }
    }

    /// Whether the output is that of a result in this document. One that is cut off in the output
    /// ends with the output's start tag.
    pub(super) fn holds_task_output(&self, output: Span) -> bool {
        matches!(self.kind, Kind::Request | Kind::ClientState | Kind::Reply)
            && (self.at.start..=self.at.end).contains(&output.start)
    }
}

/// Year, month, day and second, under each reading of a date such as `1/2/2025`.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub day_first: Option<[u32; 4]>,
    pub month_first: Option<[u32; 4]>,
}

impl Moment {
    /// Only if it is earlier under every reading that both dates allow.
    pub fn is_before(&self, other: &Self) -> bool {
        let readings =
            [self.day_first.zip(other.day_first), self.month_first.zip(other.month_first)];
        let mut readings = readings.into_iter().flatten().peekable();
        readings.peek().is_some() && readings.all(|(own, other)| own < other)
    }
}
