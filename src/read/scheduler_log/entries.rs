//! The entries of a log, without their dates.

use crate::host::{Time, leading_integer};
use crate::source::{mentions, offset_in, prefix};

/// What an entry is known by where its date and process were left out.
const MARKS: &[&str] = &[
    "Request: [USER#",
    "Sending reply to [HOST#",
    "[version] ",
    "[send] ",
    "[send_job] ",
    "[quota] ",
    "[user_messages] ",
];

pub struct Entry<'a> {
    /// Several processes write to one log at once.
    pub process: i64,
    pub words: &'a str,
}

pub fn entries(text: &str) -> Vec<Entry<'_>> {
    if mentions(text, &["[PID="]) {
        return text.split("[PID=").skip(1).filter_map(entry).collect();
    }
    // Every paste comes by here, and most have no mark to look for in each line.
    let marks: Vec<_> = MARKS.iter().copied().filter(|mark| mentions(text, &[mark])).collect();
    if marks.is_empty() {
        return Vec::new();
    }
    text.lines().filter_map(|line| bare_entry(line, &marks)).collect()
}

/// `text` follows `[PID=`. The entry runs to the next one's date, over any line that a mail
/// program broke.
fn entry(text: &str) -> Option<Entry<'_>> {
    const LONGEST: usize = 2000;
    let (process, rest) = leading_integer(text)?;
    let words = prefix(rest.split_once(']')?.1, LONGEST).trim_start();
    let end = words.as_bytes().windows("2026-06-09".len()).position(is_date);
    let words = words[..end.unwrap_or(words.len())].split("\n\n").next()?.trim_end();
    Some(Entry { process, words })
}

/// The time of the entry that has these words, which are a slice of the text.
pub fn time_before(text: &str, words: &str) -> Option<Time> {
    const LONGEST_HEAD: usize = 60;
    let end = offset_in(text, words);
    let head = &text.as_bytes()[end.saturating_sub(LONGEST_HEAD)..end];
    let start = head.windows("2026-06-09".len()).rposition(is_date)?;
    str::from_utf8(head.get(start..start + "2026-06-09 12:00:00".len())?).ok()?.parse().ok()
}

fn is_date(text: &[u8]) -> bool {
    matches!(text, [b'1' | b'2', b'0'..=b'9', _, _, b'-', _, _, b'-', _, b'0'..=b'9'])
}

fn bare_entry<'a>(line: &'a str, marks: &[&str]) -> Option<Entry<'a>> {
    let start = marks.iter().filter_map(|mark| line.find(mark)).min()?;
    Some(Entry { process: 0, words: line[start..].trim() })
}
