//! Takes back the scheduler's decisions that rest on what the project's files leave out.

use super::Project;
use crate::dispatch::{Dispatch, Gate, Row};
use crate::host::{Group, Host, Listing, Os};
use crate::plan::Resource;

pub fn admit(dispatch: &mut Dispatch, project: &Project, host: &Host) {
    if host.is_anonymous() {
        // A public page may give an app only by its long name, or not at all.
        let has_all_names = project.listing() == Listing::Database;
        for row in &mut dispatch.rows {
            if row.stopped == Some(Gate::UnknownApp) && !has_all_names {
                reopen(row, Gate::UnknownApp);
            }
        }
        return;
    }
    let is_spec_unknown = project.is_spec_unknown();
    // The server's guess at the project's resources then rests on names that were not all seen.
    let is_guess_open = is_spec_unknown || project.lacks_some_apps() || project.may_use_buda();
    if is_guess_open {
        dispatch.guessed = Group::ALL.into_iter().map(Resource::of).collect();
        dispatch.guessed.push(Resource::Cpu);
    }
    for row in &mut dispatch.rows {
        match row.stopped {
            Some(Gate::Platform) if may_be_own_platform(row, host) => {
                let is_rejected =
                    row.decision.is_some_and(|own| own.verdict.accepts() == Some(false));
                row.stopped = is_rejected.then_some(Gate::PlanClass);
                row.doubt = Some(Gate::Platform);
            }
            Some(gate @ Gate::NoAppsForResource) if is_guess_open => reopen(row, gate),
            Some(gate @ Gate::Outranked(_)) if is_spec_unknown && row.doubt.is_some() => {
                reopen(row, gate);
            }
            _ => {}
        }
        if is_spec_unknown {
            // The class may well turn away the hosts that would abort its tasks.
            row.client_misses = None;
        }
    }
}

fn reopen(row: &mut Row, gate: Gate) {
    row.stopped = None;
    row.doubt = row.doubt.or(Some(gate));
}

/// An edited long name can stand for any platform, unless it names another system.
fn may_be_own_platform(row: &Row, host: &Host) -> bool {
    let name = &row.version.platform;
    let is_for_macs = name.contains("Mac OS") || name.contains("macOS");
    let named = if is_for_macs { Some(Os::Macos) } else { Os::named_in(name) };
    let is_other_system =
        host.os().zip(named).is_some_and(|(own, named)| own != named && own != Os::Android);
    row.version.is_platform_unknown && !is_other_system
}
