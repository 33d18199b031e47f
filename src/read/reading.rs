//! Runs the readers over each input, and gathers what they find.

use std::borrow::Cow;
use std::ops::Range;

use super::entry::SlotFile;
use super::paste::{Found, Paste};
use super::readers::{Needs, READERS, Reader};
use super::xml::Tree;
use super::{
    Computer, Document, Kind, LoggedRequest, ProjectDocument, ProjectFile, enclosed, event_log,
    own_files, secrets,
};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::host::ProjectFiles;
use crate::source::{SourceId, Span, Text};

/// Everything that the inputs hold.
#[derive(Default)]
pub struct Reading {
    pub documents: Vec<Document>,
    /// The files of a data directory that are one project's.
    pub of_projects: Vec<ProjectDocument>,
    /// Those that are a task's, until they are assigned.
    pub of_slots: Vec<SlotFile>,
    /// What was given and does not count, each with the cause.
    pub set_aside: Vec<String>,
    /// The documents that could not be read, each with the cause.
    pub unread: Vec<(Span, String)>,
    /// The requests of a scheduler log, of which one is analysed.
    pub logged_requests: Vec<LoggedRequest>,
    pub files: ProjectFiles<ProjectFile>,
    pub configs: Vec<Vec<u8>>,
    /// It picks among the preferences, and is never reported.
    pub venue: Option<String>,
    /// Where an account key or password stands.
    pub secret: Option<Span>,
    /// Of a request or a row of the host table. It is never reported.
    pub host_id: Option<i64>,
    /// The id of the host to take from a table of several. It is set before anything is added.
    pub wanted_host: Option<i64>,
    pub repairs: Vec<(SourceId, Vec<&'static str>)>,
    /// The lines that have lost their end, in order.
    pub cut_short: Vec<Span>,
    /// How many lines of each input lie outside every document.
    pub skipped: Vec<(SourceId, usize)>,
    /// The texts that hold an event log, until they are joined.
    pub logs: Vec<Text<'static>>,
}

impl Reading {
    /// Reads one file or paste.
    pub fn add(&mut self, source: SourceId, bytes: &[u8]) -> Result<()> {
        Limit::DOCUMENT.check(bytes.len())?;
        let before = self.found_so_far();
        let mut text = Text::clean(source, bytes).readable()?;
        if text.as_str().trim().is_empty() {
            return Err(ErrorKind::Empty.into());
        }
        own_files::refuse_written_report(text.as_str())?;
        let cut_short = text.lines_cut_short();
        let computer = Computer::in_file(text.as_str());
        self.hide_secrets(&mut text)?;
        match text.without(event_log::long_stretches(text.as_str())) {
            Some(mut rest) => self.run_readers(&mut rest, Some(&mut text), bytes)?,
            None => self.run_readers(&mut text, None, bytes)?,
        }
        if self.found_so_far() == before {
            if !cut_short.is_empty() {
                return Err(Error::damaged(
                    "long lines are cut short at one column, and nothing was recognised. Copy the whole lines",
                ));
            }
            return Err(ErrorKind::Unrecognised.into());
        }
        self.cut_short.extend(cut_short);
        for document in self.documents.iter_mut().filter(|document| document.at.source == source) {
            document.note_lines_cut_short(&self.cut_short);
            if matches!(document.kind, Kind::Request | Kind::ClientState) {
                document.computer.clone_from(&computer);
            }
        }
        let skipped = self.lines_outside(source, &text);
        if skipped > 0 {
            self.skipped.push((source, skipped));
        }
        self.repairs.push((source, std::mem::take(&mut text.repairs)));
        if self.documents.iter().any(|log| log.kind == Kind::EventLog && log.at.source == source) {
            self.logs.push(text.into_owned());
        }
        Ok(())
    }

    /// Takes back what a document gave before it failed, and keeps the cause.
    pub fn put_aside(&mut self, source: SourceId, error: &Error) {
        self.documents.retain(|document| document.at.source != source);
        self.logged_requests.retain(|request| request.at.source != source);
        self.unread.push((Span::new(source, 0..0), error.cause()));
    }

    /// Once all inputs are added.
    pub fn join_logs(&mut self) -> Result<()> {
        let texts = std::mem::take(&mut self.logs);
        let logs = self.documents.iter_mut().filter(|document| document.kind == Kind::EventLog);
        let text_of = |source| texts.iter().find(|text| text.source() == source);
        event_log::join(
            logs.filter_map(|log| text_of(log.at.source).map(|text| (log, text))).collect(),
        )
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let logged = self.logged_requests.first().map(|_| Kind::SchedulerLog);
        self.documents.iter().map(|document| document.kind).chain(logged)
    }

    fn found_so_far(&self) -> usize {
        self.documents.len() + self.logged_requests.len()
    }

    fn hide_secrets(&mut self, text: &mut Text) -> Result<()> {
        self.host_id = secrets::host_id(text.as_str()).or(self.host_id);
        if let Some(masked) = secrets::mask(text.as_str().as_bytes()) {
            self.secret = self.secret.or(masked.first_secret.map(|range| text.span(range)));
            text.overwrite(masked.bytes)?;
        }
        Ok(())
    }

