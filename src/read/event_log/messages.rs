//! Recognises the client's messages behind any prefix, and puts them in order.

use std::iter::Peekable;
use std::sync::LazyLock;

use super::columns::{self, Columns};
use super::project_line::{self, ProjectLine};
use super::records::{self, Record};
use super::topics::{PHRASES, Topic};
use super::{dates, rpc, task_line, wrapping};
use crate::host::Time;
use crate::read::moment::DateOrder;
use crate::read::{Moment, server_message, template};
use crate::source::{Found, Phrases, prefix};

#[derive(Clone)]
pub struct Message<'a> {
    pub topic: Topic,
    /// The message from its first word.
    pub text: &'a str,
    /// What follows the phrase that it was known by.
    pub rest: &'a str,
    /// All of its line but the time and the project.
    pub column: &'a str,
    /// The project's column, which is empty on the client's own lines.
    pub project: Option<&'a str>,
    /// What a line about a project says.
    pub line: Option<ProjectLine>,
    pub second_of_day: Option<u32>,
    record: Record<'a>,
}

impl Message<'_> {
    pub fn moment(&self) -> Option<Moment> {
        let record = records::inner_record(self.record.text).unwrap_or(self.record);
        dates::moment(record.lead, record.second_of_day?, record.text)
    }
}

/// Reads the times of one log, whose dates are all written alike.
#[derive(Clone, Copy)]
pub struct Clock(Option<DateOrder>);

impl Clock {
    pub fn of(messages: &[Message]) -> Self {
        let with_slashes = messages.iter().filter(|message| message.record.lead.contains('/'));
        Self(with_slashes.filter_map(Message::moment).find_map(|moment| moment.order()))
    }

    pub fn time(self, message: &Message) -> Option<Time> {
        message.moment()?.time(self.0)
    }
}

/// Every phrase by which a message is known, wherever it stands.
static OPENINGS: LazyLock<Vec<(&str, Topic)>> = LazyLock::new(|| {
    let clients = project_line::FORMS.iter().map(|(format, _)| *format);
    let servers = server_message::FORMS.iter().map(|(format, _)| *format);
    let tasks = task_line::FORMS.iter().map(|(format, _)| *format);
    let about_projects = clients.chain(tasks).chain(servers).filter_map(template::opening);
    about_projects
        .map(|words| (words, Topic::AboutProject))
        .chain(PHRASES.iter().copied())
        .collect()
});

/// Of a line without a time. A longer one may be many messages that have lost their line breaks.
const LONGEST_MESSAGE: usize = 200;
const LONGEST_REST: usize = 10_000;

/// The messages as pasted.
pub fn recognise<'a>(text: &'a str, remarks: &mut Vec<String>) -> Vec<Message<'a>> {
    let phrases = Phrases::new(&OPENINGS);
    let mut messages = Vec::new();
    let mut add_lines = |lines, messages: &mut _| {
        for record in records::split(lines, &phrases, remarks) {
            let is_of_scheduler_log = prefix(record.text, 24).contains("[PID=");
            if !is_of_scheduler_log {
                add_record(record, columns::split(&record, &phrases), &phrases, messages);
            }
        }
    };
    let mut next = 0;
    for rpc::Entry { range, project, number, message, second_of_day } in rpc::entries(text) {
        add_lines(&text[next..range.start], &mut messages);
        let record = Record { text: message, lead: "", second_of_day, number };
        add_record(record, Columns::new(project, message), &phrases, &mut messages);
        next = range.end;
    }
    add_lines(&text[next..], &mut messages);
    messages
}

