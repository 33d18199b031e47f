//! Picks the client's latest run out of a log, and reads it.

use super::messages::{self, Message};
use super::topics::Topic;
use super::{devices, host_info, projects, settle, statements, wsl};
use crate::error::Result;
use crate::host::{Fact, Fill, Host, HostEvent, OpenClCpu, leading_integer};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, end_in};

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let mut remarks = Vec::new();
    let mut messages = messages::recognise(text.as_str(), &mut remarks);
    let host_info = host_info::take(&mut messages);
    if messages::is_newest_first(&messages) {
        messages.reverse();
        remarks.push("newest line first".to_owned());
    }
    wsl::mark_entries(&mut messages);
    let documents = [log(text, &messages, remarks)?, host_info::read(text, &host_info)?];
    Ok(documents.into_iter().flatten().collect())
}

/// What the lines of a run have given so far.
#[derive(Default)]
struct Progress {
    host: Host,
    opencl_cpus: Vec<OpenClCpu>,
    understood: Vec<Span>,
    /// The first device line that could not be read.
    broken_device: Option<Span>,
    /// The first device line that stops inside its brackets.
    short_device: Option<Span>,
}

impl Progress {
    fn add(&mut self, text: &Text, message: &Message) -> Result<()> {
        const MOST_OPENCL_CPUS: usize = 64;
        let at = text.span_of(message.text);
        let is_understood = match message.topic {
            _ if let Some(line) = &message.line => {
                // A client that cannot use its GPUs asks for no GPU tasks.
                if line.asks_for_gpu() {
                    self.host.events.retain(|event| event.what != HostEvent::RemoteDesktop);
                }
                true
            }
            Topic::WslList | Topic::WslEntry => true,
            topic if topic.is_device() => devices::add(&mut self.host.gpus, message, at)?,
            Topic::OpenClCpu if self.opencl_cpus.len() < MOST_OPENCL_CPUS => {
                devices::opencl_cpu(message, at).map(|cpu| self.opencl_cpus.push(cpu)).is_some()
            }
            _ => {
                let end = end_in(text.as_str(), message.text);
                statements::read(message, at, end == text.as_str().len(), &mut self.host)
            }
        };
        if message.topic.is_device() && devices::lacks_its_end(message) {
            self.short_device.get_or_insert(at);
        }
        if is_understood {
            self.understood.push(at);
        } else if message.topic.is_device() {
            self.broken_device.get_or_insert(at);
        }
        Ok(())
    }
}

fn log(text: &Text, messages: &[Message], mut remarks: Vec<String>) -> Result<Option<Document>> {
    let run = latest_run(messages, &mut remarks);
    let mut progress = Progress::default();
    for message in run.iter().filter(|message| message.topic < Topic::Boundary) {
        progress.add(text, message)?;
    }
    let Progress { mut host, opencl_cpus, understood, broken_device, short_device } = progress;
    let first = understood.iter().min_by_key(|at| at.start);
    let Some((first, last)) = first.zip(understood.iter().max_by_key(|at| at.end)) else {
        return Ok(None);
    };
    remarks.push(format!("{} of {} lines understood", understood.len(), messages.len()));

    let has_start = !host.machine.client.is_unknown();
    let broken_device = broken_device.filter(|_| has_start);
    let mut cards = host.gpus.iter().map(|gpu| &gpu.card);
    let unfinished =
        cards.find(|card| card.memory().is_none() && card.opencl.global_memory.is_unknown());
    let cut_at = unfinished.and_then(|card| card.at).or(broken_device).or(short_device);

    let lists_devices = host.saw(&HostEvent::NoUsableGpus)
        || broken_device.is_none()
            && settle::is_unbroken(run, Topic::Start, Topic::HostName..=Topic::Completed);
    if lists_devices && !host.saw(&HostEvent::HandWrittenGpu) {
        settle::devices(&mut host);
        host.machine.opencl_cpus = Fact::maybe(has_start.then_some(opencl_cpus));
    }
    let machine = &mut host.machine;
    if settle::is_unbroken(run, Topic::LocalTime, Topic::Started..=Topic::Started) {
        machine.virtualbox.fill_from(&Fact::inferred(String::new()));
        machine.docker.fill_from(&Fact::inferred(String::new()));
        machine.docker_switched_off.fill_from(&Fact::inferred(false));
    }
    machine.wsl.fill_from(&Fact::maybe(wsl::distros(run)));
    // No client sends this flag.
    machine.wsl_switched_off = Fact::inferred(false);
    settle::add_requested_gpus(text, run, &mut host);
    host.gpus.sort_by_key(|gpu| gpu.card.at.map(|at| at.start));

    Ok(Some(Document {
        host,
        attachments: projects::read(text, run)?,
        begins: run.iter().find_map(Message::moment),
        cut_at,
        remarks,
        ..Document::new(Kind::EventLog, first.to(*last))
    }))
}

fn is_start(message: &Message) -> bool {
    message.topic == Topic::Start && leading_integer(message.rest).is_some()
}

/// The last run in the text, unless the dates show that an older log was pasted behind a newer.
fn latest_run<'a>(messages: &'a [Message<'a>], remarks: &mut Vec<String>) -> &'a [Message<'a>] {
    let starts: Vec<_> = (0..messages.len()).filter(|&index| is_start(&messages[index])).collect();
    let is_older = |one: usize, other: usize| {
        let moments = messages[starts[one]].moment().zip(messages[starts[other]].moment());
        moments.is_some_and(|(one, other)| one.is_before(&other))
    };
    let latest =
        (0..starts.len()).reduce(|latest, next| if is_older(next, latest) { latest } else { next });
    let Some(latest) = latest else { return messages };
    if starts.len() > 1 {
        remarks.push(format!("{} client starts, of which the latest counts", starts.len()));
    }
    let start = starts[latest];
    let Some(&next_start) = starts.get(latest + 1) else {
        return &messages[prelude_start(messages, start)..];
    };
    // The older log may begin in the middle of a run, and so before its first start.
    let began = messages[start].moment();
    let is_from_before = |index: &usize| {
        messages[*index].moment().zip(began).is_some_and(|(own, began)| own.is_before(&began))
    };
    let end = (start..next_start).find(is_from_before).unwrap_or(next_start);
    &messages[prelude_start(messages, start)..end]
}

/// A client tests for Rosetta, and reads its configuration, before it announces itself.
fn prelude_start(messages: &[Message], start: usize) -> usize {
    let is_prelude = |message: &&Message| {
        matches!(
            message.topic,
            Topic::NoRosetta
                | Topic::UnknownTag(_)
                | Topic::Malformed(_)
                | Topic::ExclusionUnreadable
                | Topic::Other
        )
    };
    start - messages[..start].iter().rev().take(12).take_while(is_prelude).count()
}
