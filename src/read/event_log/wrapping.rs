//! Joins the lines that a mail program made of one.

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

pub struct Rejoined<'a> {
    /// Slices of the text, which still hold the breaks.
    pub whole: Vec<&'a str>,
    pub were_wrapped: bool,
}

pub fn rejoin<'a>(text: &'a str, phrases: &Phrases<Topic>) -> Rejoined<'a> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let stamped = lines.iter().filter(|line| is_stamped(line));
    let longest = stamped.map(|line| line.len()).max().unwrap_or(0);
    let mut log = Log { text, phrases, longest, wrap_width: None };
    let mut rejoined = Rejoined { whole: Vec::new(), were_wrapped: false };
    let mut rest = &lines[..];
    while let [first, following @ ..] = rest {
        rest = following;
        if first.is_empty() {
            continue;
        }
        let mut start = Start { text: first, last_line: first, has_time: is_stamped(first) };
        while let [next, following @ ..] = rest
            && log.continues(&start, next, rest)
        {
            rejoined.were_wrapped = true;
            // Later lines may have lost a margin, and one long word is never broken.
            if start.last_line == *first && first.contains(' ') && !first.contains("  ") {
                log.wrap_width = log.wrap_width.max(Some(first.len()));
            }
            start.text = &text[offset_in(text, first)..end_in(text, next)];
            start.last_line = next;
            rest = following;
        }
        rejoined.whole.push(start.text);
    }
    rejoined
}

struct Log<'a> {
    text: &'a str,
    phrases: &'a Phrases<Topic>,
    /// The length of the longest line that has a time.
    longest: usize,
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
    fn continues(&self, start: &Start, line: &str, rest: &[&str]) -> bool {
        if line.is_empty() || start.text.len() > LONGEST_RECORD || is_stamped(line) {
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
        start.has_time && may_be_wrapped(needed_width, self.longest) && has_a_record(rest)
            || is_unfinished(start.text) && (start.text.contains(" GPU") || self.has_phrase(start))
            || self.wrap_width.is_some_and(|width| needed_width > width)
            || self.splits_phrase(start, line)
    }

    fn has_phrase(&self, start: &Start) -> bool {
        self.phrases.find_all(start.text).next().is_some()
    }

    /// The record ends with the project's column.
    fn lacks_message(&self, start: &Start) -> bool {
        start.has_time && start.text.ends_with([']', '|']) && !self.has_phrase(start)
    }

    fn splits_phrase(&self, start: &Start, line: &str) -> bool {
        let both = &self.text[offset_in(self.text, start.text)..end_in(self.text, line)];
        let line_break = start.text.len();
        let ending_behind = self.phrases.find_all(both).find(|found| found.end > line_break + 1);
        ending_behind.is_some_and(|found| found.start < line_break)
    }
}

/// Whether a record begins in the first paragraph of these lines.
fn has_a_record(lines: &[&str]) -> bool {
    let near = lines.iter().take(MOST_LINES_OF_A_RECORD);
    near.take_while(|line| !line.is_empty()).any(|line| is_stamped(line))
}

fn is_stamped(line: &str) -> bool {
    stamps(prefix(line, 90)).next().is_some() || starts_with_date_column(line)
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
    line.len() < 40 && !is_stamped(line) && is_elision(line)
}
