//! The lines that a set of edits changes.

use std::ops::Range;

use crate::findings::{Edit, apply};
use crate::source::{Lines, Span};

/// How far a hunk reaches to either side on a very long line.
const REACH: usize = 120;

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

/// Hunks headed `@@ line N @@`, with `-` and `+` lines.
pub fn diff(original: &[u8], edits: &[Edit]) -> String {
    let bytes = crate::plan::spec::quotable(original);
    let mut ordered: Vec<_> =
        edits.iter().filter(|edit| edit.at.range().end <= bytes.len()).collect();
    ordered.sort_by_key(|edit| (edit.at.start, edit.at.end));
    let mut hunks = Vec::<(Range<usize>, Vec<&Edit>)>::new();
    for edit in ordered {
        let range = around(&bytes, edit.at);
        match hunks.last_mut().filter(|(last, _)| range.start < last.end) {
            Some((last, members)) => {
                last.end = last.end.max(range.end);
                members.push(edit);
            }
            None => hunks.push((range, vec![edit])),
        }
    }
    let (lines, mut out) = (Lines::new(&bytes), String::new());
    for (range, members) in hunks {
        let shift = range.start as u32;
        let shifted = |edit: &&Edit| {
            Edit::replace(
                Span { start: edit.at.start - shift, end: edit.at.end - shift, ..edit.at },
                &edit.text,
            )
        };
        let new = apply(&bytes[range.clone()], &members.iter().map(shifted).collect::<Vec<_>>());
        let [old, new] = [&bytes[range], &new[..]]
            .map(|side| String::from_utf8_lossy(side).replace('\u{feff}', "(byte order mark)"));
        out += &format!("@@ line {} @@\n", lines.number(shift));
        let kept = old.lines().next_back().filter(|last| new.lines().next_back() == Some(last));
        for (mark, side) in [('-', &old), ('+', &new)] {
            let changed = side.lines().take(side.lines().count() - usize::from(kept.is_some()));
            for line in changed {
                out += &format!("{mark}{line}\n");
            }
        }
        if let Some(line) = kept {
            out += &format!(" {line}\n");
        }
    }
    out
}
