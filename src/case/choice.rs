//! Picks the documents that count, where the input has several of a kind.

use super::Settings;
use crate::error::{Error, Result};
use crate::read::{Document, Kind, LoggedRequest, Moment, Reading};
use crate::source::{Sorting, SourceId};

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

    let Some(number) = asked_for(reading, settings)? else {
        let own =
            own_logged_request(reading).filter(|&index| !is_outdated(&logged[index], reading));
        let number = match own {
            Some(index) if logged.len() > 1 => index,
            _ => count.saturating_sub(1),
        };
        return Ok(RequestChoice { number, logged: own });
    };
    if number >= count.max(1) {
        let wanted = number + 1;
        return Err(Error::bad_option(format!(
            "request {wanted} was asked for, but the input has {count}"
        )));
    }
    let last_logged = logged.len().checked_sub(1);
    Ok(RequestChoice { number, logged: last_logged.map(|last| number.min(last)) })
}

/// The request that the `host` or `request` setting picks.
fn asked_for(reading: &Reading, settings: &Settings) -> Result<Option<usize>> {
    let Some(host_id) = settings.host_id else { return Ok(settings.request) };
    let has_row = reading.documents.iter().any(|document| document.kind == Kind::HostRow);
    if has_row && reading.logged_requests.is_empty() {
        // The id has picked a row of the host table.
        return Ok(settings.request);
    }
    let last = last_logged_from(reading, Some(host_id)).ok_or_else(|| {
        Error::bad_option("no request in a scheduler log is from the host that was asked for")
    })?;
    Ok(Some(last))
}

/// The last request of a scheduler log that can be from the host of the other documents.
fn own_logged_request(reading: &Reading) -> Option<usize> {
    match reading.host_id {
        // A host that is new to the project sends id 0.
        Some(host_id) if host_id > 0 => {
            last_logged_from(reading, Some(host_id)).or(last_logged_from(reading, None))
        }
        _ if let Some(ids) = ids_in_event_log(reading) => {
            let is_own =
                |request: &LoggedRequest| request.host_id.is_some_and(|id| ids.contains(&id));
            reading.logged_requests.iter().rposition(is_own).or(last_logged_from(reading, None))
        }
        _ => reading.logged_requests.len().checked_sub(1),
    }
}

/// Whether an event log shows a later request. The server may be in another time zone, so within a
/// day a request with the same answer is taken for the same.
fn is_outdated(request: &LoggedRequest, reading: &Reading) -> bool {
    let Some(time) = request.time else { return false };
    let a_day_later = time.saturating_add(jiff::SignedDuration::from_hours(26));
    let own = request.document().attachments.remove(0).exchanges.remove(0);
    reading.documents.iter().any(|log| {
        let is_after =
            |time| log.last_answer.is_some_and(|last| Moment::certain(time).is_before(&last));
        let mut last_exchanges =
            log.attachments.iter().filter_map(|project| project.exchanges.last());
        let has_same_answer = last_exchanges.any(|last| last.answer == own.answer);
        is_after(if has_same_answer { a_day_later } else { time })
    })
}

/// Only if the log gives one for each of its projects.
fn ids_in_event_log(reading: &Reading) -> Option<&[i64]> {
    let has_all = |log: &&Document| log.computer.ids.len() >= log.attachments.len().max(1);
    reading.documents.iter().rfind(has_all).map(|log| &log.computer.ids[..])
}

/// A log, and a document that cannot be of its computer, by their place among the inputs.
pub fn of_two_computers(reading: &Reading) -> Option<[SourceId; 2]> {
    let is_log = |document: &Document| document.kind == Kind::EventLog;
    let log = reading.documents.iter().find(|one| is_log(one) && one.computer.name.is_some())?;
    // Whoever posts a file may have changed the name in it, so there the ids must differ too.
    let has_ids = |document: &Document| !document.computer.ids.is_empty();
    let other = reading.documents.iter().find(|other| {
        other.computer.is_other_than(&log.computer)
            && (is_log(other) || has_ids(log) && has_ids(other))
    })?;
    Some([log.at.source, other.at.source])
}

fn last_logged_from(reading: &Reading, host_id: Option<i64>) -> Option<usize> {
    reading.logged_requests.iter().rposition(|request| request.host_id == host_id)
}

/// In order of authority. Of two documents of one kind, the later comes first.
pub fn documents(reading: &Reading, choice: RequestChoice) -> Vec<Document> {
    let of_kind = |kind| reading.documents.iter().filter(move |document| document.kind == kind);
    let request = if reading.logged_requests.len() > 1 {
        of_kind(Kind::Request).next_back()
    } else {
        of_kind(Kind::Request).nth(choice.number)
    };
    let is_single = |document: &&Document| document.kind != Kind::Request;
    let others = reading.documents.iter().rev().filter(is_single);
    let mut documents: Vec<_> = request.into_iter().chain(others).cloned().collect();
    documents.extend(choice.logged.map(|index| reading.logged_requests[index].document()));
    documents.order_by_key(|document| document.kind);
    documents
}
