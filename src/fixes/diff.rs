//! The lines that a set of edits changes.

use std::ops::Range;

use similar::ChangeTag;
use similar::algorithms::{Capture, Replace, myers};

use crate::findings::{Edit, apply};
use crate::plan::spec::quotable;
use crate::source::{Lines, Sorting, Span};

/// How far a hunk reaches to either side on a very long line.
const REACH: usize = 120;

/// Hunks headed `@@ line N @@`, with `-` and `+` lines.
pub fn diff(original: &[u8], edits: &[Edit]) -> String {
    Original::new(original).diff(edits)
}

/// A file that is read once, so that each of many diffs costs only as much as its edits.
pub struct Original {
    bytes: Vec<u8>,
    lines: Lines,
}

/// Edits that share lines, with spans that count from the start of those lines.
struct Hunk {
    range: Range<usize>,
    edits: Vec<Edit>,
}

impl Original {
    pub fn new(bytes: &[u8]) -> Self {
        let bytes = quotable(bytes);
        Self { lines: Lines::new(&bytes), bytes }
    }

    pub fn diff(&self, edits: &[Edit]) -> String {
        let mut out = String::new();
        for hunk in hunks(&self.bytes, edits) {
            out += &format!("@@ line {} @@\n", self.lines.number(hunk.range.start as u32));
            let old = &self.bytes[hunk.range];
            out += &marked_lines(&visible(old), &visible(&apply(old, &hunk.edits)));
        }
        out
    }
}

fn hunks(bytes: &[u8], edits: &[Edit]) -> Vec<Hunk> {
    let mut ordered: Vec<_> =
        edits.iter().filter(|edit| bytes.get(edit.at.range()).is_some()).collect();
    ordered.order_by_key(|edit| (edit.at.start, edit.at.end));
    let mut hunks = Vec::<Hunk>::new();
    for edit in ordered {
        let range = around(bytes, edit.at);
        let hunk = match hunks.last_mut() {
            Some(last) if range.start < last.range.end => last,
            _ => hunks.push_mut(Hunk { range: range.clone(), edits: Vec::new() }),
        };
        hunk.range.end = hunk.range.end.max(range.end);
        let shift = hunk.range.start as u32;
        let at = Span { start: edit.at.start - shift, end: edit.at.end - shift, ..edit.at };
        hunk.edits.push(Edit::replace(at, &edit.text));
    }
    hunks
}

fn around(bytes: &[u8], at: Span) -> Range<usize> {
    let Range { start, end } = at.range();
    let in_line = |byte: &&u8| **byte != b'\n';
    let before = bytes[..start].iter().rev().take(REACH).take_while(in_line).count();
    let takes_whole_lines = end > start && bytes[end - 1] == b'\n';
    let after = if takes_whole_lines {
        0
    } else {
        bytes[end..].iter().take(REACH).take_while(in_line).count()
    };
    start - before..end + after
}

fn visible(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    // A hunk stops before the line feed, so half of a Windows line end may be left.
    text.trim_end_matches('\r').replace('\u{feff}', "(byte order mark)")
}

/// Every line, with `-`, `+` or a space before it.
pub fn marked_lines(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    // Naming the algorithm keeps the others out of the page.
    let mut found = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut found, &old, 0..old.len(), &new, 0..new.len());
    let mut out = String::new();
    for step in found.into_inner().ops() {
        for change in step.iter_changes(&old, &new) {
            let mark = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            out += &format!("{mark}{}\n", change.value());
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::SourceId;

    fn replacing(text: &str, range: Range<usize>, with: &str) -> String {
        diff(text.as_bytes(), &[Edit::replace(Span::new(SourceId::Spec, range), with)])
    }

    #[test]
    fn a_line_that_an_edit_keeps_is_context() {
        assert_eq!(
            replacing("<plan_class>\n<b/>\n<c/>\n<d/>\n", 13..27, "<B/>\n<c/>\n<D/>"),
            "@@ line 2 @@\n-<b/>\n+<B/>\n <c/>\n-<d/>\n+<D/>\n"
        );
        assert_eq!(
            replacing("<plan_class>\r\n<b/>\r\n", 18..18, "\r\n<c/>"),
            "@@ line 2 @@\n <b/>\n+<c/>\n"
        );
    }

    #[test]
    fn a_very_long_line_is_shown_only_near_the_edit() {
        assert!(replacing(&"a".repeat(100_000), 50_000..50_001, "b").len() < 5 * REACH);
    }

    #[test]
    fn an_edit_outside_the_file_shows_nothing() {
        assert_eq!(replacing("a", 1..2, "b"), "");
    }
}
