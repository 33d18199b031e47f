//! What became of each app version.

use super::VersionStatus;
use super::{AppVersion, Dispatch, served, unseen};
use crate::diagnosis::{Diagnosis, Outcome};
use crate::dispatch::{self, Gate, Row};
use crate::words;

pub fn describe(diagnosis: &Diagnosis) -> Option<Dispatch> {
    let case = diagnosis.case;
    let dispatch = case.dispatch.as_ref()?;
    let rows: Vec<_> = dispatch
        .rows
        .iter()
        .map(|row| version(row, dispatch, bears_on_gpus(diagnosis, row)))
        .collect();
    let outcome = match dispatch.is_eligible() {
        Some(true) => Outcome::Eligible,
        Some(false) => Outcome::Refused,
        None => Outcome::Unknown,
    };
    let front_runners = rows.iter().filter(|row| row.status == VersionStatus::FrontRunner);
    Some(Dispatch {
        verdict: outcome,
        versions: front_runners.cloned().collect(),
        rows,
        resources: served::resources(diagnosis),
        no_rsc_apps: dispatch.no_rsc_apps(case.view).into_iter().map(str::to_owned).collect(),
        unseen: unseen::gates(case),
    })
}

/// The version is current, and for one of the host's platforms.
pub fn is_offered(row: &Row) -> bool {
    row.stopped.is_none_or(|gate| gate > Gate::Platform)
}

fn bears_on_gpus(diagnosis: &Diagnosis, row: &Row) -> bool {
    let case = diagnosis.case;
    let mut deciding = diagnosis.gpus().filter_map(|(_, gpu)| gpu.route?.row);
    if deciding.any(|other| std::ptr::eq(other, row)) {
        return true;
    }
    if case.host.coprocs.is_empty() && row.stopped.is_none() {
        return true;
    }
    is_offered(row)
        && (case.host.is_anonymous()
            || row.decision.is_some_and(|decision| case.serves_a_gpu(&decision)))
}

fn version(row: &Row, dispatch: &dispatch::Dispatch, bears_on_gpus: bool) -> AppVersion {
    let status = match (row.stopped, row.doubt) {
        (Some(Gate::Deprecated | Gate::BelowMinVersion | Gate::Hidden(_)), _) => {
            VersionStatus::Hidden
        }
        (Some(Gate::Outranked(_) | Gate::PrimaryPlatformFirst | Gate::OnlyCarries), _) => {
            VersionStatus::Outranked
        }
        (Some(_), _) => VersionStatus::Rejected,
        (None, Some(_)) => VersionStatus::Unknown,
        (None, None) => VersionStatus::FrontRunner,
    };
    let aborted = row.client_misses.filter(|_| row.stopped.is_none()).map(words::aborted);
    AppVersion {
        app: row.version.app.clone(),
        platform: row.version.platform.clone(),
        version_num: row.version.version_num,
        plan_class: row.version.plan_class.clone(),
        variant: row.carried.map(|carried| carried.variant.name.clone()),
        resource: row.resource.key().to_owned(),
        status,
        gate: row.stopped.or(row.doubt).map(|gate| gate.id(dispatch).to_owned()),
        reason: aborted.or_else(|| obstacle(row, dispatch)),
        chance: row.is_chance,
        aside: !bears_on_gpus,
    }
}

/// The gate that stops the version, or may do so, in words.
pub fn obstacle(row: &Row, dispatch: &dispatch::Dispatch) -> Option<String> {
    match row.stopped {
        Some(gate) => Some(words::gate(gate, row, dispatch)),
        None => Some(format!("it may be that {}", words::gate(row.doubt?, row, dispatch))),
    }
}
