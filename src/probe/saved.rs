//! Puts the machine's description and the drivers' answers into one saved probe.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::format::Writer;
use super::machine;
use super::process::{Finished, capture};
use super::queries::{ASKS, DONE, LOADING, SAYS};
use super::system::{self, System, ThisMachine};
use crate::host::Host;

/// The whole saved probe. `child` is a command that runs [`super::query_drivers`].
pub fn run(child: Command, time_limit: Duration, last_reported: Option<&Host>) -> String {
    write(&ThisMachine, capture(child, time_limit).ok(), last_reported)
}

/// Where BOINC usually keeps its data on this system, the likeliest first.
pub fn data_directories() -> Vec<PathBuf> {
    system::data_directories(&ThisMachine)
}

pub(super) fn write(
    system: &dyn System,
    child: Option<Finished>,
    last_reported: Option<&Host>,
) -> String {
    let mut out = Writer::with_heading();
    machine::describe(system, &mut out);
    match child {
        Some(child) => copy_answers(&child, &mut out),
        None => {
            out.section("outcome");
            out.pair("listing", "not_started");
        }
    }
    if let Some(host) = last_reported {
        out.last_reported(host);
    }
    out.section("end");
    out.text
}

/// Keeps the child's own lines and none of a driver's, which may hold paths and user names.
fn copy_answers(child: &Finished, out: &mut Writer) {
    let (mut step, mut is_done) = (LOADING, false);
    // A line without its end was being written when the child died.
    for line in
        child.output.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(str::trim_end)
    {
        if let Some(said) = line.strip_prefix(SAYS) {
            out.text += &format!("{}{said}\n", if said.starts_with('[') { "\n" } else { "" });
        }
        step = line.strip_prefix(ASKS).unwrap_or(step);
        is_done |= line == DONE;
    }
    out.section("outcome");
    match (is_done, child.succeeded) {
        // A driver that fails while shutting down has given all its answers.
        (true, _) => out.pair("listing", "whole"),
        (false, Some(_)) => out.pair("crashed_in", step),
        (false, None) => out.pair("hung_in", step),
    }
}
