//! Joins the lines that a mail program made of one.

use std::cell::OnceCell;

use super::columns::starts_with_date_column;
use super::stamps::stamps;
use super::topics::Topic;
use crate::read::xml::is_elision;
use crate::source::{Phrases, end_in, may_be_wrapped, offset_in, prefix};

const LONGEST_RECORD: usize = 4000;
/// No program wraps at this column or before it.
const NARROWEST: usize = 30;
/// How far ahead the next record is looked for.
const MOST_LINES_OF_A_RECORD: usize = 40;

/// The text's lines, as slices that still hold the breaks that were put into them.
pub struct Rejoined<'a> {
    lines: Lines<'a>,
    log: Log<'a>,
    pub were_wrapped: bool,
}

impl<'a> Rejoined<'a> {
    pub fn new(text: &'a str, phrases: &'a Phrases<Topic>) -> Self {
        let log = Log { text, phrases, longest: OnceCell::new(), wrap_width: None };
        Self { lines: Lines::new(text), log, were_wrapped: false }
    }
}

impl Rejoined<'_> {
    /// Passes over text that has neither a time nor a known phrase, and returns its number of lines.
    pub fn skip_strays(&mut self) -> usize {
        const BLOCK: usize = 16 << 10;
        let Some(Line { text: next, .. }) = self.lines.ahead else { return 0 };
        let all = &self.log.text[offset_in(self.log.text, next)..];
        let mut rest = all;
        while let block = prefix(rest, BLOCK)
            && let Some(end) = block.rfind('\n')
            && stamps(block).next().is_none()
            && self.log.phrases.find_all(block).next().is_none()
        {
            rest = &rest[end + 1..];
        }
        self.lines = Lines::new(rest);
        memchr::memchr_iter(b'\n', &all.as_bytes()[..all.len() - rest.len()]).count()
    }
}

impl<'a> Iterator for Rejoined<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let Line { text: first, has_time } = self.lines.find(|line| !line.text.is_empty())?;
        let mut start = Start { text: first, last_line: first, has_time };
        while let Some(Line { text: next, has_time: false }) = self.lines.ahead
            && self.log.continues(&start, next, &self.lines)
        {
            self.were_wrapped = true;
            // Later lines may have lost a margin, and one long word is never broken.
            if start.last_line == first && first.contains(' ') && !first.contains("  ") {
                self.log.wrap_width = self.log.wrap_width.max(Some(first.len()));
            }
            start.text =
                &self.log.text[offset_in(self.log.text, first)..end_in(self.log.text, next)];
            start.last_line = next;
            self.lines.next();
        }
        Some(start.text)
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    has_time: bool,
}

#[derive(Clone)]
struct Lines<'a> {
    /// The next one.
    ahead: Option<Line<'a>>,
    rest: &'a str,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |at| at + 1);
        let (line, rest) = (text[..end].trim_ascii(), &text[end..]);
        Self { ahead: (end > 0).then(|| Line { text: line, has_time: is_stamped(line) }), rest }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        std::mem::replace(self, Self::new(self.rest)).ahead
    }
}

struct Log<'a> {
    text: &'a str,
    phrases: &'a Phrases<Topic>,
    /// The length of the longest line that has a time.
    longest: OnceCell<usize>,
    /// The length of the longest line so far that was wrapped.
    wrap_width: Option<usize>,
}

/// The lines of a record so far.
struct Start<'a> {
    text: &'a str,
    last_line: &'a str,
    has_time: bool,
}

impl Log<'_> {
    /// Whether `line`, the first of `rest`, was broken off `start`.
    fn continues(&self, start: &Start, line: &str, rest: &Lines) -> bool {
        if line.is_empty() || start.text.len() > LONGEST_RECORD {
            return false;
        }
        let word = line.split(' ').next().unwrap_or_default();
        let needed_width = start.last_line.len() + 1 + word.len();
        if needed_width <= NARROWEST || is_gap(line) {
            return false;
        }
        if self.lacks_message(start) {
            return true;
        }
        if self.phrases.at(self.text, offset_in(self.text, line)).is_some() {
            return false;
        }
        start.has_time && has_a_record(rest) && may_be_wrapped(needed_width, self.longest())
            || is_unfinished(start.text) && (start.text.contains(" GPU") || self.has_phrase(start))
            || self.wrap_width.is_some_and(|width| needed_width > width)
            || self.splits_phrase(start, line)
    }

    fn longest(&self) -> usize {
        let stamped = || Lines::new(self.text).filter(|line| line.has_time);
        *self.longest.get_or_init(|| stamped().map(|line| line.text.len()).max().unwrap_or(0))
    }

    fn has_phrase(&self, start: &Start) -> bool {
        self.phrases.find_all(start.text).next().is_some()
    }

    /// The record ends with the project's column.
    fn lacks_message(&self, start: &Start) -> bool {
        start.has_time && start.text.ends_with([']', '|']) && !self.has_phrase(start)
    }

    fn splits_phrase(&self, start: &Start, line: &str) -> bool {
        const LONGEST_PHRASE: usize = 100;
        let line_break = start.text.len();
        let both = &self.text[offset_in(self.text, start.text)..end_in(self.text, line)];
        let both = prefix(both, line_break + LONGEST_PHRASE);
        let ending_behind = self.phrases.find_all(both).find(|found| found.end > line_break + 1);
        ending_behind.is_some_and(|found| found.start < line_break)
    }
}

/// Whether a record begins in the first paragraph of these lines.
fn has_a_record(lines: &Lines) -> bool {
    let near = lines.clone().take(MOST_LINES_OF_A_RECORD);
    near.take_while(|line| !line.text.is_empty()).any(|line| line.has_time)
}

fn is_stamped(line: &str) -> bool {
    line.len() >= "9:05:44".len()
        && (stamps(prefix(line, 90)).next().is_some() || starts_with_date_column(line))
}

/// Whether the text stops inside a bracket or a device's description.
fn is_unfinished(text: &str) -> bool {
    let is_open = |open, close| text.matches(open).count() > text.matches(close).count();
    let is_device = ["OpenCL: ", "CUDA: ", "CAL: ", "D GPU: ", "A GPU: NVIDIA"]
        .iter()
        .any(|sign| text.contains(sign));
    if is_device {
        return !text.contains("peak)") && !text.contains("available)");
    }
    is_open('(', ')') || is_open('[', ']') || text.ends_with([',', ':'])
}

/// A line that stands for lines left out.
pub fn is_gap(line: &str) -> bool {
    (3..40).contains(&line.len()) && !is_stamped(line) && is_elision(line)
}
