//! Picks the documents that count, where the input has several of a kind.

use super::Settings;
use crate::error::{Error, Result};
use crate::host::{Attachment, HostEvent};
use crate::read::{Document, Kind, Reading};

/// Which of the input's requests is analysed. Each is counted from 0.
#[derive(Clone, Copy, Default)]
pub struct RequestChoice {
    /// Among those that the user can choose from.
    pub number: usize,
    /// Among those of a scheduler log. `None` if none of them is from this host.
    pub logged: Option<usize>,
}

pub fn request(reading: &Reading, settings: &Settings) -> Result<RequestChoice> {
    let logged = &reading.logged_requests;
    let files = reading.documents.iter().filter(|document| document.kind == Kind::Request).count();
    let count = if logged.len() > 1 || files == 0 { logged.len() } else { files };
    let last_from = |host_id| logged.iter().rposition(|request| request.host_id == Some(host_id));
    let last = count.saturating_sub(1);

    let has_row = reading.documents.iter().any(|document| document.kind == Kind::HostRow);
    let asked_for = match settings.host_id {
        Some(_) if has_row && logged.is_empty() => settings.request,
        Some(host_id) => Some(last_from(host_id).ok_or_else(|| {
            Error::bad_option("no request in a scheduler log is from the host that was asked for")
        })?),
        None => settings.request,
    };
    if let Some(number) = asked_for {
        if number >= count.max(1) {
            let wanted = number + 1;
            return Err(Error::bad_option(format!(
                "request {wanted} was asked for, but the input has {count}"
            )));
        }
        return Ok(RequestChoice {
            number,
            logged: logged.len().checked_sub(1).map(|last| number.min(last)),
        });
    }
    // A host that is new to the project sends id 0.
    let own_id = reading.host_id.filter(|&host_id| host_id > 0);
    let own = match own_id {
        Some(host_id) => {
            last_from(host_id).or(logged.iter().rposition(|request| request.host_id.is_none()))
        }
        None => logged.len().checked_sub(1),
    };
    Ok(RequestChoice { number: own.filter(|_| logged.len() > 1).unwrap_or(last), logged: own })
}

/// In order of authority. Of two documents of one kind, the later comes first.
pub fn documents(reading: &Reading, choice: RequestChoice) -> Vec<Document> {
    let of_kind = |kind| reading.documents.iter().filter(move |document| document.kind == kind);
    let request = if reading.logged_requests.len() > 1 {
        of_kind(Kind::Request).next_back()
    } else {
        of_kind(Kind::Request).nth(choice.number)
    };
    let is_single = |document: &&Document| !matches!(document.kind, Kind::Request | Kind::EventLog);
    let others = reading.documents.iter().rev().filter(is_single);
    let mut documents: Vec<_> = request.into_iter().chain(others).cloned().collect();
    documents.extend(logs_of_latest_run(of_kind(Kind::EventLog)));
    documents.extend(choice.logged.map(|index| reading.logged_requests[index].document()));
    documents.sort_by_key(|document| document.kind);
    documents
}

/// Newest first, back to the one that holds the client's start. Dates decide where they can be read.
fn logs_of_latest_run<'a>(given: impl Iterator<Item = &'a Document>) -> Vec<Document> {
    let mut by_age = Vec::<&Document>::new();
    for log in given {
        let is_newer = |other: &&&Document| {
            log.begins.zip(other.begins).is_some_and(|(own, other)| own.is_before(&other))
        };
        by_age.insert(by_age.iter().take_while(is_newer).count(), log);
    }
    let mut logs = Vec::<Document>::new();
    for log in by_age {
        logs.push(without_outdated(log, &logs));
        if !log.host.machine.client.is_unknown() {
            break;
        }
    }
    logs
}

/// A log that a newer one continues still tells what the client found and read at its start.
fn without_outdated(log: &Document, newer: &[Document]) -> Document {
    let mut log = log.clone();
    if !newer.is_empty() {
        log.host.events.retain(|event| !matches!(event.what, HostEvent::Paused(_)));
    }
    for attachment in &mut log.attachments {
        let mut continued = newer.iter().flat_map(|newer| &newer.attachments);
        if continued.any(|later| later.is_same_project(attachment) && !later.exchanges.is_empty()) {
            *attachment =
                Attachment { holds: Vec::new(), exchanges: Vec::new(), ..attachment.clone() };
        }
    }
    log
}
