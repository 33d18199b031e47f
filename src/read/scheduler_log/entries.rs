//! The entries of a log, without their dates.

use crate::host::leading_integer;
use crate::source::prefix;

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

/// Each entry's process and words. Several processes write to one log at once.
pub fn entries(text: &str) -> Vec<(i64, &str)> {
    if !text.contains("[PID=") {
        let bare = text.lines().filter_map(|line| {
            let start = MARKS.iter().filter_map(|mark| line.find(mark)).min()?;
            Some((0, line[start..].trim()))
        });
        return bare.collect();
    }
    let entries = text.split("[PID=").skip(1).filter_map(|entry| {
        let (process, rest) = leading_integer(entry)?;
        let words = prefix(rest.split_once(']')?.1, 2000).trim_start();
        // The entry runs to the next one's date, over any line that a mail program broke.
        let is_date = |at: &usize| {
            let date = words.as_bytes().get(*at..at + 10).unwrap_or_default();
            matches!(date, [b'1' | b'2', b'0'..=b'9', _, _, b'-', _, _, b'-', _, b'0'..=b'9'])
        };
        let end = (0..words.len()).find(is_date).unwrap_or(words.len());
        Some((process, words[..end].split("\n\n").next()?.trim_end()))
    });
    entries.collect()
}
