//! The reply to the volunteer, from a project's admin or from a helper on a forum.

use super::{Actor, Remedy, Replies, Voice};
use crate::case::Case;
use crate::diagnosis::{Conclusion, Diagnosis, ProjectDiagnosis, Reason};
use crate::findings::{Finding, Ruling, Subject};
use crate::words::{self, Audience, sentences};

/// `remedies` are those of the project that the verdict is about.
pub fn describe(
    diagnosis: &Diagnosis,
    findings: &[Finding],
    remedies: &[Remedy],
) -> Option<Replies> {
    let case = diagnosis.case;
    let lead = diagnosis.lead_project()?;
    let ruling = Ruling::new(lead, findings);
    let mut admin = about_lead(case, &ruling, remedies, Voice::Admin);
    admin[0].insert_str(0, "Thank you for the report. ");
    let mut helper = about_lead(case, &ruling, remedies, Voice::Helper);
    helper.extend(about_others(case, &other_projects(diagnosis, lead), findings));
    Some(Replies { admin, helper, usual: usual_voice(diagnosis) })
}

/// One paragraph or more on the project that the verdict is about.
fn about_lead(case: &Case, ruling: &Ruling, remedies: &[Remedy], voice: Voice) -> Vec<String> {
    let project = ruling.project;
    let mut paragraphs = vec![paragraph(case, ruling, voice)];
    if ruling.actor() == Actor::Volunteer && needs_admin_too(remedies) {
        paragraphs.push(also_on_project_side(voice).to_owned());
    }
    if project.lead().is_stopped() {
        let further = project.lead_gpu().further();
        paragraphs.extend(further.map(|more| about_gpu(case, project, &more.conclusion, voice)));
    }
    paragraphs.extend(project.neglected().map(|other| about_gpu(case, project, other, voice)));
    if let Some(finding) = ruling.caveat
        && !project.neglected().any(|other| finding.is_about_gpu_at_project(other))
    {
        paragraphs.extend(caveat(finding));
    }
    paragraphs
}

/// A helper's paragraph for each project at which the GPU is stopped, and one for all the rest.
fn about_others(case: &Case, projects: &[&ProjectDiagnosis], findings: &[Finding]) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let mut in_brief = Vec::new();
    for &project in projects {
        if project.lead().is_stopped() {
            paragraphs.push(paragraph(case, &Ruling::new(project, findings), Voice::Helper));
        } else {
            in_brief.push(answer(case, project, Voice::Helper));
        }
    }
    if !in_brief.is_empty() {
        paragraphs.push(sentences(&in_brief));
    }
    paragraphs
}

/// An admin answers for one project, so a reply about several is a helper's.
fn usual_voice(diagnosis: &Diagnosis) -> Voice {
    let is_about_one =
        diagnosis.projects.len() == 1 || diagnosis.case.scenario.attachments.chosen.is_some();
    if is_about_one { Voice::Admin } else { Voice::Helper }
}

/// Those that the input tells something about, the troubled ones first. What stops the host stops
/// every project, and is said once.
fn other_projects<'a>(
    diagnosis: &'a Diagnosis,
    lead: &ProjectDiagnosis,
) -> Vec<&'a ProjectDiagnosis<'a>> {
    if diagnosis.case.scenario.attachments.chosen.is_some() {
        return Vec::new();
    }
    let has_news = |project: &&ProjectDiagnosis| {
        let conclusion = project.lead();
        project.number != lead.number
            && conclusion.is_seen()
            && !matches!(conclusion.reason, Reason::Host(_))
    };
    let mut others: Vec<_> = diagnosis.projects.iter().filter(has_news).collect();
    others.sort_by_key(|project| !project.is_wrong());
    others
}

fn paragraph(case: &Case, ruling: &Ruling, voice: Voice) -> String {
    let project = ruling.project;
    let Some(root_cause) = ruling.root_cause else {
        return about_gpu(case, project, project.lead(), voice);
    };
    if let Some(own) = caveat(root_cause) {
        return sentences(&[answer(case, project, voice), own]);
    }
    sentences(&[
        &answer(case, project, voice),
        "The cause is a mistake in how the server is set up.",
        on_project_side(voice),
    ])
}

/// What the GPU gets at this project, without the cause.
fn answer(case: &Case, project: &ProjectDiagnosis, voice: Voice) -> String {
    words::account(case, project.attachment, project.lead(), Audience::Volunteer(voice)).answer
}

fn about_gpu(
    case: &Case,
    project: &ProjectDiagnosis,
    conclusion: &Conclusion,
    voice: Voice,
) -> String {
    let account = words::account(case, project.attachment, conclusion, Audience::Volunteer(voice));
    let why = &account.why;
    let step = match conclusion.actor {
        _ if project.is_excused => "",
        Actor::Volunteer => &why.step,
        _ if !why.for_volunteer.is_empty() => &why.for_volunteer,
        Actor::Nobody | Actor::Unknown => &why.step,
        Actor::Admin | Actor::Developer => on_project_side(voice),
    };
    sentences(&[&account.statement(), step])
}

/// What is wrong with the input is for whoever runs schedlens, not for the volunteer.
fn caveat(finding: &Finding) -> Option<String> {
    let is_for_volunteer =
        finding.actor == Actor::Volunteer && !matches!(finding.subject, Subject::Input(_));
    is_for_volunteer.then(|| sentences(&[&finding.message, &finding.advice]))
}

fn needs_admin_too(remedies: &[Remedy]) -> bool {
    let involves_project =
        |remedy: &Remedy| remedy.changes.iter().any(|change| change.actor != Actor::Volunteer);
    !remedies.is_empty() && remedies.iter().all(involves_project)
}

fn on_project_side(voice: Voice) -> &'static str {
    match voice {
        Voice::Admin => "That is on our side, so there is nothing for you to change.",
        Voice::Helper => "Only the project can change that, so please tell its admins.",
    }
}

fn also_on_project_side(voice: Voice) -> &'static str {
    match voice {
        Voice::Admin => "A change on our side is needed too.",
        Voice::Helper => "The project must make a change too.",
    }
}
