//! The reply to the volunteer, from a project's admin or from a helper on a forum.

use super::verdict::is_host_stopped;
use super::{Actor, Remedy, Replies, Voice};
use crate::case::Case;
use crate::diagnosis::{Diagnosis, GpuDiagnosis, Outcome, Problem, ProjectDiagnosis};
use crate::findings::{self, Finding, Subject, behind_verdict};
use crate::source::Sorting;
use crate::words::{self, Account, Audience, sentences};

/// `remedies` are those of the project that the verdict is about.
pub fn describe(
    diagnosis: &Diagnosis,
    findings: &[Finding],
    remedies: &[Remedy],
) -> Option<Replies> {
    let case = diagnosis.case;
    let lead = diagnosis.lead_project()?;
    let mut admin = about_lead(case, lead, findings, remedies, Voice::Admin);
    admin[0].insert_str(0, "Thank you for the report. ");
    let mut helper = about_lead(case, lead, findings, remedies, Voice::Helper);
    let others = other_projects(diagnosis, lead);
    helper.extend(about_others(case, &others, findings));
    admin.extend(success([lead]));
    helper.extend(success([lead].into_iter().chain(others)));
    Some(Replies { admin, helper, usual: usual_voice(diagnosis) })
}

/// One paragraph or more on the project that the verdict is about.
fn about_lead(
    case: &Case,
    project: &ProjectDiagnosis,
    findings: &[Finding],
    remedies: &[Remedy],
    voice: Voice,
) -> Vec<String> {
    let mut paragraphs = all_problems(case, project, findings, voice);
    if findings::actor(project, findings) == Actor::Volunteer && needs_admin_too(remedies) {
        paragraphs.push(also_on_project_side(voice).to_owned());
    }
    // Where all is prediction, one GPU says nothing of the next.
    let is_predicted = |gpu: &&GpuDiagnosis| !gpu.is_seen() && gpu.prediction.is_some();
    for gpu in project
        .gpus
        .iter()
        .filter(is_predicted)
        .filter(|gpu| is_predicted(&project.lead()) && !std::ptr::eq(*gpu, project.lead()))
    {
        let answer =
            words::account(case, project.attachment, gpu, Audience::Volunteer(voice)).answer;
        if !paragraphs.iter().any(|said| said.starts_with(&answer)) {
            paragraphs.push(answer);
        }
    }
    let warning = behind_verdict(project, findings).filter(|_| !project.lead().is_stopped());
    match warning.filter(|warning| !warning.is_further).and_then(for_volunteer) {
        None => paragraphs,
        Some(warning) if project.lead().is_seen() => [paragraphs, vec![warning]].concat(),
        // That built-in classes would accept the GPU is no good news beside a fault.
        Some(warning)
            if project.lead().outcome() == Outcome::Eligible && !case.project.names_classes() =>
        {
            vec![warning]
        }
        Some(warning) => [vec![warning], paragraphs].concat(),
    }
}

/// One paragraph, or else the answer and a numbered one for each thing that is in the way.
fn all_problems(
    case: &Case,
    project: &ProjectDiagnosis,
    findings: &[Finding],
    voice: Voice,
) -> Vec<String> {
    let (lead, answer) = (project.lead(), answer(case, project, voice));
    let mut said = vec![answer.clone()];
    let mut tell = |(gpu, problem): (&GpuDiagnosis, &Problem)| {
        let mut account =
            words::problem(case, project.attachment, gpu, problem, Audience::Volunteer(voice));
        if said.contains(&account.answer) {
            account.answer.clear();
        }
        said.push(account.answer.clone());
        with_step(project, &account, problem.actor, voice)
    };
    let is_list = lead.is_stopped()
        && project.further().next().is_some()
        && behind_verdict(project, findings).is_none();
    let first = lead.first().filter(|_| is_list).map(|first| (lead, first));
    let steps: Vec<_> = first.into_iter().chain(project.further()).map(&mut tell).collect();
    if first.is_none() {
        return [vec![paragraph(case, project, findings, voice)], steps].concat();
    }
    let opening = format!("{answer} {} things are in the way.", steps.len());
    let numbered = steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}"));
    [opening].into_iter().chain(numbered).collect()
}

/// So that the volunteer knows when to stop. A guess ends with its question instead.
fn success<'a>(projects: impl IntoIterator<Item = &'a ProjectDiagnosis<'a>>) -> Option<String> {
    let wrong = projects.into_iter().filter(|project| !project.is_excused);
    let mut problems = wrong.flat_map(|project| {
        let first = project.lead().first().filter(|_| project.lead().is_stopped());
        first.into_iter().chain(project.further().map(|(_, problem)| problem))
    });
    let first =
        problems.find(|problem| problem.actor == Actor::Volunteer && problem.needs_mending())?;
    Some(words::success(first.obstacle).to_owned())
}

/// A helper's paragraph for each project at which the GPU is stopped, and one for all the rest.
fn about_others(case: &Case, projects: &[&ProjectDiagnosis], findings: &[Finding]) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let mut in_brief = Vec::new();
    for &project in projects {
        if project.lead().is_stopped() {
            paragraphs.extend(all_problems(case, project, findings, Voice::Helper));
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

/// Those that the input tells something about, the troubled ones first.
fn other_projects<'a>(
    diagnosis: &'a Diagnosis,
    lead: &ProjectDiagnosis,
) -> Vec<&'a ProjectDiagnosis<'a>> {
    if diagnosis.case.scenario.attachments.chosen.is_some() {
        return Vec::new();
    }
    let has_news = |project: &&ProjectDiagnosis| {
        project.number != lead.number && project.lead().is_seen() && !is_host_stopped(project)
    };
    let mut others: Vec<_> = diagnosis.projects.iter().filter(has_news).collect();
    others.order_by_key(|project| !project.is_wrong());
    others
}

fn paragraph(
    case: &Case,
    project: &ProjectDiagnosis,
    findings: &[Finding],
    voice: Voice,
) -> String {
    let lead = project.lead();
    let Some(root_cause) = behind_verdict(project, findings).filter(|_| lead.is_stopped()) else {
        let account = words::account(case, project.attachment, lead, Audience::Volunteer(voice));
        let actor = lead.first().map_or(Actor::Nobody, |first| first.actor);
        return with_step(project, &account, actor, voice);
    };
    if let Some(own) = for_volunteer(root_cause) {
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

fn with_step(project: &ProjectDiagnosis, account: &Account, actor: Actor, voice: Voice) -> String {
    let why = &account.why;
    let step = match actor {
        _ if project.is_excused => "",
        Actor::Volunteer => &why.step,
        _ if !why.for_volunteer.is_empty() => &why.for_volunteer,
        Actor::Nobody | Actor::Unknown => &why.step,
        Actor::Admin | Actor::Developer => on_project_side(voice),
    };
    sentences(&[&account.statement(), step])
}

/// What is wrong with the input is for whoever runs schedlens, not for the volunteer.
fn for_volunteer(finding: &Finding) -> Option<String> {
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
        Voice::Helper => words::TELL_THE_ADMINS,
    }
}

fn also_on_project_side(voice: Voice) -> &'static str {
    match voice {
        Voice::Admin => "A change on our side is needed too.",
        Voice::Helper => "The project must make a change too.",
    }
}
