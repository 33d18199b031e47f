//! Takes the project's name off a record, in each layout in which BOINC and its managers show a log.

use super::dates;
use super::records::{Record, behind_inner_time};
use crate::source::{offset_in, prefix};

const LONGEST_NAME: usize = 80;

pub struct Columns<'a> {
    /// Empty where the column is, as on the client's own lines.
    pub project: Option<&'a str>,
    pub message: &'a str,
}

/// `None` as the project means that the layout does not show where the message starts.
pub fn split<'a>(whole: &'a str, record: &Record<'a>) -> Columns<'a> {
    let text = behind_inner_time(record.text);
    let is_timed = record.second_of_day.is_some();
    let rest = if is_timed { behind_clock(text) } else { text.trim_start() };
    let found = in_rpc_element(whole, text)
        .or_else(|| in_brackets(rest))
        .or_else(|| between(rest, '|', is_timed))
        .or_else(|| is_timed.then(|| between_tabs(text, record.lead)).flatten());
    match found {
        Some((project, message)) => {
            Columns { project: Some(project.trim()), message: message.trim() }
        }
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
    text.len() <= LONGEST_NAME && !text.contains(['<', '>', '\t']) && !text.contains(": ")
}

/// Drops what belongs to the time: fractions, AM or PM, a zone or a year, and boinccmd's priority.
fn behind_clock(text: &str) -> &str {
    let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,+-:Z".contains(c));
    loop {
        rest = rest.trim_start_matches([' ', '\n']);
        let word = rest.split([' ', '\n', '\t', '|', '"']).next().unwrap_or_default();
        let is_zone = (3..=4).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_uppercase())
            && (word.ends_with('T') || word == "UTC");
        let is_number =
            word.len() >= 3 && word.trim_start_matches(['+', '-']).parse::<u16>().is_ok();
        let is_half =
            ["am", "pm", "a.m.", "p.m."].iter().any(|half| word.eq_ignore_ascii_case(half));
        if !(is_zone || is_number || is_half) {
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

/// `[Alpha@Home] message`, in `stdoutdae.txt`, the journal and boinccmd's output.
fn in_brackets(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let mut depth = 1;
    let end = prefix(inner, LONGEST_NAME + 1).find(|character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        depth == 0
    })?;
    let (name, message) = (&inner[..end], &inner[end + 1..]);
    let log_flags = [
        "sched_op",
        "work_fetch",
        "coproc",
        "task",
        "error",
        "cpu_sched",
        "http",
        "version",
        "send",
    ];
    match name {
        "---" => Some(("", message)),
        _ if log_flags.contains(&name) || !is_name(name) => None,
        _ => Some((name, message)),
    }
}

/// `| Alpha@Home | message`, as the Manager copies it. Someone may have cut the time off.
fn between(text: &str, mark: char, is_timed: bool) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(mark)?;
    match rest.split_once(mark) {
        // A locale may put a word of its own behind the time.
        Some((name, message)) if first.len() <= 16 && is_name(name) => Some((name, message)),
        _ => (!is_timed && is_name(first) && first.ends_with(' ')).then_some((first, rest)),
    }
}

/// Old Managers put the name behind the time, and BoincTasks puts it before the date.
fn between_tabs<'a>(text: &'a str, lead: &'a str) -> Option<(&'a str, &'a str)> {
    let (clock, message) = text.split_once('\t')?;
    if !behind_clock(clock).is_empty() {
        return None;
    }
    let behind = between(text.trim_end(), '\t', true);
    behind.or_else(|| {
        let name = lead.rsplit('\t').nth(1).filter(|name| is_name(name)).unwrap_or_default();
        Some((if name.trim().parse::<u64>().is_ok() { "" } else { name }, message))
    })
}

/// The GUI RPC gives the name in an element of its own, a few lines above the message.
fn in_rpc_element<'a>(whole: &'a str, text: &'a str) -> Option<(&'a str, &'a str)> {
    const OPENING: &str = "<body><![CDATA[";
    let message = text.split_once(OPENING).map_or(text, |(_, message)| message);
    let before = whole[..offset_in(whole, message)].trim_end().strip_suffix(OPENING)?;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(300))..];
    let (name, _) = near.rsplit_once("<project>")?.1.split_once("</project>")?;
    is_name(name).then_some((name, message))
}
