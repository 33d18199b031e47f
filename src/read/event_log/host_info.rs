//! The output of `boinccmd --get_host_info`.

use super::message::Message;
use super::topics::Topic;
use super::{devices, settle};
use crate::error::{Limit, Result};
use crate::host::{Coproc, Fact, Gpu, Group, Machine, Rough, leading_integer};
use crate::read::{Document, Kind};
use crate::source::{Span, prefix, unwrapped};

/// Host info has device lines too, but numbers each vendor's best device 0.
pub fn take<'a>(messages: &mut Vec<Message<'a>>) -> Vec<Message<'a>> {
    let is_first =
        |message: &Message| message.topic == Topic::HostInfo && message.text.starts_with("#CPUS");
    let Some(start) = messages.iter().position(is_first) else {
        return Vec::new();
    };
    let belongs = |message: &&Message| {
        message.second_of_day.is_none()
            && (message.topic.is_device()
                || matches!(message.topic, Topic::HostInfo | Topic::Other | Topic::OpenClCpu))
    };
    let length = messages[start..].iter().take_while(belongs).count();
    messages.drain(start..start + length).collect()
}

pub fn read(messages: &[Message]) -> Result<Option<Document>> {
    let mut known = messages.iter().filter(|message| message.topic != Topic::Other);
    let Some(first) = known.next().map(|message| message.at()) else {
        return Ok(None);
    };
    let last = known.next_back().map_or(first, |message| message.at());
    let mut document = Document::new(Kind::HostInfo, first.to(last));
    document.remarks.push("lists only the best GPU of each named group".to_owned());
    let host = &mut document.host;
    for message in messages {
        let at = message.at();
        let count = leading_integer(message.rest()).filter(|_| message.text.starts_with("Count"));
        if let (Some((count, _)), Some(best)) = (count, host.gpus.last().cloned()) {
            Limit::DEVICES
                .check(host.gpus.len().saturating_add(count.clamp(0, 1 << 20) as usize))?;
            host.gpus.extend((1..count).map(|number| Gpu { number, ..best.clone() }));
        } else if message.topic.is_device() {
            devices::add(&mut host.gpus, message, at)?;
        } else if message.topic == Topic::HostInfo {
            labelled_line(message, at, &mut host.machine);
        } else if message.text == "Apple GPU" {
            host.coprocs.push(Coproc { at: Some(at), ..Coproc::new(Group::AppleGpu, "") });
        }
    }
    if messages.iter().any(|message| message.text.starts_with("disk free")) {
        host.listed = Group::NAMED.to_vec();
        settle::interfaces(host);
    }
    Ok(Some(document))
}

fn labelled_line(message: &Message, at: Span, machine: &mut Machine) {
    let text = || Fact::seen(prefix(&unwrapped(message.rest()), 255).to_owned(), at);
    let number = message.rest().split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
    let number = number.filter(|number| number.is_finite());
    match unwrapped(message.text.split(':').next().unwrap_or_default()).as_str() {
        "#CPUS" => machine.cpus = Fact::seen(number.map(|count| count as i64), at),
        "CPU vendor" => machine.cpu_vendor = text(),
        "CPU model" => machine.cpu_model = text(),
        "CPU FP OPS" => machine.cpu_flops = Fact::seen(number, at),
        "OS name" => machine.os_name = text(),
        "OS version" => machine.os_version = text(),
        "mem size" => machine.memory = Fact::seen(number.map(Rough::exact), at),
        _ => {}
    }
}
