//! The messages of a GUI RPC reply, which has each column in an element of its own.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use crate::host::leading_integer;
use crate::source::{between, end_in, offset_in, prefix};

/// How far a message's other elements can lie from its body.
const NEAR: usize = 300;

pub struct Entry<'a> {
    /// All of it, markup included.
    pub range: Range<usize>,
    pub project: &'a str,
    pub number: Option<u32>,
    pub message: &'a str,
    pub second_of_day: Option<u32>,
    /// Only where the messages tell the time zone.
    pub date: Option<Date>,
}

pub fn entries(text: &str) -> Vec<Entry<'_>> {
    let bodies: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), "<body>").collect();
    let mut entries = Vec::<Entry>::new();
    let zone = bodies.first().and_then(|_| zone(text));
    for (index, &body) in bodies.iter().enumerate() {
        let start = entries.last().map_or(0, |last| last.range.end).max(body.saturating_sub(NEAR));
        let end = bodies.get(index + 1).copied().unwrap_or(text.len());
        let head = text.get(text.ceil_char_boundary(start)..body).unwrap_or_default();
        entries.extend(entry(text, head, &text[body + "<body>".len()..end], zone));
    }
    entries
}

/// In seconds east of UTC.
fn zone(text: &str) -> Option<i64> {
    let hours: f32 = between(text, "Local time is UTC ", " hour")?.parse().ok()?;
    Some((hours * 3600.0) as i64)
}

fn entry<'a>(text: &'a str, head: &'a str, rest: &'a str, zone: Option<i64>) -> Option<Entry<'a>> {
    let (before, head) = head.rsplit_once("<project>")?;
    let (project, head) = head.split_once("</project>")?;
    let (body, tail) = rest.split_once("</body>").unwrap_or((rest, &rest[rest.len()..]));
    let body = body.trim();
    let message = body.strip_prefix("<![CDATA[").unwrap_or(body);
    let (message, tail) = match message.split_once("]]>") {
        Some((message, behind)) if tail.is_empty() => (message, behind),
        Some((message, _)) => (message, tail),
        None => (message, tail),
    };
    let closed = prefix(tail, NEAR).split_once("</msg>");
    let (time, behind) = closed.unwrap_or(("", tail));
    let before = before.trim_end().strip_suffix("<msg>").unwrap_or(before);
    let integer = |part: &str, tag| Some(leading_integer(part.split_once(tag)?.1)?.0);
    let local = integer(time, "<time>").map(|time| time.saturating_add(zone.unwrap_or(0)));
    let instant =
        local.filter(|_| zone.is_some()).and_then(|time| Timestamp::from_second(time).ok());
    Some(Entry {
        range: end_in(text, before)..offset_in(text, behind),
        project: project.trim(),
        number: integer(head, "<seqno>").map(|number| number as u32),
        message: message.trim(),
        second_of_day: local.map(|time| time.rem_euclid(86_400) as u32),
        date: instant.map(|instant| Offset::UTC.to_datetime(instant).date()),
    })
}
