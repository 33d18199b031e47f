//! Adds a project's own files in a data directory to what the log and the state say of it.

use crate::dispatch::refusing_switches;
use crate::host::{
    Answer, Attachment, Exchange, HoldReason, Host, Processor, ProjectEvent, record,
};
use crate::plan::Resource;
use crate::read::{Kind, ProjectDocument};

pub fn add(project: &mut Attachment, all: &[ProjectDocument], host: &Host) {
    let own: Vec<_> = all.iter().filter(|file| file.belongs_to(project)).collect();
    let account_in =
        |kind| own.iter().find(|file| file.document.kind == kind)?.document.attachments.first();
    let exchange_in = |kind| account_in(kind)?.exchanges.first();
    if let Some(reply) = exchange_in(Kind::Reply) {
        let asked = exchange_in(Kind::Request).and_then(|request| request.asked.clone());
        add_last_exchange(project, Exchange { asked, ..reply.clone() });
    }
    for file in own {
        add_reported_failures(project, file);
        add_own_versions(project, file, host);
        add_switches(project, file, host);
    }
}

/// A failed request leaves the reply before it in place, and the log shows which is the later.
fn add_last_exchange(project: &mut Attachment, mut saved: Exchange) {
    if saved.is_answered() && saved.tasks() == Some(0) && saved.asked.as_deref() == Some(&[]) {
        saved.answer = Answer::Replied { tasks: None };
    }
    let is_failing = project
        .holds
        .iter()
        .any(|hold| matches!(hold.what.reason, HoldReason::RequestsFailing { .. }));
    let is_stale = is_failing
        && saved.is_answered()
        && !saved.messages().any(|(said, _)| said.turns_host_away());
    match project.exchanges.last_mut() {
        Some(last) if last.answer == saved.answer => last.absorb(&saved),
        None if !is_stale => project.push(saved),
        _ => {}
    }
}

/// A task that has finished well since is in the state file.
fn add_reported_failures(project: &mut Attachment, file: &ProjectDocument) {
    for failure in &file.document.failures {
        let is_cured = project
            .queue
            .iter()
            .flat_map(|queue| &queue.what.succeeded)
            .any(|&own| Some(own) == failure.what.processor);
        if !is_cured && project.setbacks().next().is_none() {
            record(&mut project.events, ProjectEvent::Setback(failure.what), failure.at);
        }
    }
}

/// `app_info.xml` decides which GPUs the project can use.
fn add_own_versions(project: &mut Attachment, file: &ProjectDocument, host: &Host) {
    let Some(types) = &file.own_gpu_types else { return };
    project.is_anonymous = true;
    for gpu in host.coprocs.iter().filter(|gpu| !types.iter().any(|name| gpu.is_of_type(name))) {
        project.hold(Some(Processor::Gpu(gpu.group)), HoldReason::NoApps, Some(file.document.at));
    }
}

/// The state file holds these switches too, but only for a GPU that the client uses.
fn add_switches(project: &mut Attachment, file: &ProjectDocument, host: &Host) {
    let Some(preferences) = &file.preferences else { return };
    for group in host.gpus.iter().map(|gpu| gpu.card.group) {
        let is_refused = preferences.refusal(refusing_switches(Resource::of(group))).is_some();
        if is_refused && host.coproc(group).is_none() {
            project.hold(
                Some(Processor::Gpu(group)),
                HoldReason::Preferences,
                Some(file.document.at),
            );
        }
    }
}
