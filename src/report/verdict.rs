//! The verdict: the answer, its cause and the next step.

use super::{Actor, GpuWork, Severity, Verdict};
use crate::case::Case;
use crate::diagnosis::{Diagnosis, Outcome, Problem, ProjectDiagnosis, Reason, has_unbound_files};
use crate::findings::{Finding, Ruling};
use crate::words::{self, Audience, and_list, count, sentences};

pub fn describe(diagnosis: &Diagnosis, findings: &[Finding]) -> Verdict {
    let Some(project) = diagnosis.lead_project() else {
        return without_host(diagnosis.case, findings);
    };
    let case = diagnosis.case;
    let ruling = Ruling::new(project, findings);
    let lead = project.lead();
    let mut parts = vec![with_caveat(case, &ruling)];
    parts.extend(further_problems(case, project));
    for other in project.neglected() {
        let is_said = ruling.caveat.is_some_and(|caveat| caveat.is_about_gpu_at_project(other));
        if !is_said {
            parts.push(
                words::account(case, project.attachment, other, Audience::Report).statement(),
            );
        }
    }
    if case.scenario.attachments.chosen.is_none() {
        parts.extend(other_projects(diagnosis, project));
    }
    // Where nothing was seen this is the step already, unless a caveat took the step's place.
    let is_choice_asked = matches!(lead.reason, Reason::NothingSeen) && ruling.caveat.is_none();
    if has_unbound_files(case) && !is_choice_asked && !matches!(lead.reason, Reason::Host(_)) {
        parts.push(words::CHOOSE_PROJECT.to_owned());
    }
    let decision = lead.route.and_then(|route| route.decision);
    let rests_on_class = !lead.is_seen() || case.project.names_classes();
    Verdict {
        outcome: lead.outcome,
        sentence: sentences(&parts),
        actor: ruling.actor(),
        class: decision.filter(|_| rests_on_class).map(|decision| decision.rules.name.clone()),
        cause: lead.cause,
        project: project.attachment.label().map(str::to_owned),
        seen: lead.is_shown(),
    }
}

/// Where nothing stops the GPU, the caveat gives the first of them.
fn further_problems(case: &Case, project: &ProjectDiagnosis) -> Option<String> {
    let cause = |problem: &Problem| {
        words::account(case, project.attachment, &problem.conclusion, Audience::Report).why.cause
    };
    let causes: Vec<_> = project.lead_gpu().further().map(cause).collect();
    let place = project.attachment.label().map_or(String::new(), |name| format!(" at {name}"));
    (project.lead().is_stopped() && !causes.is_empty())
        .then(|| format!("There is more to mend{place}. {}", sentences(&causes)))
}

/// A fault that the text shows is worth more than "unknown", or than how a prediction came about.
fn with_caveat(case: &Case, ruling: &Ruling) -> String {
    let Some(finding) = ruling.caveat else { return statement(case, ruling) };
    let project = ruling.project;
    let lead = project.lead();
    let caveat = sentences(&[&finding.message, &finding.advice]);
    if lead.is_seen() {
        return sentences(&[statement(case, ruling), caveat]);
    }
    let answer = words::account(case, project.attachment, lead, Audience::Report).answer;
    if lead.outcome == Outcome::Unknown {
        sentences(&[caveat, answer])
    } else {
        sentences(&[answer, caveat])
    }
}

/// What there is to say of one project.
pub fn statement(case: &Case, ruling: &Ruling) -> String {
    let project = ruling.project;
    let account = words::account(case, project.attachment, project.lead(), Audience::Report);
    match ruling.root_cause {
        Some(finding) => sentences(&[&account.answer, &finding.message, &finding.advice]),
        None => sentences(&[account.statement(), account.why.step]),
    }
}

fn other_projects(diagnosis: &Diagnosis, lead: &ProjectDiagnosis) -> Vec<String> {
    let (mut troubled, mut feeding) = (Vec::new(), Vec::new());
    for project in diagnosis.projects.iter().filter(|project| project.number != lead.number) {
        let Some(name) = project.attachment.label() else { continue };
        // What stops the host stops every project, and is said once.
        if matches!(project.lead().reason, Reason::Host(_)) {
            continue;
        }
        if project.is_wrong() {
            troubled.push(name);
        } else if project.lead().work == GpuWork::GotWork {
            feeding.push(name);
        }
    }
    let mut remarks = Vec::new();
    if !troubled.is_empty() {
        remarks.push(format!("GPU work also stops at {}.", and_list(&troubled)));
    }
    if !feeding.is_empty() {
        let verb = if feeding.len() == 1 { "sends" } else { "send" };
        let too = if lead.lead().work == GpuWork::GotWork { " too" } else { "" };
        remarks.push(format!("{} {verb} GPU tasks{too}.", and_list(&feeding)));
    }
    remarks
}

fn without_host(case: &Case, findings: &[Finding]) -> Verdict {
    let (accepted, open): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.is_accepted);
    let first_of = |severity| open.iter().find(|finding| finding.severity == severity);
    let (actor, sentence) = match first_of(Severity::Error).or(first_of(Severity::Warning)) {
        Some(gravest) => (Actor::Admin, format!("{}. {}", counts(&open), gravest.message)),
        None => (Actor::Nobody, all_clear(case, accepted.len())),
    };
    Verdict {
        outcome: Outcome::NoHost,
        sentence,
        actor,
        class: None,
        cause: None,
        project: None,
        seen: false,
    }
}

/// `2 errors and 1 warning`
fn counts(findings: &[&Finding]) -> String {
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        if number > 0 {
            counts.push(count(number, severity.word()));
        }
    }
    and_list(&counts)
}

fn all_clear(case: &Case, accepted: usize) -> String {
    if accepted > 0 {
        format!("No errors or warnings, apart from {}.", count(accepted, "accepted finding"))
    } else if case.project.is_spec_unknown() {
        "This page lists the project's app versions. Their limits are not public. \
        Add a host's page or event log to see whether one is for its GPU."
            .to_owned()
    } else {
        let files = if case.spec.is_some() { "the spec" } else { "the files" };
        format!("No errors or warnings. Server {} reads {files} as written.", case.server)
    }
}
