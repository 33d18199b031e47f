//! How a finding bears on the verdict, judged by its subject.

use super::{Finding, Severity, Subject, buda, host, spec};
use crate::case::Case;
use crate::diagnosis::{GpuDiagnosis, Obstacle, ProjectDiagnosis, Refusal, Stage, TaskFault};
use crate::dispatch::{Gate, HostGate};
use crate::host::{Actor, Mishap, Setback};

/// The finding that a project's verdict gives too: the fault behind a stop, or else the first warning.
pub fn behind_verdict<'a>(
    project: &ProjectDiagnosis,
    findings: &'a [Finding],
) -> Option<&'a Finding> {
    let lead = project.lead();
    if lead.is_stopped() { root_cause(findings, lead) } else { first_warning(findings, project) }
}

/// Who can lift the stop at this project, or mend what is wrong short of one.
pub fn actor(project: &ProjectDiagnosis, findings: &[Finding]) -> Actor {
    behind_verdict(project, findings).map_or(project.lead().actor(), |finding| finding.actor)
}

fn class_of<'a>(gpu: &GpuDiagnosis<'a>) -> Option<&'a str> {
    Some(&gpu.route?.decision?.rules.name)
}

/// The fault that lies behind a stop, as one in the project's files does behind a predicted one.
fn root_cause<'a>(findings: &'a [Finding], gpu: &GpuDiagnosis) -> Option<&'a Finding> {
    let first = gpu.first()?;
    // A task's time limit is reckoned from the speed that the client reports.
    if let Obstacle::Task(TaskFault::Setback(Setback { mishap: Mishap::OverTimeLimit, .. })) =
        first.obstacle
    {
        return findings
            .iter()
            .find(|one| one.is_of(&host::implausible_flops::RULE) && one.actor == first.actor);
    }
    let Obstacle::Predicted(refusal) = first.obstacle else { return None };
    let is_on_class =
        |finding: &Finding| finding.subject.class().is_some_and(|own| Some(own) == class_of(gpu));
    let explains = |finding: &Finding| match refusal {
        Refusal::SpecRefused => finding.is_of(&spec::spec_refused::RULE),
        Refusal::TurnedAway(HostGate::Crashes) => finding.is_of(&buda::scheduler_crashes::RULE),
        Refusal::NothingPublished => {
            finding.is_of(&buda::buda_misread::RULE) && finding.severity == Severity::Error
        }
        _ if !is_on_class(finding) => false,
        Refusal::Stopped(_, Gate::Beta) => finding.is_of(&spec::version_hidden::RULE),
        Refusal::BookedAsCpu => finding.is_of(&spec::booked_as_cpu::RULE),
        Refusal::ClassRejects(decision) => {
            match decision.deciding_check().and_then(|check| check.at) {
                Some(tag) => finding.evidence.iter().any(|evidence| evidence.at == Some(tag)),
                None => finding.is_of(&spec::class_undefined::RULE),
            }
        }
        _ => false,
    };
    findings.iter().find(|finding| finding.severity > Severity::Note && explains(finding))
}

/// The first warning that somebody should see although nothing is known to stop this GPU.
fn first_warning<'a>(findings: &'a [Finding], project: &ProjectDiagnosis) -> Option<&'a Finding> {
    let gpu = project.lead();
    let has_passed_class = !gpu.is_seen() && gpu.stage() >= Stage::PlanClass;
    let concerns_it = |subject: &Subject| match subject {
        Subject::Project(number)
        | Subject::GpuAtProject { project: number, .. }
        | Subject::Problem { project: number, .. } => *number == project.number,
        Subject::Spec(_) => false,
        _ => subject.class().is_none_or(|own| has_passed_class && Some(own) == class_of(gpu)),
    };
    findings
        .iter()
        .find(|finding| finding.severity > Severity::Note && concerns_it(&finding.subject))
}

/// A note that does not bear on whether this host's GPUs get work.
pub fn is_aside(finding: &Finding, case: &Case) -> bool {
    if finding.severity > Severity::Note || !case.has_host() {
        return false;
    }
    let serves_host = |class: &str| {
        let mut decisions = case.host.coprocs.iter().flat_map(|gpu| case.decisions_for(gpu));
        decisions.any(|decision| decision.rules.name == class)
    };
    match &finding.subject {
        _ if finding.is_of(&host::apple_flops_underrated::RULE) => true,
        _ if finding.is_of(&host::driver_version_garbled::RULE) => !case.project.names_classes(),
        Subject::Project(_)
        | Subject::GpuAtProject { .. }
        | Subject::Problem { .. }
        | Subject::Spec(_) => true,
        subject => subject
            .class()
            .is_some_and(|class| !serves_host(class) || !case.project.names_classes()),
    }
}
