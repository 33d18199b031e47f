//! How a finding bears on the verdict, judged by its subject.

use super::{Finding, Severity, Subject, host, spec};
use crate::case::Case;
use crate::diagnosis::{Actor, Conclusion, Prediction, ProjectDiagnosis, Reason, Stage, TaskFault};
use crate::dispatch::Gate;
use crate::host::{Mishap, Setback};

/// A project's diagnosis, with the findings that complete it.
pub struct Ruling<'a> {
    pub project: &'a ProjectDiagnosis<'a>,
    pub root_cause: Option<&'a Finding>,
    pub caveat: Option<&'a Finding>,
}

impl<'a> Ruling<'a> {
    pub fn new(project: &'a ProjectDiagnosis<'a>, findings: &'a [Finding]) -> Self {
        Self {
            project,
            root_cause: root_cause(findings, project.lead()),
            caveat: caveat(findings, project),
        }
    }

    /// Who can lift the stop at this project, or mend what is wrong short of one.
    pub fn actor(&self) -> Actor {
        self.root_cause.or(self.caveat).map_or(self.project.lead().actor, |finding| finding.actor)
    }

    /// Whether the verdict says what this finding says.
    pub fn states(&self, finding: &Finding) -> bool {
        match self.root_cause {
            Some(root_cause) => root_cause.is_same_as(finding),
            None => {
                finding.is_in_verdict
                    || self.caveat.is_some_and(|caveat| caveat.is_same_as(finding))
            }
        }
    }
}

fn class_of<'a>(conclusion: &Conclusion<'a>) -> Option<&'a str> {
    Some(&conclusion.route?.decision?.rules.name)
}

/// The fault that lies behind a stop, as one in the project's files does behind a predicted one.
fn root_cause<'a>(findings: &'a [Finding], conclusion: &Conclusion) -> Option<&'a Finding> {
    // A task's time limit is reckoned from the speed that the client reports.
    if let Reason::Task(TaskFault::Setback(Setback { mishap: Mishap::OverTimeLimit, .. })) =
        conclusion.reason
    {
        return findings.iter().find(|one| {
            one.is_of(&host::implausible_flops::RULE) && one.actor == conclusion.actor
        });
    }
    let Reason::Predicted(prediction) = conclusion.reason else { return None };
    let is_on_class = |finding: &Finding| {
        finding.subject.class().is_some_and(|own| Some(own) == class_of(conclusion))
    };
    let explains = |finding: &Finding| match prediction {
        Prediction::SpecRefused => finding.is_of(&spec::spec_refused::RULE),
        _ if !is_on_class(finding) => false,
        Prediction::Stopped(_, Gate::Beta) => finding.is_of(&spec::version_hidden::RULE),
        Prediction::BookedAsCpu => finding.is_of(&spec::booked_as_cpu::RULE),
        Prediction::ClassRejects(decision) => {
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
fn caveat<'a>(findings: &'a [Finding], project: &ProjectDiagnosis) -> Option<&'a Finding> {
    let conclusion = project.lead();
    if conclusion.is_stopped() {
        return None;
    }
    let has_passed_class = !conclusion.is_seen() && conclusion.stage >= Stage::PlanClass;
    let concerns_it = |subject: &Subject| match subject {
        Subject::Project(number)
        | Subject::GpuAtProject { project: number, .. }
        | Subject::Problem { project: number, .. } => *number == project.number,
        Subject::Spec(_) => false,
        _ => {
            subject.class().is_none_or(|own| has_passed_class && Some(own) == class_of(conclusion))
        }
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
        Subject::Project(_)
        | Subject::GpuAtProject { .. }
        | Subject::Problem { .. }
        | Subject::Spec(_) => true,
        subject => subject
            .class()
            .is_some_and(|class| !serves_host(class) || !case.project.names_classes()),
    }
}
