//! Merges what several documents say about one host, and notes where they disagree.

use super::merge_gpus::merge_gpus;
use super::notes::{Account, Disagreement, Notes};
use crate::host::{Fact, Fill, Host};
use crate::read::{Document, Kind};
use crate::source::Span;

/// The host, if any document describes one. The documents are in order of authority.
pub fn merge(documents: &[Document], secret: Option<Span>) -> (Option<Host>, Notes) {
    let cuts = documents
        .iter()
        .filter_map(|document| Some((document.kind, Some(document.cut_at?))))
        .collect();
    let mut notes = Notes { secret, cuts, ..Notes::default() };
    let about_host: Vec<_> =
        documents.iter().filter(|document| document.kind < Kind::Spec).collect();
    if about_host.is_empty() {
        return (None, notes);
    }

    let mut host = Host::default();
    for document in &about_host {
        absorb(&mut host, &document.host);
    }
    take_anonymous_platform(&mut host, &about_host);
    notes.disagreements.extend(disagreement("the client version", &about_host, client_version));
    notes
        .disagreements
        .extend(disagreement("the CPU", &about_host, |host| host.machine.cpu_name()));
    merge_gpus(&about_host, &mut host, &mut notes.disagreements);
    (Some(host), notes)
}

/// Takes what is not known yet, apart from the client's GPUs.
fn absorb(host: &mut Host, other: &Host) {
    host.machine.fill_from(&other.machine);
    host.work.fill_from(&other.work);
    host.room.fill_from(&other.room);
    if host.task.is_none() {
        host.task.clone_from(&other.task);
    }
    for event in &other.events {
        host.record(event.what.clone(), event.at);
    }
    host.history.absorb(&other.history);
    match (&mut host.inventory, &other.inventory) {
        // A file from system_profiler stands in for the one that a probe ran.
        (Some(own), Some(other)) if other.displays.is_some() => {
            own.displays.clone_from(&other.displays)
        }
        (own @ None, other) => own.clone_from(other),
        _ => {}
    }
}

/// An `app_info.xml` makes the host anonymous, unless a request tells its platform at this project.
fn take_anonymous_platform(host: &mut Host, documents: &[&Document]) {
    let has_request = documents.iter().any(|document| document.kind <= Kind::RequestFragment);
    if !has_request
        && let Some(app_info) = documents.iter().find(|document| document.kind == Kind::AppInfo)
    {
        // The old platform may be all that tells the OS.
        host.machine.os = Fact::maybe(host.os());
        host.machine.platform = app_info.host.machine.platform.clone();
    }
}

/// The first account of a fact, and the first that differs from it.
fn disagreement(
    about: &'static str,
    documents: &[&Document],
    fact_of: fn(&Host) -> Fact<String>,
) -> Option<Disagreement> {
    let mut accounts = documents.iter().filter_map(|document| {
        let fact = fact_of(&document.host);
        Some(Account { kind: document.kind, value: fact.get()?.clone(), at: fact.span() })
    });
    let first = accounts.next()?;
    let second = accounts.find(|other| other.value != first.value)?;
    Some(Disagreement { about, accounts: [first, second] })
}

fn client_version(host: &Host) -> Fact<String> {
    host.machine.client.map(ToString::to_string)
}
