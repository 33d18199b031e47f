//! Splits a log into its records, whatever became of its line breaks.

use super::stamps::{Stamp, stamps};
use super::topics::Topic;
use crate::host::leading_integer;
use crate::source::{Phrases, offset_in, prefix};

/// Of all that can stand before a line's time.
const LONGEST_DATE: usize = 48;

/// One log entry: what follows its time, or a line that has no time.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub text: &'a str,
    /// What stands before the time: the date, and in some layouts the project.
    pub lead: &'a str,
    pub second_of_day: Option<u32>,
    /// The running number, in the layouts that have one.
    pub number: Option<u32>,
}

fn running_number(lead: &str) -> Option<u32> {
    let (number, rest) = leading_integer(lead)?;
    (rest.starts_with('\t') || rest.starts_with(": ")).then_some(number as u32)
}

/// Without the process id, which the journal puts in brackets.
const SYSLOG_TAG: &str = " boinc: ";

/// The journal puts its own time before the client's; the record begins with the first.
fn record_stamps(line: &str) -> impl Iterator<Item = Stamp> {
    let is_inner = move |stamp: &Stamp| {
        let before = &line.as_bytes()[stamp.at.start.saturating_sub(20)..stamp.at.start];
        let near = &before[before.len().saturating_sub(16)..];
        before.contains(&b':')
            && (near.windows(3).any(|three| three == b"]: ")
                || before.windows(SYSLOG_TAG.len()).any(|words| words == SYSLOG_TAG.as_bytes()))
    };
    let is_duration = move |stamp: &Stamp| {
        ["for ", "Backing off ", " days "]
            .iter()
            .any(|words| line[..stamp.at.start].ends_with(words))
    };
    stamps(line).filter(move |stamp| !is_inner(stamp) && !is_duration(stamp))
}

impl Record<'_> {
    /// What follows the journal's `host boinc[12]: `. The client's own time there has the year.
    pub fn without_journal_tag(self) -> Self {
        let Some(rest) = behind_journal_tag(self.text) else { return self };
        let Some(Stamp { at, second_of_day }) = stamps(prefix(rest, 24)).next() else {
            return Self { text: rest, ..self };
        };
        Self {
            text: &rest[at.end..],
            lead: &rest[..at.start],
            second_of_day: Some(second_of_day),
            ..self
        }
    }
}

fn behind_journal_tag(text: &str) -> Option<&str> {
    let head = prefix(text, 120);
    if head.starts_with(" [") || !head.contains("]: ") && !head.contains(SYSLOG_TAG) {
        return None;
    }
    let is_process = |(before, _): &(&str, &str)| {
        before.rsplit_once('[').is_some_and(|(_, id)| id.parse::<u32>().is_ok())
    };
    let (_, behind) = head
        .split_once("]: ")
        .filter(is_process)
        .or_else(|| prefix(head, 80).split_once(SYSLOG_TAG))?;
    Some(&text[offset_in(text, behind)..])
}

/// The date before each time has the same shape all through a log, in any locale.
fn date_length(line: &str, stamps: &[Stamp], index: usize) -> usize {
    let shape = |byte: &u8| match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        b'\t' | b'\n' => b' ',
        other => *other,
    };
    let before = |stamp: &Stamp| {
        line.as_bytes()[..stamp.at.start].iter().rev().take(LONGEST_DATE).map(shape)
    };
    let neighbours = stamps[..1].iter().chain(stamps[index.saturating_sub(4)..].iter().take(9));
    let shared = |other: &Stamp| {
        before(&stamps[index]).zip(before(other)).take_while(|(a, b)| a == b).count()
    };
    let length = neighbours.map(shared).min().unwrap_or(0);
    // A running number before the date grows a digit now and then.
    let head = &line.as_bytes()[..stamps[index].at.start - length];
    let digits = head.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let is_number =
        line.as_bytes()[head.len()].is_ascii_digit() && head[..head.len() - digits].ends_with(b" ");
    length + if is_number { digits } else { 0 }
}

/// `stamps` is only room to work in. Returns whether the line is several that lost their breaks.
pub fn for_each<'a>(
    line: &'a str,
    stamps: &mut Vec<Stamp>,
    phrases: &Phrases<Topic>,
    mut take: impl FnMut(Record<'a>),
) -> bool {
    stamps.clear();
    stamps.extend(record_stamps(line));
    let head = &line[..stamps.first().map_or(line.len(), |stamp| stamp.at.start)];
    if stamps.is_empty() || head.len() > LONGEST_DATE && phrases.find_all(head).next().is_some() {
        take(Record { text: head, lead: "", second_of_day: None, number: None });
    }
    take_timed(line, stamps, take);
    stamps.len() > 2
}

/// A record for each time in the line. It ends where the next one's date begins.
fn take_timed<'a>(line: &'a str, stamps: &[Stamp], mut take: impl FnMut(Record<'a>)) {
    let mut start = 0;
    for (index, stamp) in stamps.iter().enumerate() {
        let end = stamps.get(index + 1).map_or(line.len(), |next| {
            line.floor_char_boundary(next.at.start - date_length(line, stamps, index + 1))
        });
        let lead = &line[start.min(stamp.at.start)..stamp.at.start];
        take(Record {
            text: &line[stamp.at.end..end.max(stamp.at.end)],
            lead,
            second_of_day: Some(stamp.second_of_day),
            number: running_number(lead),
        });
        start = end;
    }
}