    /// Blanks what each reader takes, so that no later one finds a document inside it.
    /// `with_log` is the whole text, where the other lacks the bulk of a log.
    fn run_readers<'a>(
        &mut self,
        text: &mut Text<'a>,
        mut with_log: Option<&mut Text<'a>>,
        original: &[u8],
    ) -> Result<()> {
        let first = self.documents.len();
        let blank = |text: &mut Text, with_log: Option<&mut Text>, ranges: &[Range<usize>]| {
            let in_whole: Vec<_> = ranges.iter().map(|range| text.in_whole(range)).collect();
            with_log.map_or(Ok(()), |whole| whole.blank(&in_whole)).and(text.blank(ranges))
        };
        let ranges = enclosed::task_output(text.as_str());
        let mut task_output: Vec<_> = ranges
            .iter()
            .map(|range| (range.clone(), text.as_str()[range.clone()].to_owned()))
            .collect();
        blank(text, with_log.as_deref_mut(), &ranges)?;
        for readers in READERS.chunk_by(Reader::shares_tree_with) {
            let mut view = Cow::Borrowed(&*text);
            let needs = readers[0].needs;
            match needs {
                Needs::Text | Needs::Xml => {}
                Needs::LogText => view = Cow::Borrowed(with_log.as_deref().unwrap_or(text)),
                Needs::OuterText => {
                    let enclosed = enclosed::in_host_files(text.as_str());
                    if !enclosed.is_empty() {
                        view.to_mut().blank(&enclosed)?;
                    }
                }
                Needs::TaskText => {
                    let holders = &self.documents[first..];
                    task_output.retain(|(range, _)| {
                        let at = text.span(range.clone());
                        !holders.iter().any(|holder| holder.holds_task_output(at))
                    });
                    if !task_output.is_empty() {
                        view.to_mut().restore(&task_output)?;
                    }
                }
            }
            let tree = if needs == Needs::Xml { Tree::parse_if_xml(&view)? } else { None };
            let paste = Paste {
                original,
                text: &view,
                top: tree.as_ref().map(Tree::top),
                wanted_host: self.wanted_host,
            };
            let mut taken = tree.as_ref().map(Tree::known_ranges).unwrap_or_default();
            let mut is_verbatim = false;
            for reader in readers {
                let mut found = (reader.read)(&paste)?;
                debug_assert!(found.documents.iter().all(|one| reader.kinds.contains(&one.kind)));
                taken.append(&mut found.taken);
                is_verbatim |= found.is_verbatim;
                self.keep(found)?;
            }
            blank(text, with_log.as_deref_mut(), &taken)?;
            if is_verbatim {
                text.repairs.clear();
            }
        }
        Ok(())
    }

    fn keep(&mut self, found: Found) -> Result<()> {
        let (own, new) = (&mut self.files, found.files);
        own.spec = new.spec.or(own.spec.take());
        own.app_versions = own
            .app_versions
            .take()
            .into_iter()
            .chain(new.app_versions)
            .reduce(ProjectFile::followed_by);
        own.preferences = new.preferences.or(own.preferences.take());
        self.configs.extend(found.configs);
        self.venue = found.venue.or(self.venue.take());
        self.host_id = self.host_id.or(found.host_id);
        self.logged_requests.extend(found.logged_requests);
        self.documents.extend(found.documents);
        Limit::DOCUMENTS.check(self.documents.len())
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
}

#[test]
fn a_text_cut_anywhere_gives_spans_inside_it() {
    let text = "Platform #0: Äpple\n +-- Device #0: Ü\n `-- Device #1: gfx90c\n\
        CPU type\tÄRM\nCoprocessors\t[2] AMD Rädeon (512MB) driver: 1.4 OpenCL: 1.2, INTEL é (1MB)\n\
        1 Äpple M2; 1,024.00 MB RAM; Driver: 3; OpenCL: 102\nBOINC version\t8.0.2\n\
        <msg><project>É|é</project><seqno>1</seqno><body><![CDATA[No tasks sent é]]></body>\
        <time>-1</time></msg><project>é</project><body>é</body>\n\
        2025年06月12日 21时15分00秒 | É | é | Not using é: project preferences\n\
        Jun 12 21:15:00 é boinc: 12-Jun-2025 21:15:00 [[É] é]] é can't fetch: job cache full\n\
        7\tÉ\t6/12/2025 9:15:00 PM\té: An é GPU is required to run tasks for this project\té\n\
        <client_state><result><stderr_out>\né<stderr_txt>é</stderr_txt></stderr_out></result>\
        </client_state><stderr_txt>\né exit code 1";
    for (cut, _) in text.char_indices() {
        for part in [&text[..cut], &text[cut..]] {
            let mut reading = Reading::default();
            if reading.add(SourceId::Paste(0), part.as_bytes()).is_ok() {
                let mut spans = reading.documents.iter().map(|document| document.at.range());
                assert!(spans.all(|span| part.get(span).is_some()), "{part}");
            }
        }
    }
}
