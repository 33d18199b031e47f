//! Why the app version for a GPU is not sent, and what to do about it.

use super::server_messages::platform_unsupported;
use super::steps::{RAISE_CLIENT_LIMIT, SET_GPU_TYPE, in_database, look_for_reason_not_to_ask};
use super::{Terms, Why, buda, gates, holds, limits, three_parts};
use crate::case::Case;
use crate::dispatch::{Gate, Row};
use crate::host::Cause;

pub fn gate_clause(case: &Case, row: &Row, gate: Gate) -> String {
    case.dispatch.as_ref().map(|dispatch| gates::gate(gate, row, dispatch)).unwrap_or_default()
}

pub fn stopped(case: &Case, row: &Row, gate: Gate, diagnosed: Cause, terms: &Terms) -> Why {
    if let Some(why) = buda::stopped(case, row, gate, terms) {
        return why;
    }
    let version = gates::version(row);
    let class = &row.version.plan_class;
    let platform = case.host.machine.platform.text().unwrap_or("this computer's platform");
    let client = |limit: i64| three_parts(limit as f64);
    let (cause, step) = match gate {
        _ if diagnosed == Cause::BookedAsCpu => (
            format!(
                "Plan class {class} reserves no GPU, so its tasks count as CPU tasks. \
                 For those, {}.",
                gate_clause(case, row, gate)
            ),
            SET_GPU_TYPE.to_owned(),
        ),
        _ if let Some(words) = limits::cause_and_step(case, row, gate, terms) => words,
        Gate::Host(gate) => return limits::turned_away(case, gate, terms),
        Gate::Preference(_) => return holds::switched_off(terms),
        Gate::Platform => (
            format!("It has no app version for this GPU on {platform}."),
            format!("Publish one for {platform}."),
        ),
        Gate::Beta => (
            format!("Its app version for this GPU, {version}, is a beta version."),
            terms.allow_beta(),
        ),
        Gate::NotRequested => {
            ("This request does not ask for GPU tasks.".to_owned(), look_for_reason_not_to_ask())
        }
        Gate::ClientTooOld => (
            format!(
                "Its app version for this GPU needs BOINC {} or later.",
                client(row.version.min_client)
            ),
            "Upgrade BOINC.".to_owned(),
        ),
        Gate::ClientTooNew => (
            format!(
                "Its app version for this GPU needs BOINC {} or earlier.",
                client(row.version.max_client)
            ),
            in_database(RAISE_CLIENT_LIMIT),
        ),
        Gate::NoAppsForResource => (
            format!(
                "The server chooses {version}, and then drops it. \
                 No class name tells it that the project has {} apps.",
                row.resource.label()
            ),
            format!(
                "Put {} in the class's name, and publish the version again.",
                row.resource.key()
            ),
        ),
        _ => (
            format!("It does not send {version}, because {}.", gate_clause(case, row, gate)),
            in_database(
                "Publish a newer app version for this GPU, or deprecate the one in its way.",
            ),
        ),
    };
    let why = Why::new(gate_clause(case, row, gate), cause, step);
    if gate == Gate::Platform && case.host.may_lack_rosetta() {
        return why.for_volunteer(platform_unsupported(None, case.host, terms).for_volunteer);
    }
    why
}
