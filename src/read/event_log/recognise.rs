//! Recognises the client's messages behind any prefix.

use std::iter::Peekable;
use std::sync::LazyLock;

use super::columns::{self, Columns};
use super::dates::Day;
use super::message::Message;
use super::project_line;
use super::records::{self, Record};
use super::topics::{PHRASES, Topic};
use super::wrapping::Rejoined;
use super::{dates, rpc, task_line, wrapping};
use crate::read::server_message;
use crate::source::{Found, Phrases, Text, prefix};

/// Every phrase by which a message is known, wherever it stands.
static OPENINGS: LazyLock<Vec<(&str, Topic)>> = LazyLock::new(|| {
    let about_projects = project_line::FORMS
        .openings()
        .chain(task_line::FORMS.openings())
        .chain(server_message::FORMS.openings());
    about_projects
        .map(|words| (words, Topic::AboutProject))
        .chain(PHRASES.iter().copied())
        .collect()
});

static PHRASE_FINDER: LazyLock<Phrases<Topic>> = LazyLock::new(|| Phrases::new(&OPENINGS));

/// Of a line without a time. A longer one may be many messages that have lost their line breaks.
const LONGEST_MESSAGE: usize = 200;
const LONGEST_REST: usize = 10_000;
/// In a row.
const MOST_STRAYS_KEPT: usize = 40;

/// The messages as pasted.
pub struct Messages<'a> {
    log: &'a Text<'a>,
    pub kept: Vec<Message<'a>>,
    /// How many lines say nothing, and were not kept.
    pub dropped: usize,
    pub remarks: Vec<String>,
    strays_in_a_row: usize,
    /// The last date, and how it was written.
    date: (&'a str, Day),
}

impl<'a> Messages<'a> {
    pub fn of(log: &'a Text<'a>) -> Self {
        let (kept, remarks, date) = Default::default();
        let mut messages = Self { log, kept, dropped: 0, remarks, strays_in_a_row: 0, date };
        let (text, mut next) = (log.as_str(), 0);
        for rpc::Entry { range, project, number, message, second_of_day, date } in
            rpc::entries(text)
        {
            messages.add_lines(&text[next..range.start]);
            let record = Record { text: message, lead: "", second_of_day, number };
            messages.date = (record.lead, Day::certain(date));
            messages.add(record, Columns::new(project, message));
            next = range.end;
        }
        messages.date = Default::default();
        messages.add_lines(&text[next..]);
        messages
    }

    fn add_lines(&mut self, text: &'a str) {
        const STRAYS_BEFORE_SKIPPING: usize = 1000;
        let (mut lines, mut stamps) = (Rejoined::new(text, &PHRASE_FINDER), Vec::new());
        let mut has_lost_breaks = false;
        while let Some(line) = lines.next() {
            has_lost_breaks |= records::for_each(line, &mut stamps, &PHRASE_FINDER, |record| {
                let is_of_scheduler_log = prefix(record.text, 24).contains("[PID=");
                if !is_of_scheduler_log {
                    let record = record.without_journal_tag();
                    self.add(record, columns::split(&record, &PHRASE_FINDER));
                }
            });
            if self.strays_in_a_row >= STRAYS_BEFORE_SKIPPING {
                self.strays_in_a_row = MOST_STRAYS_KEPT;
                self.dropped += lines.skip_strays();
            }
        }
        self.remark_if(lines.were_wrapped, "wrapped lines were joined");
        self.remark_if(has_lost_breaks, "lost line breaks were restored");
    }

    fn remark_if(&mut self, holds: bool, remark: &str) {
        if holds && !self.remarks.iter().any(|known| known == remark) {
            self.remarks.push(remark.to_owned());
        }
    }

