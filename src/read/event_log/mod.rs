//! The client's event log in any of its shapes, `boinccmd --get_host_info`, and task output.

mod devices;
mod exchange;
mod messages;
mod records;
mod statements;

pub use exchange::server_message;
use messages::{Message, Topic};

use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{Fact, Fill, Group, Host, HostEvent, Os, Version, leading_integer};
use crate::source::{Span, Text, offset_in};

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let mut remarks = Vec::new();
    let mut messages = messages::recognise(text.as_str(), &mut remarks);
    let host_info = take_host_info(&mut messages);
    let documents = [log(text, messages, remarks)?, read_host_info(text, &host_info)?];
    Ok(documents.into_iter().flatten().collect())
}

fn is_device(topic: Topic) -> bool {
    matches!(topic, Topic::Cuda | Topic::Cal | Topic::OpenCl)
}

fn log(
    text: &Text,
    mut messages: Vec<Message>,
    mut remarks: Vec<String>,
) -> Result<Option<Document>> {
    let is_reversed = messages::is_newest_first(&messages);
    if is_reversed {
        messages.reverse();
        remarks.push("newest line first".to_owned());
    }
    let run = latest_run(&messages, &mut remarks);
    let (mut host, mut opencl_cpus, mut understood) =
        (Host::default(), Vec::new(), Vec::<(Topic, Span, bool)>::new());
    for message in run.iter().filter(|message| message.topic < Topic::Boundary) {
        let at = text.span_of(message.text);
        let is_last =
            offset_in(text.as_str(), message.text) + message.text.len() == text.as_str().len();
        let is_understood = match message.topic {
            topic if is_device(topic) => devices::add(&mut host.gpus, message, at)?,
            Topic::OpenClCpu if opencl_cpus.len() < 64 => {
                devices::opencl_cpu(message, at).map(|cpu| opencl_cpus.push(cpu)).is_some()
            }
            Topic::Requesting | Topic::NotRequesting | Topic::Completed | Topic::WrongPlatform => {
                true
            }
            _ => statements::read(message, at, is_last, &mut host),
        };
        understood.push((message.topic, at, is_understood));
    }
    let known = understood.iter().filter(|(.., is_understood)| *is_understood);
    let Some(first) = known.clone().map(|&(_, at, _)| at).min_by_key(|at| at.start) else {
        return Ok(None);
    };
    let last = known.clone().map(|&(_, at, _)| at).max_by_key(|at| at.end).unwrap_or(first);
    let is_task_output =
        known.clone().all(|(topic, ..)| (Topic::LookupFailed..=Topic::AppRefusal).contains(topic));
    remarks.push(format!("{} of {} lines bear on scheduling", known.count(), messages.len()));

    let is_broken =
        |&&(topic, _, is_understood): &&(Topic, Span, bool)| is_device(topic) && !is_understood;
    let broken = understood
        .iter()
        .find(is_broken)
        .map(|&(_, at, _)| at)
        .filter(|_| !host.machine.client.is_unknown());
    let unfinished = host
        .gpus
        .iter()
        .find(|gpu| gpu.card.memory().is_none() && gpu.card.opencl.global_memory.is_unknown());
    let cut_at = unfinished.and_then(|gpu| gpu.card.at).or(broken);
    if host.saw(&HostEvent::NoUsableGpus)
        || broken.is_none() && is_unbroken(run, Topic::Start, Topic::HostName..=Topic::Completed)
    {
        settle_devices(&mut host);
        host.machine.opencl_cpus =
            Fact::maybe(Some(opencl_cpus).filter(|_| !host.machine.client.is_unknown()));
    }
    if is_unbroken(run, Topic::LocalTime, Topic::Started..=Topic::Started) {
        host.machine.virtualbox.fill_from(&Fact::inferred(String::new()));
        host.machine.docker.fill_from(&Fact::inferred(String::new()));
        host.machine.docker_switched_off.fill_from(&Fact::inferred(false));
    }
    // No client sends this flag.
    host.machine.wsl_switched_off = Fact::inferred(false);
    exchange::read(text, run, &mut host);
    host.gpus.sort_by_key(|gpu| gpu.card.at.map(|at| at.start));
    let kind = if is_task_output { Kind::TaskOutput } else { Kind::EventLog };
    Ok(Some(Document { kind, at: first.to(last), host, cut_at, remarks }))
}

