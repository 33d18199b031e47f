//! One recognised document and what it says.

use super::client_config::ConfigText;
use super::project_parts::Version;
use super::xml::Element;
use super::{Computer, Kind, Moment};
use crate::host::{Attachment, Host, Processor, Seen, Setback};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Document {
    pub kind: Kind,
    pub at: Span,
    pub host: Host,
    pub attachments: Vec<Attachment>,
    /// When a log's first line was written.
    pub begins: Option<Moment>,
    /// When a log's last request was answered, or failed.
    pub last_answer: Option<Moment>,
    /// It tells computers apart, and is never reported.
    pub computer: Computer,
    /// Of a state file.
    pub slots: Vec<Slot>,
    pub apps: Vec<ProjectApps>,
    /// Of the client's two configuration files.
    pub config: Option<ConfigText>,
    /// It lies in the data directory, or the client has handed it out.
    pub is_in_place: bool,
    /// Of a request: how the GPU tasks that it reports have ended, where they failed.
    pub failures: Vec<Seen<Setback>>,
    /// Where the text breaks off, if the document is not whole.
    pub cut_at: Option<Span>,
    /// What was passed over or put right, in words for the user. Never quotes the input.
    pub remarks: Vec<String>,
}

/// A folder in which a task runs.
#[derive(Debug, Clone)]
pub struct Slot {
    pub number: u32,
    pub url: String,
    pub processor: Processor,
}

/// What a project has sent so far.
#[derive(Debug, Clone)]
pub struct ProjectApps {
    pub url: String,
    /// Each app's short name, and the one that people see.
    pub names: Vec<(String, String)>,
    pub versions: Vec<Version>,
}

impl ProjectApps {
    pub fn has(&self, app: &str) -> bool {
        self.names.iter().any(|(name, _)| name == app)
    }

    /// The short name of the app that people know by this one.
    pub fn meant(&self, written: &str) -> Option<&str> {
        let is_it = |name: &String| name.eq_ignore_ascii_case(written);
        self.names
            .iter()
            .find(|(short, long)| is_it(short) || is_it(long))
            .map(|(short, _)| &**short)
    }
}

impl Document {
    pub fn new(kind: Kind, at: Span) -> Self {
        Self {
            kind,
            at,
            host: Host::default(),
            attachments: Vec::new(),
            begins: None,
            last_answer: None,
            computer: Computer::default(),
            slots: Vec::new(),
            apps: Vec::new(),
            config: None,
            is_in_place: false,
            failures: Vec::new(),
            cut_at: None,
            remarks: Vec::new(),
        }
    }

    /// A document that is one XML element.
    pub(super) fn of_element(kind: Kind, root: Element) -> Self {
        Self { cut_at: root.cut_at(), ..Self::new(kind, root.span()) }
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
