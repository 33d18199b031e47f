//! A server's `scheduler.log`, split into its requests.

use std::collections::BTreeMap;

use super::paste::{Found, Paste};
use super::{Document, Kind, class_reason, server_message};
use crate::error::Result;
use crate::host::{
    Answer, Attachment, Detail, Exchange, Fact, Processor, Version, leading_integer,
};
use crate::source::{Span, prefix, unwrapped};

/// One request. A busy log has very many, so this is far smaller than a [`Document`].
pub struct LoggedRequest {
    /// Only to choose a request by; it is never reported.
    pub host_id: Option<i64>,
    pub client: Option<Version>,
    pub at: Span,
    first_line: Span,
    exchange: Exchange,
    class: Option<String>,
    reason: Option<(String, Span)>,
}

/// Lines that show that the scheduler is done with a class.
const AFTER_CLASS: &[&str] =
    &["[AV#", "Best ", "returning", "get_app_version", "looking for", "Comparing", "Not selected"];

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let (mut requests, mut by_process) = (Vec::<LoggedRequest>::new(), BTreeMap::new());
    for (process, line) in entries(text.as_str()) {
        let at = text.span_of(line);
        let line = unwrapped(prefix(line, 600));
        let is_new = line.starts_with("Request:");
        if is_new || !by_process.contains_key(&process) {
            if !is_new && !line.contains("[version]") {
                continue;
            }
            by_process.insert(process, requests.len());
            requests.push(LoggedRequest::new(&line, at));
        }
        if let Some(request) = by_process.get(&process).and_then(|&index| requests.get_mut(index)) {
            request.add(&line, at);
        }
    }
    for request in &mut requests {
        request.end_class();
    }
    Ok(Found { logged_requests: requests, ..Found::default() })
}

/// Each entry's process and words. Several processes write to one log at once.
fn entries(text: &str) -> Vec<(i64, &str)> {
    if !text.contains("[PID=") {
        let bare = text.lines().filter_map(|line| {
            let start = line.find("[version] ").or_else(|| line.find("Request: [USER#"))?;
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

impl LoggedRequest {
    fn new(line: &str, at: Span) -> Self {
        let after = |label: &str| line.split_once(label).map(|(_, rest)| rest);
        let client = after("] client ").and_then(|rest| Version::parse(rest.split(' ').next()?));
        Self {
            host_id: after("[HOST#").and_then(leading_integer).map(|(id, _)| id),
            client,
            at,
            first_line: at,
            exchange: Exchange { at: Some(at), ..Exchange::default() },
            class: None,
            reason: None,
        }
    }

    fn end_class(&mut self) {
        let class = self.class.take().unwrap_or_default();
        if let Some((reason, at)) = self.reason.take() {
            self.exchange.note(Detail::ClassRejected { class, reason }, Some(at));
        }
    }

    fn add(&mut self, line: &str, at: Span) {
        self.at = self.at.to(at);
        if let Some(words) = line.strip_prefix("[version]") {
            self.add_version_line(words.trim(), at);
        } else if let Some((resource, amount)) =
            line.strip_prefix("[send] ").and_then(|w| w.split_once(": req "))
        {
            let asked = self.exchange.asked.get_or_insert_default();
            if !amount.starts_with("0.00 sec, 0.00") && asked.len() < 16 {
                asked.push(Processor::logged_as(resource));
            }
        } else if let Some((_, message)) = line.split_once("] MSG(") {
            let known =
                message.split_once(')').and_then(|(_, words)| server_message::recognise(words));
            if let Some(message) = known {
                self.exchange.note(Detail::ServerSaid(message), Some(at));
            }
        } else if line.starts_with("Sending reply") {
            self.end_class();
            let results = line.split_once("]:").and_then(|(_, count)| leading_integer(count));
            self.exchange.answer = Answer::Replied { tasks: results.map(|(count, _)| count) };
            self.exchange.at = Some(at);
        }
    }

    fn add_version_line(&mut self, words: &str, at: Span) {
        let between = |open: &str, close: char| {
            Some(plain_name(words.split_once(open)?.1.split_once(close)?.0))
        };
        if let Some(class) = between("Checking plan class '", '\'') {
            self.end_class();
            self.class = Some(class);
        } else if let Some(class) =
            between("app_plan(", ')').filter(|_| words.contains("returned false"))
        {
            self.class = Some(class);
            self.reason.get_or_insert((String::new(), at));
            self.end_class();
        } else if let Some((_, gpu_type)) = words.split_once("unknown GPU supplied:") {
            let class = self.class.clone().unwrap_or_default();
            // Nothing marks the end of the type, so only its first word is certain.
            let gpu_type = plain_name(gpu_type.split_whitespace().next().unwrap_or_default());
            self.exchange.note(Detail::ReservesNoGpu { class, gpu_type }, Some(at));
        } else if words.starts_with("Best app version") {
            (self.class, self.reason) = (None, None);
        } else if AFTER_CLASS.iter().any(|start| words.starts_with(start)) {
            self.end_class();
        } else if let Some(reason) = class_reason::recognise(words) {
            self.reason = Some((reason, at));
        }
    }

    pub fn document(&self) -> Document {
        let mut document = Document::new(Kind::SchedulerLog, self.at);
        document.host.machine.client = Fact::seen(self.client, self.first_line);
        let mut exchange = self.exchange.clone();
        // An excerpt may stop before the reply, and still tell why a class failed.
        exchange.answer = Answer::Replied { tasks: exchange.tasks() };
        document
            .attachments
            .push(Attachment { exchanges: vec![exchange], ..Attachment::default() });
        document
    }
}

/// A class or a GPU type. Anything else has come from around the log.
fn plain_name(text: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || " _-.+()".contains(character);
    let name = text.trim();
    if name.len() <= 64 && name.chars().all(is_plain) { name.to_owned() } else { String::new() }
}