fn add_record<'a>(
    record: Record<'a>,
    columns: Columns<'a>,
    phrases: &Phrases<Topic>,
    messages: &mut Vec<Message<'a>>,
) {
    let Columns { mut project, message: text } = columns;
    if text.is_empty() {
        return;
    }
    let second_of_day = record.second_of_day;
    let is_timed = second_of_day.is_some();
    let has_column = project.is_some();
    let mut found = phrases.find_all(text).peekable();
    let first_topic = found.peek().map(|first| first.meaning);
    let head = &text[..found.peek().map_or(text.len(), |first| first.start)];
    if !has_column && is_timed && first_topic == Some(Topic::AboutProject) {
        project = columns::unmarked_name(head, record.lead);
    }
    let plain = Message {
        topic: Topic::Other,
        text: text.trim(),
        rest: text,
        column: text,
        project,
        line: None,
        second_of_day,
        record,
    };
    let is_one_message =
        has_column && (is_timed || text.len() <= LONGEST_MESSAGE) || first_topic.is_none();
    if is_one_message && let Some(mut message) = about_project(&plain, text) {
        if project.is_none() && is_timed {
            message.project = columns::unmarked_name("", record.lead);
        }
        return messages.push(message);
    }
    if let Some(device) = unannounced_device(&plain, head) {
        messages.push(device);
    } else if first_topic.is_none() {
        let is_gap = !is_timed && wrapping::is_gap(text);
        messages.push(Message {
            topic: if is_gap { Topic::Gap } else { Topic::Other },
            ..plain.clone()
        });
    }
    add_each_phrase(&plain, found, messages);
}

/// A message for each phrase in the line, which runs to the next phrase.
fn add_each_phrase<'a>(
    plain: &Message<'a>,
    mut found: Peekable<impl Iterator<Item = Found<Topic>>>,
    messages: &mut Vec<Message<'a>>,
) {
    let text = plain.column;
    while let Some(this) = found.next() {
        let end = found.peek().map_or(text.len(), |next| next.start);
        let rest = up_to_markup(prefix(&text[this.end..end], LONGEST_REST), this.meaning);
        let text = &text[this.start..this.end + rest.len()];
        if this.meaning == Topic::AboutProject {
            messages.extend(about_project(plain, text));
            continue;
        }
        messages.push(Message { topic: this.meaning, text, rest, ..plain.clone() });
        if this.meaning == Topic::HostInfo {
            messages.extend(unannounced_device(plain, rest));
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

fn about_project<'a>(plain: &Message<'a>, text: &'a str) -> Option<Message<'a>> {
    let line = project_line::recognise(text)?;
    let topic = match line {
        ProjectLine::Sending => Topic::Sending,
        ProjectLine::Requesting { .. } if !text.starts_with('[') => Topic::Requesting,
        ProjectLine::NotRequesting(_) => Topic::NotRequesting,
        ProjectLine::Completed { .. } => Topic::Completed,
        _ => Topic::AboutProject,
    };
    Some(Message { topic, text: text.trim(), line: Some(line), ..plain.clone() })
}

/// Clients before 7.2, and boinccmd, name no interface before a CUDA or CAL description.
fn unannounced_device<'a>(plain: &Message<'a>, text: &'a str) -> Option<Message<'a>> {
    let start = ["NVIDIA GPU", "ATI GPU", "AMD GPU"].iter().find_map(|name| text.find(name))?;
    let signs = [(Topic::Cuda, "capability"), (Topic::Cal, "(CAL")];
    let (topic, _) = signs.into_iter().find(|(_, sign)| text.contains(sign))?;
    Some(Message { topic, text: &text[start..], rest: &text[start..], ..plain.clone() })
}

/// Running numbers decide, or else times and the fixed order of a client's start and of an exchange.
pub fn is_newest_first(messages: &[Message]) -> bool {
    let by_number = descents(messages.iter().filter_map(|message| message.record.number));
    if by_number != 0 {
        return by_number > 0;
    }
    let by_time = descents(messages.iter().filter_map(|message| message.second_of_day));
    let topics = messages.iter().map(|message| message.topic);
    let by_topic = descents(topics.filter(|&topic| topic <= Topic::Completed));
    by_time + by_topic > 0
}

/// How many more steps go down than up.
fn descents(values: impl Iterator<Item = impl Ord> + Clone) -> i64 {
    values.clone().zip(values.skip(1)).map(|(one, next)| one.cmp(&next) as i64).sum()
}
