//! A scheduler's reply.

use super::client_files::record_needed_types;
use super::project_parts::{Task, Workunits, name, versions};
use super::xml::{Element, unescape};
use super::{Document, Kind, server_message};
use crate::error::Result;
use crate::host::{
    Answer, Attachment, Detail, Exchange, HoldReason, Processor, ServerMessage, site,
};

pub fn read(reply: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::Reply, reply);
    record_needed_types(reply, &mut document.host);
    document.attachments.push(attachment(reply));
    Ok(document)
}

fn attachment(reply: Element) -> Attachment {
    let mut attachment = Attachment {
        name: name(reply.child("project_name")),
        url: reply.child("master_url").and_then(Element::value).and_then(site),
        exchanges: vec![exchange(reply)],
        ..Attachment::default()
    };
    for flag in reply.all("no_rsc_apps") {
        if let Some(name) = flag.value() {
            attachment.hold(Some(Processor::of_type(name)), HoldReason::NoApps, Some(flag.span()));
        }
    }
    attachment
}

fn exchange(reply: Element) -> Exchange {
    let versions = versions(reply.all("app_version"));
    let tasks: Vec<_> = reply.all("result").map(Task::read).collect();
    let count = (reply.is_whole() || !tasks.is_empty()).then_some(tasks.len() as i64);
    let mut exchange = Exchange {
        answer: Answer::Replied { tasks: count },
        at: Some(reply.opening()),
        ..Exchange::default()
    };
    for message in reply.all("message") {
        let Some(text) = message.value() else { continue };
        let message_kind = server_message::recognise(&unescape(text));
        exchange.note(
            Detail::ServerSaid(message_kind.unwrap_or(ServerMessage::Unrecognised)),
            Some(message.span()),
        );
    }
    let workunits = Workunits::new(reply.all("workunit"));
    let mut has_gpu_version = versions.iter().any(|version| version.gpu_type.is_some());
    for task in &tasks {
        let Some(version) = task.version(&workunits, &versions) else { continue };
        has_gpu_version |= version.gpu_type.is_some();
        exchange.note(Detail::TasksFor(version.processor()), Some(task.at));
        if version.is_gpu_class_on_cpu() {
            let class = version.class_name();
            exchange.note(Detail::ReservesNoGpu { class, gpu_type: String::new() }, Some(task.at));
        }
    }
    if reply.is_whole() && !versions.is_empty() && !has_gpu_version {
        exchange.note(Detail::NothingFor(Processor::AnyGpu), Some(reply.opening()));
    }
    exchange
}
