//! Deals a log's entries out to the request that each process is serving.

use std::collections::BTreeMap;

use super::entries::{Entry, entries, time_before};
use super::request::{LoggedRequest, starts_another};
use crate::error::Result;
use crate::read::paste::{Found, Paste};
use crate::source::{prefix, unwrapped};

const LONGEST_LINE: usize = 600;

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let mut requests = Vec::<LoggedRequest>::new();
    // The place in `requests` of each process's latest.
    let mut latest = BTreeMap::<i64, usize>::new();
    for Entry { process, words } in entries(text.as_str()) {
        let at = text.span_of(words);
        let line = unwrapped(prefix(words, LONGEST_LINE));
        let line = line.trim_start_matches("[CRITICAL]").trim_start();
        if starts_another(line, latest.get(&process).map(|&index| &requests[index])) {
            latest.insert(process, requests.len());
            requests.push(LoggedRequest::new(at, time_before(text.as_str(), words)));
        }
        if let Some(&index) = latest.get(&process) {
            requests[index].add(line, at);
        }
    }
    Ok(Found { logged_requests: requests, ..Found::default() })
}
