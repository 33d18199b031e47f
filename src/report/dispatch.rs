//! What became of each app version, and what each resource gets.

use super::states::{Service, VersionStatus};
use super::{AppVersion, Dispatch, OnServer, Served};
use crate::case::Case;
use crate::diagnosis::{Conclusion, Diagnosis, Outcome};
use crate::dispatch::{self, Gate, Row};
use crate::host::Attachment;
use crate::plan::{Resource, Server};
use crate::words::{self, Audience};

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
    Some(Dispatch {
        verdict: outcome.to_string(),
        versions: rows
            .iter()
            .filter(|row| row.state() == VersionStatus::FrontRunner)
            .cloned()
            .collect(),
        rows,
        resources: served(diagnosis, |_, conclusion| *conclusion),
        no_rsc_apps: dispatch.no_rsc_apps(case.view).into_iter().map(str::to_owned).collect(),
        unseen: super::unseen::gates(case),
    })
}

fn bears_on_gpus(diagnosis: &Diagnosis, row: &Row) -> bool {
    let is_it = |other: &Row| std::ptr::eq(other, row);
    let case = diagnosis.case;
    let decides = diagnosis
        .conclusions()
        .any(|(_, conclusion)| conclusion.route.and_then(|route| route.row).is_some_and(is_it));
    let is_offered = row.stopped.is_none_or(|gate| gate > Gate::Platform);
    let is_for_gpu = || {
        row.decision.is_some_and(|decision| case.serves_a_gpu(&decision))
            || case.host.is_anonymous()
    };
    decides || is_offered && (case.host.coprocs.is_empty() && row.stopped.is_none() || is_for_gpu())
}

fn version(row: &Row, dispatch: &dispatch::Dispatch, bears_on_gpus: bool) -> AppVersion {
    let status = match (row.stopped, row.doubt) {
        (Some(Gate::Deprecated | Gate::BelowMinVersion | Gate::Hidden(_)), _) => {
            VersionStatus::Hidden
        }
        (Some(Gate::Outranked(_) | Gate::PrimaryPlatformFirst), _) => VersionStatus::Outranked,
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
        resource: row.resource.key().to_owned(),
        status: status.to_string(),
        gate: row.stopped.or(row.doubt).map(|gate| gate.id(dispatch).to_owned()),
        reason: aborted.or_else(|| obstacle(row, dispatch)),
        chance: row.is_chance,
        aside: !bears_on_gpus,
    }
}

fn obstacle(row: &Row, dispatch: &dispatch::Dispatch) -> Option<String> {
    match row.stopped {
        Some(gate) => Some(words::gate(gate, row, dispatch)),
        None => Some(format!("it may be that {}", words::gate(row.doubt?, row, dispatch))),
    }
}

/// What was seen stands for another server too, unless that server would do otherwise.
pub fn on_each_server(diagnosis: &Diagnosis) -> Vec<OnServer> {
    let predicted_outcome =
        |conclusion: &Conclusion| conclusion.as_predicted().map(|predicted| predicted.outcome);
    let own: Vec<_> = diagnosis
        .lead_project()
        .iter()
        .flat_map(|project| &project.conclusions)
        .map(predicted_outcome)
        .collect();
    let on_server = |server: Server| {
        let mut moved = diagnosis.case.scenario.clone();
        moved.project.server = server;
        let resources = moved.decide(|case| {
            let there = Diagnosis::of(case)
                .leading_with(diagnosis.lead_project().map_or(0, |project| project.number));
            served(&there, |index, conclusion| match conclusion.as_predicted() {
                Some(predicted) if own.get(index) != Some(&Some(predicted.outcome)) => predicted,
                _ => *conclusion,
            })
        });
        OnServer { server: server.to_string(), resources: resources.unwrap_or_default() }
    };
    Server::ALL.into_iter().map(on_server).collect()
}

/// For each GPU at the verdict's project, and then for the CPU.
fn served<'a>(
    diagnosis: &Diagnosis<'a>,
    choose: impl Fn(usize, &Conclusion<'a>) -> Conclusion<'a>,
) -> Vec<Served> {
    let case = diagnosis.case;
    let mut resources = Vec::new();
    if let Some(project) = diagnosis.lead_project() {
        for (index, conclusion) in project.conclusions.iter().enumerate() {
            resources.extend(gpu(case, project.attachment, &choose(index, conclusion)));
        }
    }
    if let Some(dispatch) = &case.dispatch {
        resources.push(cpu(dispatch, case.project.lacks_some_apps() && !case.host.is_anonymous()));
    }
    resources
}

fn gpu(case: &Case, attachment: &Attachment, conclusion: &Conclusion) -> Option<Served> {
    let service = match conclusion.outcome {
        Outcome::Eligible => Service::GpuJob,
        Outcome::BookedAsCpu => Service::BookedAsCpu,
        Outcome::Refused => Service::Nothing,
        Outcome::Unknown | Outcome::NoHost => Service::Unknown,
    };
    Some(Served {
        resource: conclusion.gpu?.type_name.clone(),
        outcome: service.to_string(),
        reason: words::account(case, attachment, conclusion, Audience::Report).why.brief,
    })
}

fn cpu(dispatch: &dispatch::Dispatch, lacks_some_apps: bool) -> Served {
    let is_offered = |row: &&Row| {
        row.resource == Resource::Cpu && row.stopped.is_none_or(|gate| gate > Gate::Platform)
    };
    let best = dispatch
        .rows
        .iter()
        .filter(is_offered)
        .max_by_key(|row| (row.is_front_runner(), row.stopped.is_none(), row.stopped));
    let service = match best.map(|row| (row, row.is_sent())) {
        None if lacks_some_apps => Service::Unknown,
        None | Some((_, Some(false))) => Service::Nothing,
        Some((_, None)) => Service::Unknown,
        Some((row, _))
            if row.decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu()) =>
        {
            Service::BookedAsCpu
        }
        Some(_) => Service::CpuJob,
    };
    let reason = match best {
        Some(row) => obstacle(row, dispatch).unwrap_or_else(|| words::version(row)),
        None if lacks_some_apps => "only some apps seen".to_owned(),
        None => "the project has no CPU version for this host".to_owned(),
    };
    Served { resource: "CPU".to_owned(), outcome: service.to_string(), reason }
}
