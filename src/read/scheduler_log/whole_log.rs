//! All requests of a log, one after the other, whatever its size.

use std::collections::BTreeMap;

use memchr::memmem;

use super::entries::time_before;
use super::request::{LoggedRequest, NOT_IN_WSL, starts_another};
use crate::error::Result;
use crate::host::leading_integer;
use crate::source::{SourceId, Span, TextStream, prefix};

const MARK: &str = "[PID=";
const TIME_LENGTH: usize = "2026-06-09 12:00:00.0000 ".len();
const LONGEST_LINE: usize = 600;
/// A process that crashes never ends its request.
const MOST_OPEN: usize = 4096;

pub type Requests<'a> = &'a mut dyn FnMut(LoggedRequest);

pub struct WholeLog {
    text: TextStream,
    processes: Processes,
}

#[derive(Default)]
struct Processes {
    open: BTreeMap<i64, LoggedRequest>,
    torn_lines: usize,
}

impl WholeLog {
    /// `start` is the text of `head`, which must still be pushed.
    pub fn starting_with(head: &[u8], start: &str) -> Option<Self> {
        let is_entry = |(at, _)| time_before(start, &start[at..]).is_some();
        start
            .match_indices(MARK)
            .any(is_entry)
            .then(|| Self { text: TextStream::new(head), processes: Processes::default() })
    }

    pub fn push(&mut self, bytes: &[u8], requests: Requests) -> Result<()> {
        self.text.push(bytes, &mut |text| {
            let whole = memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |last| last + 1);
            self.processes.read(&text[..whole], requests);
            Ok(whole)
        })
    }

    /// Gives the number of lines that were torn, and whether the file was whole.
    pub fn finish(mut self, requests: Requests) -> (usize, Result<()>) {
        self.processes.read(&format!("{}\n", self.text.pending()), requests);
        self.processes.open.into_values().for_each(requests);
        (self.processes.torn_lines, self.text.end())
    }
}

impl Processes {
    /// A process writes in pieces that end anywhere, so an entry can start in the middle of a line.
    fn read(&mut self, text: &str, requests: Requests) {
        let mut marks = memmem::find_iter(text.as_bytes(), MARK).peekable();
        while let Some(mark) = marks.next() {
            let end = marks.peek().map_or(text.len(), |next| next.saturating_sub(TIME_LENGTH));
            let rest = text.get(mark + MARK.len()..end).unwrap_or_default();
            let unended = || rest.find(NOT_IN_WSL).map(|start| start + NOT_IN_WSL.len());
            let line = memchr::memchr(b'\n', rest.as_bytes())
                .or_else(unended)
                .map(|length| &rest[..length]);
            let entry = line.and_then(leading_integer).and_then(|(process, rest)| {
                Some((process, rest.trim_ascii_start().strip_prefix(']')?))
            });
            match entry {
                Some((process, words)) => self.add(process, words, text, requests),
                None => self.torn_lines += 1,
            }
        }
    }

    fn add(&mut self, process: i64, words: &str, text: &str, requests: Requests) {
        let nowhere = Span::new(SourceId::Paste(0), 0..0);
        let line = prefix(words, LONGEST_LINE).trim_ascii();
        let line = line.strip_prefix("[CRITICAL]").map_or(line, str::trim_ascii_start);
        if line.starts_with("Scheduler ran") {
            return self.open.remove(&process).into_iter().for_each(requests);
        }
        match self.open.get_mut(&process) {
            Some(request) if !starts_another(line, Some(request)) => request.add(line, nowhere),
            _ if starts_another(line, None) => {
                let mut request = LoggedRequest::new(nowhere, time_before(text, words));
                request.add(line, nowhere);
                if self.open.len() >= MOST_OPEN {
                    std::mem::take(&mut self.open).into_values().for_each(&mut *requests);
                }
                self.open.insert(process, request).into_iter().for_each(requests);
            }
            _ => {}
        }
    }
}