    fn add(&mut self, record: Record<'a>, Columns { project, message: text }: Columns<'a>) {
        if text.is_empty() {
            return;
        }
        let is_timed = record.second_of_day.is_some();
        let mut plain = self.plain(record, project, text);
        let is_one_message = project.is_some() && (is_timed || text.len() <= LONGEST_MESSAGE);
        if is_one_message && let Some(line) = project_line::recognise(text) {
            return self.keep(plain.about_project(line));
        }
        let mut found = PHRASE_FINDER.find_all(text).peekable();
        let first = found.peek().map(|first| (first.meaning, first.start));
        let head = &text[..first.map_or(text.len(), |(_, start)| start)];
        let is_unmarked = project.is_none() && is_timed;
        if is_unmarked && matches!(first, Some((Topic::AboutProject, _))) {
            plain.project = columns::unmarked_name(head, record.lead);
        }
        if first.is_none()
            && !is_one_message
            && let Some(line) = project_line::recognise(text)
        {
            let project =
                if is_unmarked { columns::unmarked_name("", record.lead) } else { project };
            return self.keep(Message { project, ..plain }.about_project(line));
        }
        if let Some(device) = unannounced_device(&plain, head) {
            self.keep(device);
        } else if first.is_none() {
            let is_gap = !is_timed && wrapping::is_gap(text);
            return self.keep_stray(Message {
                topic: if is_gap { Topic::Gap } else { Topic::Other },
                ..plain
            });
        }
        self.add_each_phrase(&plain, found);
    }

    fn plain(
        &mut self,
        record: Record<'a>,
        project: Option<&'a str>,
        text: &'a str,
    ) -> Message<'a> {
        let Record { lead, number, .. } = record;
        if lead != self.date.0 {
            self.date = (lead, Day::of(lead, record.text).unwrap_or_default());
        }
        Message {
            topic: Topic::Other,
            text: text.trim_ascii(),
            phrase: 0,
            column: text,
            project,
            line: None,
            second_of_day: record
                .second_of_day
                .map(|second| dates::on_24_hour_clock(lead, second, record.text)),
            day: self.date.1,
            number,
            log: self.log,
        }
    }

    fn keep(&mut self, message: Message<'a>) {
        self.strays_in_a_row = 0;
        self.kept.push(message);
    }

    /// A line that says nothing by itself may do so beside a known one, as a server's message does.
    fn keep_stray(&mut self, message: Message<'a>) {
        self.strays_in_a_row += 1;
        let is_new_gap = message.topic == Topic::Gap
            && self.kept.last().is_some_and(|last| last.topic != Topic::Gap);
        if self.strays_in_a_row <= MOST_STRAYS_KEPT || is_new_gap {
            self.kept.push(message);
        } else {
            self.dropped += 1;
        }
    }

    /// A message for each phrase in the line, which runs to the next phrase.
    fn add_each_phrase(
        &mut self,
        plain: &Message<'a>,
        mut found: Peekable<impl Iterator<Item = Found<Topic>>>,
    ) {
        let column = plain.column;
        while let Some(Found { start, end, meaning: topic }) = found.next() {
            let next = found.peek().map_or(column.len(), |next| next.start);
            let rest = up_to_markup(prefix(&column[end..next], LONGEST_REST), topic);
            let text = &column[start..end + rest.len()];
            if topic != Topic::AboutProject {
                self.keep(Message { topic, text, phrase: (end - start) as u16, ..plain.clone() });
            } else if let Some(line) = project_line::recognise(text) {
                self.keep(Message { text: text.trim(), ..plain.clone() }.about_project(line));
            }
            if topic == Topic::HostInfo
                && let Some(device) = unannounced_device(plain, rest)
            {
                self.keep(device);
            }
        }
    }
}

/// The GUI RPC closes a message with markup, and a table cell with a bar or tab.
fn up_to_markup(rest: &str, topic: Topic) -> &str {
    // A bracket can be the next record's, if that one's time is damaged.
    let has_brackets = (Topic::Cuda..=Topic::OpenClCpu).contains(&topic)
        || matches!(topic, Topic::Processor | Topic::Os | Topic::HostInfo);
    let tag = if matches!(topic, Topic::UnknownTag(_)) { "</" } else { "<" };
    let closers = [tag, "]]>", " |", "\t", if has_brackets { "[---" } else { "[" }];
    let end = closers.iter().filter_map(|closer| rest.find(closer)).min();
    rest[..end.unwrap_or(rest.len())].trim_end().trim_end_matches(['|', '"'])
}

/// Clients before 7.2, and boinccmd, name no interface before a CUDA or CAL description.
fn unannounced_device<'a>(plain: &Message<'a>, text: &'a str) -> Option<Message<'a>> {
    let signs = [(Topic::Cuda, "capability"), (Topic::Cal, "(CAL")];
    let (topic, _) = signs.into_iter().find(|(_, sign)| text.contains(sign))?;
    let start = ["NVIDIA GPU", "ATI GPU", "AMD GPU"].iter().find_map(|name| text.find(name))?;
    Some(Message { topic, text: &text[start..], ..plain.clone() })
}
