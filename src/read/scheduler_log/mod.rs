//! A server's `scheduler.log`, split into its requests.

mod class_reason;
mod entries;
pub mod excerpt;
mod gate_reason;
mod request;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::BTreeMap;

use super::paste::{Found, Paste};
use crate::error::Result;
use crate::source::{prefix, unwrapped};
pub use request::LoggedRequest;

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    let (mut requests, mut by_process) = (Vec::<LoggedRequest>::new(), BTreeMap::new());
    for (process, line) in entries::entries(text.as_str()) {
        let at = text.span_of(line);
        let line = unwrapped(prefix(line, 600));
        let line = line.trim_start_matches("[CRITICAL]").trim_start();
        let open = by_process.get(&process).and_then(|&index| requests.get(index));
        if request::starts_another(line, open) {
            by_process.insert(process, requests.len());
            requests.push(LoggedRequest::new(at));
        }
        if let Some(request) = by_process.get(&process).and_then(|&index| requests.get_mut(index)) {
            request.add(line, at);
        }
    }
    Ok(Found { logged_requests: requests, ..Found::default() })
}
