//! Takes the project's name off a record, in each layout in which BOINC and its managers show a log.

use super::dates;
use super::records::Record;
use super::topics::Topic;
use crate::source::{Phrases, prefix};

const LONGEST_NAME: usize = 80;
/// They stand in brackets too, before a debug message.
const LOG_FLAGS: [&str; 9] =
    ["sched_op", "work_fetch", "coproc", "task", "error", "cpu_sched", "http", "version", "send"];

pub struct Columns<'a> {
    /// Empty where the column is, as on the client's own lines. `None` if no column can be made out.
    pub project: Option<&'a str>,
    pub message: &'a str,
}

impl<'a> Columns<'a> {
    pub fn new(project: &'a str, message: &'a str) -> Self {
        let project = Some(project.trim()).filter(|&name| name != "---" && is_name(name));
        Self { project: Some(project.unwrap_or_default()), message: message.trim() }
    }
}

pub fn split<'a>(record: &Record<'a>, phrases: &Phrases<Topic>) -> Columns<'a> {
    let text = record.text;
    let is_timed = record.second_of_day.is_some();
    let rest = if is_timed { behind_clock(text) } else { text.trim_start() };
    let by_tabs = if is_timed { between_tabs(text, record.lead) } else { None };
    let found =
        by_tabs.or_else(|| in_brackets(rest)).or_else(|| between_bars(rest, is_timed, phrases));
    match found {
        Some((project, message)) => Columns::new(project, message),
        None => Columns { project: None, message: rest },
    }
}

/// Where a forum has turned tabs into spaces, the name is whatever stands before a known message,
/// or else before the date.
pub fn unmarked_name<'a>(before_message: &'a str, lead: &'a str) -> Option<&'a str> {
    let before_date = dates::without_date(lead).trim_start_matches(|c: char| c.is_ascii_digit());
    let names = [before_message, before_date].map(|name| name.trim_matches([' ', '"', ',', ';']));
    names
        .into_iter()
        .find(|name| !name.is_empty())
        .filter(|name| is_name(name) && !name.contains([':', '[', ']']))
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && !text.bytes().any(|byte| b"<>\t".contains(&byte))
}

/// Drops what belongs to the time: fractions, AM or PM, a zone or a year, and boinccmd's priority.
fn behind_clock(text: &str) -> &str {
    if text.starts_with(" [") || text.starts_with(" |") {
        return &text[1..];
    }
    let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,+-:Z".contains(c));
    loop {
        rest = rest.trim_start_matches([' ', '\n']);
        let word = rest.split([' ', '\n', '\t', '|', '"']).next().unwrap_or_default();
        if !belongs_to_time(word) {
            break;
        }
        rest = &rest[word.len()..];
    }
    let priorities =
        ["(low)", "(user notification)", "(internal error)", "(medium)", "(high)", "(unknown)"];
    priorities
        .iter()
        .find_map(|priority| rest.strip_prefix(priority))
        .unwrap_or(rest)
        .trim_start_matches([' ', '\n'])
}

fn belongs_to_time(word: &str) -> bool {
    let is_zone = (3..=4).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && (word.ends_with('T') || word == "UTC");
    let is_year_or_offset =
        word.len() >= 3 && word.trim_start_matches(['+', '-']).parse::<u16>().is_ok();
    let is_half_of_day =
        ["am", "pm", "a.m.", "p.m."].iter().any(|half| word.eq_ignore_ascii_case(half));
    is_zone || is_year_or_offset || is_half_of_day
}

/// `[Alpha@Home] message`, in `stdoutdae.txt`, the journal and boinccmd's output.
fn in_brackets(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let head = prefix(inner, LONGEST_NAME + 1);
    let mut depth = 1;
    let matching = head.find(|character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        depth == 0
    });
    // The brackets in a name need not pair up.
    let ends_column =
        |&end: &usize| inner[end + 1..].chars().next().is_none_or(char::is_whitespace);
    let end = matching.filter(ends_column).or_else(|| head.find("] ")).or(matching)?;
    let (name, message) = (&inner[..end], &inner[end + 1..]);
    (is_name(name) && !LOG_FLAGS.contains(&name)).then_some((name, message))
}

/// `| Alpha@Home | message`, as the Manager copies it. Someone may have cut the time off.
fn between_bars<'a>(
    text: &'a str,
    is_timed: bool,
    phrases: &Phrases<Topic>,
) -> Option<(&'a str, &'a str)> {
    let (first, rest) = text.split_once('|')?;
    // A locale may put a word of its own behind the time, or write the time in its own way.
    if (first.len() <= 16 || !is_timed && starts_with_date_column(text))
        && let Some(columns) = before_bar(rest, phrases)
    {
        return Some(columns);
    }
    (!is_timed && is_name(first) && first.ends_with(' ') && !first.contains(": "))
        .then_some((first, rest))
}

/// Whether a line of the Manager's starts here, however its locale writes the time.
pub fn starts_with_date_column(line: &str) -> bool {
    const FEWEST_DIGITS: usize = 10;
    let bar = memchr::memchr(b'|', prefix(line, 64).as_bytes());
    let Some(first) = bar.and_then(|at| line[..at].strip_suffix(' ')) else { return false };
    first.matches(char::is_numeric).count() >= FEWEST_DIGITS && !first.contains(['(', '['])
}

/// A name may hold a bar too, so it ends at the first that a known message follows, or else the last.
fn before_bar<'a>(text: &'a str, phrases: &Phrases<Topic>) -> Option<(&'a str, &'a str)> {
    let is_spaced = text.starts_with(char::is_whitespace);
    let mut columns = None;
    for (at, _) in prefix(text, LONGEST_NAME + 3).match_indices('|') {
        let (name, message) = (&text[..at], text[at + 1..].trim_start());
        if is_spaced && !name.ends_with(char::is_whitespace) {
            continue;
        }
        // A table's row ends with a bar.
        if !is_name(name.trim()) || columns.is_some() && message.is_empty() {
            break;
        }
        columns = Some((name, message));
        if !is_spaced || name.trim().is_empty() || phrases.at(message, 0).is_some() {
            break;
        }
    }
    columns
}

/// Old Managers put the name behind the time, and BoincTasks puts it before the date.
fn between_tabs<'a>(text: &'a str, lead: &'a str) -> Option<(&'a str, &'a str)> {
    let tab = memchr::memchr(b'\t', text.as_bytes())?;
    let (clock, rest) = (&text[..tab], &text[tab + 1..]);
    if !behind_clock(clock).is_empty() {
        return None;
    }
    let is_number = |cell: &str| cell.trim().parse::<u64>().is_ok();
    let before_date = lead.rsplit('\t').nth(1).filter(|cell| !is_number(cell));
    let (name, message) = match before_date {
        Some(name) => (name, rest),
        None => rest.trim_end().split_once('\t').unwrap_or(("", rest)),
    };
    // A further cell names the computer.
    let message = message.trim_start().split('\t').next()?;
    is_name(name).then_some((name, message))
}
