//! The checklist, from the card to the running task, as far as files tell. Its faults are the findings.

use super::{Checked, Mark};
use crate::case::Case;
use crate::diagnosis::{Diagnosis, GpuWork, Obstacle, ProjectDiagnosis};
use crate::findings::{Finding, Severity, Subject, check_diagnosis};
use crate::host::{Actor, Gpu};
use crate::source::Sorting;
use crate::words::{self, Audience};

pub const CARD: &str = "Card";
pub const OPENCL: &str = "OpenCL";
pub const BOINC: &str = "BOINC";
pub const SETTINGS: &str = "Settings";
pub const PROJECTS: &str = "Projects";
pub const TASKS: &str = "Tasks";
const TOPICS: [&str; 6] = [CARD, OPENCL, BOINC, SETTINGS, PROJECTS, TASKS];

pub fn line(topic: &str, mark: Mark, text: impl Into<String>) -> Checked {
    Checked { topic: topic.to_owned(), mark, text: text.into(), step: String::new() }
}

pub fn card_name(gpu: &Gpu) -> String {
    format!("{} {}: {}", gpu.card.group.log_name(), gpu.number, gpu.card.name())
}

/// With the lines that stand before and behind those of each topic.
pub fn between(before: Vec<Checked>, diagnosis: &Diagnosis, behind: Vec<Checked>) -> Vec<Checked> {
    let mut faults = check_diagnosis(diagnosis);
    faults.retain(|finding| finding.severity > Severity::Note);
    let mut lines = before;
    lines.extend(faults.iter().map(fault));
    lines.extend(
        diagnosis
            .projects
            .iter()
            .filter_map(|project| other_news(diagnosis.case, project, &faults)),
    );
    lines.extend(behind);
    lines.order_by_key(|line| TOPICS.iter().position(|topic| *topic == line.topic));
    lines
}

#[cfg(feature = "workbench")]
pub fn of_files(diagnosis: &Diagnosis) -> Vec<Checked> {
    let cards = diagnosis.case.host.gpus.iter().map(|gpu| line(CARD, Mark::Ok, card_name(gpu)));
    let step = "Look at the Tasks tab of BOINC Manager, where a GPU task names its GPU. \
                The command \"schedlens doctor\" also checks the driver."
        .to_owned();
    let running = Checked {
        step,
        ..line(TASKS, Mark::Note, "Files do not show whether a GPU task is running now.")
    };
    between(cards.collect(), diagnosis, vec![running])
}

fn fault(finding: &Finding) -> Checked {
    let topic = match finding.subject {
        Subject::Setting { .. } | Subject::Device { .. } => SETTINGS,
        Subject::Project(_)
        | Subject::GpuAtProject { .. }
        | Subject::Problem { .. }
        | Subject::Class(_) => PROJECTS,
        _ => BOINC,
    };
    let step = match finding.actor {
        Actor::Admin | Actor::Developer => words::TELL_THE_ADMINS,
        _ => &finding.advice,
    };
    Checked { step: step.to_owned(), ..line(topic, Mark::Fault, &finding.message) }
}

/// One line for a project of which no fault tells.
fn other_news(case: &Case, project: &ProjectDiagnosis, faults: &[Finding]) -> Option<Checked> {
    let (name, lead) = (project.attachment.label()?, project.lead());
    if faults.iter().any(|fault| fault.subject == Subject::Project(project.number)) {
        return None;
    }
    if lead.supply() == GpuWork::GotWork {
        return Some(line(PROJECTS, Mark::Ok, format!("{name} has sent GPU tasks.")));
    }
    if matches!(lead.obstacle(), Some(Obstacle::Host(_) | Obstacle::Task(_))) {
        return None;
    }
    let account = words::account(case, project.attachment, lead, Audience::Report);
    Some(line(PROJECTS, Mark::Note, account.statement()))
}
