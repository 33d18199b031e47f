//! Reads the client's latest run out of a log. Earlier runs add to the history.

use std::ops::Range;

use super::message::{self, Clock, Message};
use super::project_line::ProjectLine;
use super::recognise::Messages;
use super::topics::Topic;
use super::{devices, host_info, projects, settle, statements, wsl};
use crate::error::{Error, Limit, Result};
use crate::host::{Episode, Fact, History, Host, HostEvent, OpenClCpu, Trouble, leading_integer};
use crate::read::{Computer, Document, Kind};
use crate::source::{Sorting, Span, Text};

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let (Messages { kept, dropped, remarks, .. }, host_info) = in_order(text);
    refuse_two_computers(&kept)?;
    let documents = [log(&kept, dropped, remarks)?, host_info::read(&host_info)?];
    Ok(documents.into_iter().flatten().collect())
}

/// The log's messages, oldest first, and those of `boinccmd --get_host_info`.
pub(super) fn in_order<'a>(text: &'a Text<'a>) -> (Messages<'a>, Vec<Message<'a>>) {
    let mut messages = Messages::of(text);
    let host_info = host_info::take(&mut messages.kept);
    if message::is_newest_first(&messages.kept) {
        messages.kept.reverse();
        messages.remarks.push("newest line first".to_owned());
    }
    wsl::mark_entries(&mut messages.kept);
    (messages, host_info)
}

fn refuse_two_computers(messages: &[Message]) -> Result<()> {
    let runs = messages.chunk_by(|_, next| !is_start(next));
    let computers: Vec<_> =
        runs.map(computer).filter(|computer| !computer.ids.is_empty()).collect();
    if computers.windows(2).any(|two| two[0].is_other_than(&two[1])) {
        return Err(Error::bad_option("this holds the logs of two computers. Give one at a time"));
    }
    Ok(())
}

/// What the lines of a run have given so far.
#[derive(Default)]
struct Progress<'run> {
    /// The first and the last message that were understood.
    ends: Option<[&'run Message<'run>; 2]>,
    host: Host,
    opencl_cpus: Vec<OpenClCpu>,
    understood: usize,
    /// The first device line that could not be read.
    broken_device: Option<Span>,
    /// The first device line that stops inside its brackets.
    short_device: Option<Span>,
}

impl<'run> Progress<'run> {
    fn of(run: &'run [Message], clock: Clock) -> Result<Self> {
        let mut progress = Self::default();
        for message in run.iter().filter(|message| message.topic < Topic::Boundary) {
            progress.add(message, clock)?;
        }
        // With devices listed, "no usable GPUs" is only the effect of a setting.
        if !progress.host.gpus.is_empty() {
            let no_gpus = Trouble::Host(HostEvent::NoUsableGpus);
            progress.host.history.episodes.retain(|episode| episode.trouble != no_gpus);
        }
        Ok(progress)
    }

    fn add(&mut self, message: &'run Message, clock: Clock) -> Result<()> {
        let is_understood = match &message.line {
            Some(line) => {
                self.host.events.retain(|event| !statements::ends_at(&event.what, line));
                true
            }
            None => self.add_statement(message, clock)?,
        };
        if is_understood {
            self.understood += 1;
            self.ends.get_or_insert([message; 2])[1] = message;
        }
        Ok(())
    }

    fn add_statement(&mut self, message: &Message, clock: Clock) -> Result<bool> {
        const MOST_OPENCL_CPUS: usize = 64;
        let at = message.at();
        Ok(match message.topic {
            Topic::WslList | Topic::WslEntry => true,
            topic if topic.is_device() => {
                let is_understood = devices::add(&mut self.host.gpus, message, at)?;
                self.short_device =
                    self.short_device.or(devices::lacks_its_end(message).then_some(at));
                self.broken_device = self.broken_device.or((!is_understood).then_some(at));
                is_understood
            }
            Topic::OpenClCpu if self.opencl_cpus.len() < MOST_OPENCL_CPUS => {
                let cpu = devices::opencl_cpu(message, at);
                let is_understood = cpu.is_some();
                self.opencl_cpus.extend(cpu);
                is_understood
            }
            _ => {
                let is_understood = statements::read(message, at, &mut self.host);
                let Host { events, history, .. } = &mut self.host;
                if let Some(event) = events.iter().find(|event| event.at == Some(at))
                    && event.what.is_trouble()
                {
                    history.note(Trouble::Host(event.what.clone()), None, clock.sighting(message));
                }
                let is_over = |own: &Episode| matches!(&own.trouble, Trouble::Host(what) if events.iter().all(|event| event.what != *what));
                history.end(is_over, || clock.sighting(message));
                is_understood
            }
        })
    }

    fn span(&self) -> Option<Span> {
        self.ends.map(|[first, last]| first.at().with(last.at()))
    }

    fn has_start(&self) -> bool {
        !self.host.machine.client.is_unknown()
    }

    /// The first device line that is not whole. Without a start, one that is unreadable may be prose.
    fn cut_at(&self) -> Option<Span> {
        let mut cards = self.host.gpus.iter().map(|gpu| &gpu.card);
        let unfinished =
            cards.find(|card| card.memory().is_none() && card.opencl.global_memory.is_unknown());
        let broken = self.broken_device.filter(|_| self.has_start());
        unfinished.and_then(|card| card.at).or(broken).or(self.short_device)
    }

