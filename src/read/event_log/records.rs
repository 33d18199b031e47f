//! Splits a log into its records, whatever became of its line breaks.

use super::columns::starts_with_date_column;
use super::stamps::{Stamp, stamps};
use super::topics::Topic;
use crate::host::leading_integer;
use crate::source::{Phrases, end_in, may_be_wrapped, offset_in, prefix};

/// One log entry: what follows its time, or a line that has no time.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub text: &'a str,
    /// What stands before the time: the date, and in some layouts the project.
    pub lead: &'a str,
    pub second_of_day: Option<u32>,
    /// The running number, in the layouts that have one.
    pub number: Option<i64>,
}

fn running_number(lead: &str) -> Option<i64> {
    let (number, rest) = leading_integer(lead)?;
    (rest.starts_with('\t') || rest.starts_with(": ")).then_some(number)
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

/// Gathers the lines that a mail program made of one. Also tells whether there were any.
fn unwrapped_lines<'a>(text: &'a str, phrases: &Phrases<Topic>) -> (Vec<&'a str>, bool) {
    const LONGEST_RECORD: usize = 4000;
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let records = lines.iter().filter(|line| is_stamped(line));
    let longest = records.map(|line| line.len()).max().unwrap_or(0);
    let (mut groups, mut wrap_width, mut has_joined) = (Vec::new(), 0, false);
    let mut index = 0;
    while let Some(&first) = lines.get(index) {
        let (start, mut last) = (offset_in(text, first), first);
        index += 1;
        if first.is_empty() {
            continue;
        }
        let has_time = is_stamped(first);
        while let Some(&line) = lines.get(index).filter(|line| !line.is_empty()) {
            let so_far = &text[start..end_in(text, last)];
            if so_far.len() > LONGEST_RECORD || is_stamped(line) {
                break;
            }
            let word = line.split(' ').next().unwrap_or_default();
            let needed_width = last.len() + 1 + word.len();
            let is_between_records = || {
                let following = lines[index..].iter().take(40).take_while(|line| !line.is_empty());
                has_time
                    && may_be_wrapped(needed_width, longest)
                    && following.copied().any(is_stamped)
            };
            let splits_phrase = || {
                let through_line = &text[start..end_in(text, line)];
                let last_found =
                    phrases.find_all(through_line).find(|found| found.end > so_far.len() + 1);
                last_found.is_some_and(|found| found.start < so_far.len())
            };
            let lacks_message = || {
                has_time
                    && so_far.ends_with([']', '|'])
                    && phrases.find_all(so_far).next().is_none()
            };
            let was_wrapped = needed_width > 30
                && (phrases.at(text, offset_in(text, line)).is_none() || lacks_message())
                && !is_gap(line)
                && (is_between_records()
                    || lacks_message()
                    || is_unfinished(so_far)
                        && (so_far.contains(" GPU") || phrases.find_all(so_far).next().is_some())
                    || wrap_width > 0 && needed_width > wrap_width
                    || splits_phrase());
            if !was_wrapped {
                break;
            }
            has_joined = true;
            // Later lines may have lost a margin, and one long word is never broken.
            if last == first && last.contains(' ') && !last.contains("  ") {
                wrap_width = wrap_width.max(last.len());
            }
            (last, index) = (line, index + 1);
        }
        groups.push(&text[start..end_in(text, last)]);
    }
    (groups, has_joined)
}

/// A line that stands for lines left out.
pub fn is_gap(line: &str) -> bool {
    line.len() < 40 && !is_stamped(line) && crate::read::xml::is_elision(line)
}

/// Without the process id, which the journal puts in brackets.
const SYSLOG_TAG: &str = " boinc: ";

/// The journal puts its own time before the client's; the record begins with the first.
fn record_stamps(line: &str) -> Vec<Stamp> {
    let is_inner = |stamp: &Stamp| {
        let before = &line.as_bytes()[stamp.at.start.saturating_sub(20)..stamp.at.start];
        let near = &before[before.len().saturating_sub(16)..];
        near.windows(3).any(|three| three == b"]: ")
            || before.windows(SYSLOG_TAG.len()).any(|words| words == SYSLOG_TAG.as_bytes())
    };
    let is_duration = |stamp: &Stamp| {
        ["for ", "Backing off ", " days "]
            .iter()
            .any(|words| line[..stamp.at.start].ends_with(words))
    };
    stamps(line).filter(|stamp| !is_inner(stamp) && !is_duration(stamp)).collect()
}

/// What follows the journal's `host boinc[12]: `, and the client's own time behind that.
pub fn behind_inner_time(text: &str) -> &str {
    let head = prefix(text, 120);
    let is_process = |(before, _): &(&str, &str)| {
        before.rsplit_once('[').is_some_and(|(_, id)| id.parse::<u32>().is_ok())
    };
    let tagged = head
        .split_once("]: ")
        .filter(is_process)
        .or_else(|| prefix(head, 80).split_once(SYSLOG_TAG));
    let Some((_, behind)) = tagged else { return text };
    let rest = &text[offset_in(text, behind)..];
    stamps(prefix(rest, 24)).next().map_or(rest, |stamp| &rest[stamp.at.end..])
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
    let before = |stamp: &Stamp| line.as_bytes()[..stamp.at.start].iter().rev().take(48).map(shape);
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

pub fn split<'a>(
    text: &'a str,
    phrases: &Phrases<Topic>,
    remarks: &mut Vec<String>,
) -> Vec<Record<'a>> {
    let (lines, was_wrapped) = unwrapped_lines(text, phrases);
    let (mut records, mut was_joined) = (Vec::new(), false);
    for line in lines {
        let stamps = record_stamps(line);
        let head = &line[..stamps.first().map_or(line.len(), |stamp| stamp.at.start)];
        if stamps.is_empty() || head.len() > 48 && phrases.find_all(head).next().is_some() {
            records.push(Record { text: head, lead: "", second_of_day: None, number: None });
        }
        was_joined |= stamps.len() > 2;
        let mut start = 0;
        for (index, stamp) in stamps.iter().enumerate() {
            let end = stamps.get(index + 1).map_or(line.len(), |next| {
                line.floor_char_boundary(next.at.start - date_length(line, &stamps, index + 1))
            });
            let text = &line[stamp.at.end..end.max(stamp.at.end)];
            let lead = &line[start.min(stamp.at.start)..stamp.at.start];
            records.push(Record {
                text,
                lead,
                second_of_day: Some(stamp.second_of_day),
                number: running_number(lead),
            });
            start = end;
        }
    }
    let repairs = [
        (was_wrapped, "wrapped lines were joined"),
        (was_joined, "lost line breaks were restored"),
    ];
    for (was_made, repair) in repairs {
        if was_made && !remarks.iter().any(|remark| remark == repair) {
            remarks.push(repair.to_owned());
        }
    }
    records
}
