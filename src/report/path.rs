//! The five stages on the way of the GPU that the verdict is about.

use std::cmp::Ordering;

use super::StepStatus;
use super::{GpuWork, Stage, Step};
use crate::case::Case;
use crate::diagnosis::{Diagnosis, GpuDiagnosis, Obstacle, Outcome};
use crate::plan::Verdict;
use crate::words::{self, Audience};

pub fn describe(diagnosis: &Diagnosis) -> Vec<Step> {
    let Some(project) = diagnosis.lead_project() else { return Vec::new() };
    let case = diagnosis.case;
    let lead = project.lead();
    let brief = words::account(case, project.attachment, lead, Audience::Report).why.brief;
    let step = |stage: Stage| {
        let (status, note) = match stage.cmp(&lead.stage()) {
            Ordering::Greater => (StepStatus::NotReached, String::new()),
            Ordering::Equal if lead.outcome() == Outcome::BookedAsCpu => {
                (StepStatus::Stopped, "reserves no GPU".to_owned())
            }
            Ordering::Equal if lead.is_stopped() => (StepStatus::Stopped, brief.clone()),
            Ordering::Equal if lead.outcome() == Outcome::Unknown => {
                (StepStatus::Unknown, brief.clone())
            }
            _ => match proof(case, lead, stage) {
                Some(proof) => (StepStatus::Passed, proof),
                None => (StepStatus::Unchecked, what_is_missing(lead, stage).to_owned()),
            },
        };
        Step { stage, status, note }
    };
    Stage::ALL.into_iter().map(step).collect()
}

/// What shows that the GPU passes a stage.
fn proof(case: &Case, lead: &GpuDiagnosis, stage: Stage) -> Option<String> {
    let tasks_came = lead.work() == GpuWork::GotWork
        || matches!(lead.obstacle(), Some(Obstacle::Unneeded { had_tasks: true, .. }));
    // BOINC's usual classes say nothing of a project that was seen to answer otherwise.
    let route = lead.route.filter(|_| !lead.is_seen() || case.project.names_classes());
    let from_files = match stage {
        Stage::Detected => lead.gpu.map(|gpu| gpu.name().to_owned()),
        Stage::Grouped => {
            let is_usable =
                |gpu: &&_| tasks_came || !lead.is_seen() || case.host.why_ungrouped(gpu).is_none();
            lead.gpu.filter(is_usable).map(|gpu| format!("type {}", gpu.type_name))
        }
        Stage::PlanClass => {
            let decision = route.and_then(|route| route.decision);
            decision
                .filter(|decision| decision.verdict == Verdict::Accepted)
                .map(|decision| decision.rules.name.clone())
        }
        Stage::Dispatched => {
            let row = route
                .and_then(|route| route.row)
                .filter(|row| row.is_front_runner() && !lead.is_seen());
            row.map(|row| {
                format!("{} {}", row.version.app, words::app_version(row.version.version_num))
            })
        }
        Stage::App | Stage::Unknown => {
            return case.scenario.settings.apps.library.map(|library| format!("library {library}"));
        }
    };
    from_files.or(tasks_came.then(|| "tasks came".to_owned()))
}

fn what_is_missing(lead: &GpuDiagnosis, stage: Stage) -> &'static str {
    match stage {
        _ if lead.is_seen() => "not in the input",
        Stage::Detected | Stage::Grouped => "not in the input",
        Stage::PlanClass => "none applies",
        Stage::Dispatched => "add app versions",
        Stage::App | Stage::Unknown => "set the library",
    }
}
