//! What a file is, by a look at its start.

use super::{Kind, Reading, own_files};
use crate::source::SourceId;

const LOOKED_AT: usize = 200_000;

/// BOINC's names that are the same on every computer.
const FIXED_NAMES: [&str; 15] = [
    "app_config.xml",
    "app_info.xml",
    "cc_config.xml",
    "client_state.xml",
    "client_state_prev.xml",
    "config.xml",
    "config_aux.xml",
    "coproc_info.xml",
    "init_data.xml",
    "plan_class_spec.xml",
    "sched_reply.xml",
    "sched_request.xml",
    "scheduler.log",
    "stdoutdae.old",
    "stdoutdae.txt",
];

pub fn start_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(LOOKED_AT)]
}

/// Empty if nothing is recognised.
fn read_start(bytes: &[u8]) -> Reading {
    let mut reading = Reading::default();
    reading
        .add(SourceId::Paste(0), start_of(bytes))
        .map_or_else(|_| Reading::default(), |()| reading)
}

/// The kind of each document that the start holds, and which computer the first in authority is from.
#[cfg(feature = "workbench")]
pub fn survey(bytes: &[u8]) -> (Vec<Kind>, super::Sketch) {
    let reading = read_start(bytes);
    let first = reading.documents.iter().min_by_key(|document| document.kind);
    let mut sketch = first.map(super::Sketch::of).unwrap_or_default();
    sketch.kind = reading.kinds().min();
    (reading.kinds().collect(), sketch)
}

/// What a report may call a host's file, whose own name can hold that of a person or a computer.
pub fn public_name(file_name: &str, bytes: &[u8]) -> &'static str {
    if let Some(name) = FIXED_NAMES.into_iter().find(|&name| name == file_name) {
        return name;
    }
    let is_saved = || own_files::saved_json(start_of(bytes)).is_some();
    let kind = read_start(bytes).kinds().min().or_else(|| is_saved().then_some(Kind::Facts));
    kind.map_or("file", Kind::name)
}