fn latest_run<'a>(messages: &'a [Message<'a>], remarks: &mut Vec<String>) -> &'a [Message<'a>] {
    let is_start = |message: &Message| {
        message.topic == Topic::Start && leading_integer(message.rest).is_some()
    };
    let starts = messages.iter().filter(|message| is_start(message)).count();
    let Some(start) = messages.iter().rposition(is_start) else { return messages };
    if starts > 1 {
        remarks.push(format!("{starts} client starts, of which the last counts"));
    }
    // A client tests for Rosetta, and reads its configuration, before it announces itself.
    let is_prelude = |message: &&Message| {
        matches!(message.topic, Topic::NoRosetta | Topic::IgnoreAppleUnknown | Topic::Other)
    };
    let prelude = messages[..start].iter().rev().take(4).take_while(is_prelude).count();
    // A task's output is no part of any run, and may be pasted above the log.
    let has_task_output = messages[..start]
        .iter()
        .any(|m| (Topic::LookupFailed..=Topic::AppRefusal).contains(&m.topic));
    if starts == 1 && has_task_output { messages } else { &messages[start - prelude..] }
}

/// Whether the log runs from one message to a later one with nothing marked as left out.
fn is_unbroken(run: &[Message], from: Topic, to: std::ops::RangeInclusive<Topic>) -> bool {
    let topics = run.iter().map(|message| message.topic).skip_while(|&topic| topic != from);
    let mut topics = topics.take_while(|&topic| topic != Topic::Gap);
    // Without the line that follows the devices, the reader may have picked lines out.
    topics.any(|topic| to.contains(&topic) && topic <= Topic::Started)
}

/// With the whole start of a log in view, what has no line does not exist.
fn settle_devices(host: &mut Host) {
    // An Apple GPU with Metal and no OpenCL has no line.
    let may_hide_apple = host.gpus.is_empty()
        && !host.saw(&HostEvent::NoUsableGpus)
        && (host.os() == Some(Os::Macos) || host.saw(&HostEvent::OpenClSwitchedOff))
        && host.machine.client.value().is_none_or(|client| client >= Version::APPLE_GROUP);
    host.listed = Group::ALL
        .into_iter()
        .filter(|&group| group != Group::AppleGpu || !may_hide_apple)
        .collect();
    settle_interfaces(host);
}

fn settle_interfaces(host: &mut Host) {
    for card in host.gpus.iter_mut().map(|gpu| &mut gpu.card) {
        for interface in [&mut card.has_opencl, &mut card.cuda.present, &mut card.cal.present] {
            interface.fill_from(&Fact::inferred(false));
        }
    }
}

/// Host info has device lines too, but numbers each vendor's best device 0.
fn take_host_info<'a>(messages: &mut Vec<Message<'a>>) -> Vec<Message<'a>> {
    let Some(start) = messages.iter().position(|message| message.text.starts_with("#CPUS")) else {
        return Vec::new();
    };
    let belongs = |message: &&Message| {
        message.second_of_day.is_none()
            && (is_device(message.topic)
                || matches!(message.topic, Topic::HostInfo | Topic::Other | Topic::OpenClCpu))
    };
    let length = messages[start..].iter().take_while(belongs).count();
    messages.drain(start..start + length).collect()
}

fn read_host_info(text: &Text, messages: &[Message]) -> Result<Option<Document>> {
    let mut known = messages.iter().filter(|message| message.topic != Topic::Other);
    let Some(first) = known.next().map(|message| text.span_of(message.text)) else {
        return Ok(None);
    };
    let last = known.next_back().map_or(first, |message| text.span_of(message.text));
    let mut document = Document::new(Kind::HostInfo, first.to(last));
    document.remarks.push("lists only the best GPU of each named group".to_owned());
    let host = &mut document.host;
    for message in messages {
        let at = text.span_of(message.text);
        let count = leading_integer(message.rest).filter(|_| message.text.starts_with("Count"));
        if let (Some((count, _)), Some(best)) = (count, host.gpus.last().cloned()) {
            Limit::DEVICES
                .check(host.gpus.len().saturating_add(count.clamp(0, 1 << 20) as usize))?;
            host.gpus.extend((1..count).map(|number| crate::host::Gpu { number, ..best.clone() }));
        } else if is_device(message.topic) {
            devices::add(&mut host.gpus, message, at)?;
        } else if message.topic == Topic::HostInfo {
            statements::host_info(message, at, &mut host.machine);
        } else if message.text == "Apple GPU" {
            host.coprocs.push(crate::host::Coproc {
                at: Some(at),
                ..crate::host::Coproc::new(Group::AppleGpu, "")
            });
        }
    }
    if messages.iter().any(|message| message.text.starts_with("disk free")) {
        host.listed = Group::NAMED.to_vec();
        settle_interfaces(host);
    }
    Ok(Some(document))
}
