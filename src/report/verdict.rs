//! The verdict: the answer, its cause and the next step.

use super::{Actor, GpuWork, Severity, Verdict};
use crate::case::Case;
use crate::diagnosis::{
    Diagnosis, Doubt, Obstacle, Outcome, Prediction, ProjectDiagnosis, Unseen, has_unbound_files,
};
use crate::findings::{self, Finding, behind_verdict};
use crate::words::{self, Audience, and_list, count, sentences};

pub fn describe(diagnosis: &Diagnosis, findings: &[Finding]) -> Verdict {
    let Some(project) = diagnosis.lead_project() else {
        return without_host(diagnosis.case, findings);
    };
    let (case, lead) = (diagnosis.case, project.lead());
    let warning = behind_verdict(project, findings).filter(|_| !lead.is_stopped());
    let mut parts = vec![match warning {
        Some(warning) => with_warning(case, project, warning),
        None => statement(case, project, findings),
    }];
    parts.extend(further_problems(case, project, warning));
    if case.scenario.attachments.chosen.is_none() {
        parts.extend(other_projects(diagnosis, project));
    }
    // Where nothing was seen this is the step already, unless a warning took the step's place.
    let is_choice_asked = !lead.is_seen() && lead.prediction.is_none() && warning.is_none();
    if has_unbound_files(case) && !is_choice_asked && !is_host_stopped(project) {
        parts.push(words::CHOOSE_PROJECT.to_owned());
    }
    let decision = lead.route.and_then(|route| route.decision);
    let rests_on_class = !lead.is_seen() || case.project.names_classes();
    Verdict {
        outcome: lead.outcome(),
        sentence: sentences(&parts),
        actor: findings::actor(project, findings),
        class: decision.filter(|_| rests_on_class).map(|decision| decision.rules.name.clone()),
        cause: lead.cause(),
        project: project.attachment.label().map(str::to_owned),
        seen: lead.is_shown(),
        checked: case.project.names_classes() || case.host.is_anonymous(),
        has_app: lead.outcome() == Outcome::Unknown
            && matches!(lead.prediction, Some(Prediction::Open(Doubt::Unseen(Unseen::Limits(_))))),
    }
}

/// What stops the host stops every project, and is said once.
pub fn is_host_stopped(project: &ProjectDiagnosis) -> bool {
    matches!(project.lead().obstacle(), Some(Obstacle::Host(_)))
}

fn further_problems(
    case: &Case,
    project: &ProjectDiagnosis,
    warning: Option<&Finding>,
) -> Vec<String> {
    let (mut own, mut of_others) = (Vec::new(), Vec::new());
    let is_first_said = warning.is_some_and(|warning| warning.is_further);
    for (gpu, problem) in project.further().skip(usize::from(is_first_said)) {
        let account = words::problem(case, project.attachment, gpu, problem, Audience::Report);
        if std::ptr::eq(gpu, project.lead()) {
            own.push(account.why.cause);
        } else {
            of_others.push(account.statement());
        }
    }
    let place = project.attachment.label().map_or(String::new(), |name| format!(" at {name}"));
    let more = (!own.is_empty()).then(|| format!("There is more to mend{place}."));
    more.into_iter().chain(own).chain(of_others).collect()
}

/// A fault that the text shows is worth more than "unknown", or than how a prediction came about.
fn with_warning(case: &Case, project: &ProjectDiagnosis, finding: &Finding) -> String {
    let lead = project.lead();
    let warning = sentences(&[&finding.message, &finding.advice]);
    let account = words::account(case, project.attachment, lead, Audience::Report);
    if lead.is_seen() {
        sentences(&[account.statement(), account.why.step, warning])
    } else if lead.outcome() == Outcome::Unknown {
        sentences(&[warning, account.answer])
    } else {
        sentences(&[account.answer, warning])
    }
}

/// What there is to say of one project.
pub fn statement(case: &Case, project: &ProjectDiagnosis, findings: &[Finding]) -> String {
    let account = words::account(case, project.attachment, project.lead(), Audience::Report);
    match behind_verdict(project, findings).filter(|_| project.lead().is_stopped()) {
        Some(finding) => sentences(&[&account.answer, &finding.message, &finding.advice]),
        None => sentences(&[account.statement(), account.why.step]),
    }
}

fn other_projects(diagnosis: &Diagnosis, lead: &ProjectDiagnosis) -> Vec<String> {
    let (mut troubled, mut feeding) = (Vec::new(), Vec::new());
    for project in diagnosis.projects.iter().filter(|project| project.number != lead.number) {
        let Some(name) = project.attachment.label() else { continue };
        if is_host_stopped(project) {
            continue;
        }
        if project.is_wrong() {
            troubled.push(name);
        } else if project.lead().work() == GpuWork::GotWork {
            feeding.push(name);
        }
    }
    let mut remarks = Vec::new();
    if !troubled.is_empty() {
        remarks.push(format!("GPU work also stops at {}.", and_list(&troubled)));
    }
    if !feeding.is_empty() {
        let verb = if feeding.len() == 1 { "sends" } else { "send" };
        let too = if lead.lead().work() == GpuWork::GotWork { " too" } else { "" };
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
        checked: true,
        has_app: false,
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
