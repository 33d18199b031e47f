//! Recognises the documents in a paste and reads each into facts.

pub mod app_versions;
mod client_files;
mod clinfo;
mod coproc_xml;
mod document;
mod event_log;
mod kind;
pub mod preferences;
mod project_file;
mod project_state;
mod request;
pub mod saved_probe;
mod scheduler_log;
pub mod secrets;
mod server_message;
pub mod system_profiler;
mod task_output;
mod template;
mod xml;

pub use document::{Document, Moment};
pub use kind::Kind;
pub use project_file::ProjectFile;
pub use request::{Identity, saved_request};
pub use scheduler_log::LoggedRequest;
pub use xml::unescape;

use crate::error::{Error, Limit, Result};
use crate::host::ProjectFiles;
use crate::source::{SourceId, Span, Text};

/// Everything that the inputs hold.
#[derive(Default)]
pub struct Reading {
    pub documents: Vec<Document>,
    /// The requests of a scheduler log, of which one is analysed.
    pub logged_requests: Vec<LoggedRequest>,
    pub files: ProjectFiles<ProjectFile>,
    /// Where an account key or password stands.
    pub secret: Option<Span>,
    /// Of a request in the input. It is never reported.
    pub host_id: Option<i64>,
    pub repairs: Vec<(SourceId, Vec<&'static str>)>,
    /// How many lines of each input lie outside every document.
    pub skipped: Vec<(SourceId, usize)>,
}

const EXPECTED: &str = "Expected a scheduler request (sched_request_*.xml in the BOINC data \
    directory), a <coproc> block, an event log (BOINC Manager: Tools, Event Log, Copy All), or \
    the output of clinfo or system_profiler.";

impl Reading {
    /// Reads one file or paste.
    pub fn add(&mut self, source: SourceId, bytes: &[u8]) -> Result<()> {
        Limit::DOCUMENT.check(bytes.len())?;
        let before = self.documents.len() + self.logged_requests.len();
        let mut text = Text::clean(source, bytes);
        if text.as_str().trim().is_empty() {
            return Err(Error::new(format!("the input is empty. {EXPECTED}")));
        }
        self.host_id = secrets::host_id(text.as_str()).or(self.host_id);
        if let Some(masked) = secrets::mask(text.as_str().as_bytes()) {
            self.secret = self.secret.or(masked.first_secret.map(|range| text.span(range)));
            text.overwrite(String::from_utf8(masked.bytes).unwrap_or_default());
        }
        project_file::read(&mut text, bytes, self)?;
        self.read_xml(&mut text)?;
        for read in [
            saved_probe::read,
            clinfo::read,
            system_profiler::read,
            event_log::read,
            task_output::read,
        ] {
            self.documents.extend(read(&text)?);
        }
        self.logged_requests.extend(scheduler_log::read(&text));
        Limit::DOCUMENTS.check(self.documents.len())?;
        if self.documents.len() + self.logged_requests.len() == before {
            return Err(Error::new(format!("nothing in the input was recognised. {EXPECTED}")));
        }
        let skipped = self.lines_outside(source, &text);
        self.skipped.extend((skipped > 0).then_some((source, skipped)));
        self.repairs.push((source, text.repairs));
        Ok(())
    }

    /// A log accounts for its own lines, and has no sharp edges.
    fn lines_outside(&self, source: SourceId, text: &Text) -> usize {
        let own: Vec<_> =
            self.documents.iter().filter(|document| document.at.source == source).collect();
        if !self.logged_requests.is_empty()
            || own.iter().any(|document| document.kind == Kind::EventLog)
        {
            return 0;
        }
        let is_outside = |line: &&str| {
            let at = text.span_of(line);
            own.iter().all(|document| at.end <= document.at.start || at.start >= document.at.end)
        };
        text.as_str()
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .filter(is_outside)
            .count()
    }

    /// Reads the XML and blanks it, so that no value in it is taken for a log line.
    fn read_xml(&mut self, text: &mut Text) -> Result<()> {
        if !["</", "<coproc", "<scheduler_re"].iter().any(|sign| text.as_str().contains(sign)) {
            return Ok(());
        }
        let tree = xml::Tree::parse(text)?;
        for element in tree.top().children() {
            self.documents.extend(match element.name() {
                "scheduler_request" => Some(request::read(element, Kind::Request)?),
                "client_state" => Some(client_files::client_state(element)?),
                "app_init_data" => Some(client_files::init_data(element)?),
                "scheduler_reply" => Some(client_files::reply(element)),
                "app_info" => Some(client_files::app_info(element)),
                "app_config" => Some(client_files::app_config(element)),
                "cc_config" => Some(client_files::client_config(element)),
                "coprocs" if coproc_xml::is_detection_result(element) => {
                    Some(coproc_xml::detection_result(element)?)
                }
                "project_preferences" => {
                    self.files.preferences = Some(ProjectFile::cut_from(text, &[element.range()]));
                    Some(Document::new(Kind::Preferences, element.span()))
                }
                _ => None,
            });
            Limit::DOCUMENTS.check(self.documents.len())?;
        }
        self.documents.extend(request::fragment(tree.top())?);
        let read = tree.known_ranges();
        text.blank(read);
        Ok(())
    }
}
