//! Puts the machine's description and the drivers' answers into one saved probe.

use std::process::Command;
use std::time::Duration;

use super::format::Writer;
use super::machine;
use super::protocol::{ASKS, DONE, LOADING, SAYS};
use crate::host::Host;
use crate::os::{Finished, System, ThisMachine, capture};

/// What this machine's BOINC client has written down.
pub enum ClientState {
    NotFound,
    /// As for a standard user on a Mac.
    Forbidden,
    Read(Box<Host>),
}

/// The whole saved probe. `child` is a command that runs [`super::query_drivers`].
pub fn run(child: Command, time_limit: Duration, state: &ClientState) -> String {
    write(&ThisMachine, capture(child, time_limit).ok(), state)
}

pub(super) fn write(system: &dyn System, child: Option<Finished>, state: &ClientState) -> String {
    let mut out = Writer::with_heading();
    machine::describe(system, &mut out);
    match child {
        Some(child) => copy_answers(&child, &mut out),
        None => {
            out.section("outcome");
            out.pair("listing", "not_started");
        }
    }
    match state {
        ClientState::NotFound => {}
        ClientState::Forbidden => out.pair("client_state", "forbidden"),
        ClientState::Read(host) => out.last_reported(host),
    }
    out.section("end");
    out.text
}

/// Keeps the child's own lines and none of a driver's, which may hold paths and user names.
fn copy_answers(child: &Finished, out: &mut Writer) {
    let mut unanswered = Some(LOADING);
    let mut is_listed = false;
    // A line without its end was being written when the child died.
    for line in
        child.output.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(str::trim_end)
    {
        if let Some(said) = line.strip_prefix(SAYS) {
            out.text += &format!("{}{said}\n", if said.starts_with('[') { "\n" } else { "" });
        }
        if line == DONE {
            unanswered = None;
            is_listed = true;
        } else if let Some(step) = line.strip_prefix(ASKS) {
            unanswered = Some(step);
        }
    }
    let ending = if child.succeeded.is_some() { "crashed_in" } else { "hung_in" };
    if is_listed {
        // A later stage that broke off is told in its own section, and leaves the listing whole.
        out.known(ending, unanswered);
        out.section("outcome");
        out.pair("listing", "whole");
    } else {
        out.section("outcome");
        out.known(ending, unanswered);
    }
}
