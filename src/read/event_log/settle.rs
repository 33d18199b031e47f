//! What a log tells by the lines that it lacks, and by the GPUs that it names in passing.

use super::message::Message;
use super::project_line::ProjectLine;
use super::topics::Topic;
use super::wsl;
use crate::host::{Coproc, Fact, Fill, Group, Host, HostEvent, Machine, Os, Processor, Version};
use crate::source::Span;

/// Whether the log runs from one message to a later one with nothing marked as left out.
pub fn is_unbroken(run: &[Message], from: Topic, to: std::ops::RangeInclusive<Topic>) -> bool {
    let topics = run.iter().map(|message| message.topic).skip_while(|&topic| topic != from);
    let mut topics = topics.take_while(|&topic| topic != Topic::Gap);
    // Without a line that follows, whoever pasted the log may have picked lines out.
    topics.any(|topic| to.contains(&topic))
}

/// With the whole start of a log in view, what has no line does not exist.
pub fn devices(host: &mut Host) {
    let is_silent = host.gpus.is_empty() && !host.saw(&HostEvent::NoUsableGpus);
    // An Apple GPU with Metal and no OpenCL has no line.
    let may_hide_apple = is_silent
        && (host.os() == Some(Os::Macos) || host.saw(&HostEvent::OpenClSwitchedOff))
        && host.machine.client.value().is_none_or(|client| client >= Version::APPLE_GROUP);
    // Any other client lists a GPU or says that it has none, so those lines were taken out.
    if is_silent && !may_hide_apple {
        return;
    }
    host.listed = Group::ALL
        .into_iter()
        .filter(|&group| group != Group::AppleGpu || !may_hide_apple)
        .collect();
    interfaces(host);
}

/// VirtualBox, Docker and WSL, which a client logs behind the local time.
pub fn containers(run: &[Message], machine: &mut Machine) {
    if is_unbroken(run, Topic::LocalTime, Topic::Started..=Topic::Started) {
        machine.virtualbox.fill_from(&Fact::inferred(String::new()));
        machine.docker.fill_from(&Fact::inferred(String::new()));
        machine.docker_switched_off.fill_from(&Fact::inferred(false));
    }
    machine.wsl.fill_from(&Fact::maybe(wsl::distros(run)));
    // No client sends this flag.
    machine.wsl_switched_off = Fact::inferred(false);
}

/// An interface that has no line for a card does not have the card.
pub fn interfaces(host: &mut Host) {
    // Client 6 gives OpenCL no line of its own.
    let lists_opencl = host.machine.client.value().is_none_or(|client| client >= Version(7, 0, 0));
    for card in host.gpus.iter_mut().map(|gpu| &mut gpu.card) {
        let opencl = lists_opencl.then_some(&mut card.has_opencl);
        for interface in [&mut card.cuda.present, &mut card.cal.present].into_iter().chain(opencl) {
            interface.fill_from(&Fact::inferred(false));
        }
    }
}

/// An excerpt may lack the device lines, and an Apple GPU with only Metal has none.
pub fn add_requested_gpus(run: &[Message], host: &mut Host) {
    for message in run {
        let Some(ProjectLine::Requesting { processors, apple_model }) = &message.line else {
            continue;
        };
        let at = || message.at();
        for processor in processors.iter().flatten() {
            match (*processor, apple_model) {
                (Processor::Gpu(Group::Other), Some(model)) if host.gpus.is_empty() => {
                    add(Group::Other, model, at, host)
                }
                (Processor::Gpu(group), _) if group != Group::Other => add(group, "", at, host),
                _ => {}
            }
        }
    }
}

fn add(group: Group, name: &str, at: impl Fn() -> Span, host: &mut Host) {
    if host.gpus.iter().map(|gpu| &gpu.card).chain(&host.coprocs).any(|card| card.group == group) {
        return;
    }
    let mut coproc = Coproc { at: Some(at()), ..Coproc::new(group, name) };
    if group == Group::AppleGpu && host.listed.contains(&Group::Other) {
        coproc.count = Fact::inferred(1);
        coproc.has_opencl = Fact::seen(false, at());
        coproc.metal.present = Fact::inferred(true);
    }
    host.coprocs.push(coproc);
}