    fn lists_all_devices(&self, run: &[Message]) -> bool {
        let has_broken_line = self.broken_device.is_some() && self.has_start();
        let is_in_view = self.host.saw(&HostEvent::NoUsableGpus)
            || !has_broken_line
                && settle::is_unbroken(run, Topic::Start, Topic::HostName..=Topic::Started);
        is_in_view && !self.host.saw(&HostEvent::HandWrittenGpu)
    }

    /// Adds what follows from the run as a whole.
    fn into_host(self, run: &[Message]) -> Host {
        let has_start = self.has_start();
        let lists_all_devices = self.lists_all_devices(run);
        let mut host = self.host;
        if lists_all_devices {
            settle::devices(&mut host);
            host.machine.opencl_cpus = Fact::maybe(has_start.then_some(self.opencl_cpus));
        }
        settle::containers(run, &mut host.machine);
        settle::add_requested_gpus(run, &mut host);
        host.gpus.order_by_key(|gpu| gpu.card.at.map(|at| at.start));
        host
    }
}

pub(super) fn log(
    messages: &[Message],
    dropped: usize,
    mut remarks: Vec<String>,
) -> Result<Option<Document>> {
    let clock = Clock::of(messages);
    let latest = latest_run(messages, &mut remarks);
    let (earlier, run) = (&messages[..latest.start], &messages[latest.clone()]);
    let mut progress = Progress::of(run, clock)?;
    let Some(at) = progress.span() else { return Ok(None) };
    progress.host.history.absorb(&history_of(earlier, clock)?);
    remarks.push(format!(
        "{} of {} lines understood",
        progress.understood,
        messages.len() + dropped
    ));
    Ok(Some(Document {
        cut_at: progress.cut_at(),
        host: progress.into_host(run),
        attachments: projects::read(earlier, run, clock)?,
        last_answer: run.iter().rfind(is_answer).and_then(Message::moment),
        computer: computer(run),
        begins: messages.iter().find_map(Message::moment),
        remarks,
        ..Document::new(Kind::EventLog, at)
    }))
}

fn is_answer(message: &&Message) -> bool {
    matches!(message.line, Some(ProjectLine::Completed { .. } | ProjectLine::Failed(_)))
}

fn computer(run: &[Message]) -> Computer {
    let named = run.iter().find(|message| message.topic == Topic::HostName);
    let id = |message: &Message| {
        let Some(ProjectLine::Url(_)) = message.line else { return None };
        let (id, _) = leading_integer(message.text.split_once("Computer ID ")?.1)?;
        (id > 0).then_some(id)
    };
    Computer {
        name: named.and_then(|line| line.rest().split_whitespace().next()).map(str::to_lowercase),
        ids: run.iter().filter_map(id).take(Limit::PROJECTS.max).collect(),
    }
}

fn history_of(runs: &[Message], clock: Clock) -> Result<History> {
    let mut history = History::default();
    for run in runs.chunk_by(|_, next| !is_start(next)) {
        history.absorb(&Progress::of(run, clock)?.host.history);
    }
    Ok(history)
}

pub(super) fn is_start(message: &Message) -> bool {
    message.topic == Topic::Start && leading_integer(message.rest()).is_some()
}

/// The last run in the text, unless the dates show that an older log was pasted behind a newer.
fn latest_run(messages: &[Message], remarks: &mut Vec<String>) -> Range<usize> {
    let starts: Vec<_> = (0..messages.len()).filter(|&index| is_start(&messages[index])).collect();
    let is_older = |one: usize, other: usize| {
        let moments = messages[starts[one]].moment().zip(messages[starts[other]].moment());
        moments.is_some_and(|(one, other)| one.is_before(&other))
    };
    let latest =
        (0..starts.len()).reduce(|latest, next| if is_older(next, latest) { latest } else { next });
    let Some(latest) = latest else { return 0..messages.len() };
    if starts.len() > 1 {
        remarks.push(format!("{} client starts, of which the latest counts", starts.len()));
    }
    let start = starts[latest];
    let Some(&next_start) = starts.get(latest + 1) else {
        return prelude_start(messages, start)..messages.len();
    };
    // The older log may begin in the middle of a run, and so before its first start.
    let began = messages[start].moment();
    let is_from_before = |index: &usize| {
        messages[*index].moment().zip(began).is_some_and(|(own, began)| own.is_before(&began))
    };
    let end = (start..next_start).find(is_from_before).unwrap_or(next_start);
    prelude_start(messages, start)..end
}

/// A client tests for Rosetta, and reads its configuration, before it announces itself.
fn prelude_start(messages: &[Message], start: usize) -> usize {
    const MOST_LINES: usize = 12;
    let is_prelude = |message: &&Message| {
        matches!(
            message.topic,
            Topic::NoRosetta
                | Topic::NoConfigFile
                | Topic::UnknownTag(_)
                | Topic::Malformed(_)
                | Topic::ExclusionUnreadable
                | Topic::Other
        )
    };
    start - messages[..start].iter().rev().take(MOST_LINES).take_while(is_prelude).count()
}
