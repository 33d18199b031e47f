//! What became of each app version, and what each resource gets.

use super::{AppVersion, Dispatch, Served, verdict};
use crate::case::{Case, Prospect};
use crate::dispatch::{self, Gate, Row};
use crate::plan::Resource;
use crate::words;

const UNSEEN: [&str; 6] = [
    "the job cache: whether it holds jobs of these apps, and what each job needs",
    "the host's history: quota, tasks in progress, reliability and measured speeds",
    "chance: the server picks at random among versions of similar speed",
    "the project's other hosts, whose speeds cap this one's",
    "a feeder that has not yet reread the app versions",
    "venues, config.xml, app settings and local changes to the scheduler",
];

pub fn describe(case: &Case) -> Option<Dispatch> {
    let dispatch = case.dispatch.as_ref()?;
    let rows: Vec<_> = dispatch.rows.iter().map(|row| version(row, dispatch)).collect();
    Some(Dispatch {
        verdict: dispatch
            .is_eligible()
            .map_or("unknown", |is| if is { "eligible" } else { "refused" })
            .to_owned(),
        versions: rows.iter().filter(|row| row.status == "front_runner").cloned().collect(),
        rows,
        resources: served(case),
        no_rsc_apps: dispatch.no_rsc_apps(case.view).into_iter().map(str::to_owned).collect(),
        unseen: UNSEEN.map(str::to_owned).to_vec(),
    })
}

fn version(row: &Row, dispatch: &dispatch::Dispatch) -> AppVersion {
    let status = match (row.stopped, row.doubt) {
        (Some(Gate::Deprecated | Gate::Hidden(_)), _) => "hidden",
        (Some(Gate::Outranked(_) | Gate::PrimaryPlatformFirst), _) => "outranked",
        (Some(_), _) => "rejected",
        (None, Some(_)) => "unknown",
        (None, None) => "front_runner",
    };
    let gate = row.stopped.or(row.doubt).map(|gate| words::gate(gate, row, dispatch));
    let aborted = row.client_misses.filter(|_| row.stopped.is_none()).map(words::aborted);
    AppVersion {
        app: row.version.app.clone(),
        platform: row.version.platform.clone(),
        version_num: row.version.version_num,
        plan_class: row.version.plan_class.clone(),
        resource: row.resource.key().to_owned(),
        status: status.to_owned(),
        gate: gate.as_ref().map(|(id, _)| (*id).to_owned()),
        reason: aborted.or(gate.map(|(_, words)| {
            if status == "unknown" { format!("it may be that {words}") } else { words }
        })),
        chance: row.is_chance,
    }
}

pub fn served(case: &Case) -> Vec<Served> {
    let gpus = case.routes().into_iter().map(|route| {
        let outcome = match route.prospect {
            Prospect::GpuJob => "gpu_job",
            Prospect::BookedAsCpu => "booked_as_cpu",
            Prospect::Nothing => "nothing",
            Prospect::Unknown => "unknown",
        };
        Served {
            resource: route.gpu.type_name.clone(),
            outcome: outcome.to_owned(),
            reason: verdict::cause(case, &route).words,
        }
    });
    gpus.chain(case.dispatch.as_ref().map(cpu)).collect()
}

fn cpu(dispatch: &dispatch::Dispatch) -> Served {
    let rows = dispatch.rows.iter().filter(|row| {
        row.resource == Resource::Cpu && row.stopped.is_none_or(|gate| gate > Gate::Platform)
    });
    let (outcome, reason) =
        match rows.max_by_key(|row| (row.is_front_runner(), row.stopped.is_none(), row.stopped)) {
            None => ("nothing", "the project has no CPU version for this host".to_owned()),
            Some(row) => match (row.stopped, row.doubt) {
                (Some(gate), _) => ("nothing", words::gate(gate, row, dispatch).1),
                (None, Some(gate)) => {
                    ("unknown", format!("it may be that {}", words::gate(gate, row, dispatch).1))
                }
                (None, None)
                    if row.decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu()) =>
                {
                    ("booked_as_cpu", words::version(row))
                }
                (None, None) => ("cpu_job", words::version(row)),
            },
        };
    Served { resource: "CPU".to_owned(), outcome: outcome.to_owned(), reason }
}
