//! A row for each project: what was asked, what came, the cause and who must act.

use super::{GpuAtProject, Problem, ProblemState, Project, verdict};
use crate::case::Case;
use crate::diagnosis::{self, Diagnosis, GpuDiagnosis, ProjectDiagnosis};
use crate::findings::{self, Finding};
use crate::host::{Answer, Exchange, Group, Processor};
use crate::words::{self, Audience, count};

pub fn describe(diagnosis: &Diagnosis, findings: &[Finding]) -> Vec<Project> {
    let case = diagnosis.case;
    let mut rows = Vec::new();
    for project in &diagnosis.projects {
        let Some(name) = project.attachment.label() else { continue };
        let lead = project.lead();
        let exchange = project.exchange();
        rows.push(Project {
            name: name.to_owned(),
            outcome: lead.work(),
            cause: lead.cause(),
            actor: findings::actor(project, findings),
            is_wrong: project.is_wrong(),
            asked: exchange.and_then(asked),
            came: exchange.and_then(came),
            brief: brief(case, project),
            sentence: verdict::statement(case, project, findings),
            gpus: project.gpus.iter().map(|own| gpu(case, project, own)).collect(),
        });
    }
    rows
}

fn gpu(case: &Case, project: &ProjectDiagnosis, diagnosis: &GpuDiagnosis) -> GpuAtProject {
    let problem = |found: &diagnosis::Problem| Problem {
        cause: found.cause,
        state: if found.is_past { ProblemState::Past } else { ProblemState::Current },
        actor: found.actor,
        first_seen: found.times.first.map(|time| time.to_string()),
        last_seen: found.times.last.map(|time| time.to_string()),
        count: found.times.count.max(1).unsigned_abs(),
        brief: words::problem(case, project.attachment, diagnosis, found, Audience::Report)
            .why
            .brief,
    };
    let gpu = diagnosis.gpu;
    GpuAtProject {
        group: gpu.map(|gpu| gpu.group),
        name: gpu.map(|gpu| gpu.name().to_owned()),
        outcome: diagnosis.supply(),
        brief: words::account(case, project.attachment, diagnosis, Audience::Report).why.brief,
        problems: diagnosis.problems.iter().map(problem).collect(),
    }
}

fn brief(case: &Case, project: &ProjectDiagnosis) -> String {
    let brief = |gpu| words::account(case, project.attachment, gpu, Audience::Report).why.brief;
    let mut parts = vec![brief(project.lead())];
    for (other, _) in project.further().filter(|(gpu, _)| !std::ptr::eq(*gpu, project.lead())) {
        parts.extend(other.gpu.map(|gpu| format!("{}: {}", gpu.name(), brief(other))));
    }
    parts.join(". ")
}

fn asked(exchange: &Exchange) -> Option<Vec<String>> {
    let processors = exchange.asked.as_ref()?;
    Some(processors.iter().map(|&processor| label(processor).to_owned()).collect())
}

fn label(processor: Processor) -> &'static str {
    match processor {
        Processor::Cpu => "CPU",
        Processor::AnyGpu | Processor::Gpu(Group::Other) => "GPU",
        Processor::Gpu(group) => group.log_name(),
    }
}

fn came(exchange: &Exchange) -> Option<String> {
    if let Answer::Failed(_) = exchange.answer {
        return Some("no answer".to_owned());
    }
    Some(match exchange.tasks() {
        Some(Exchange::UNCOUNTED) => "tasks".to_owned(),
        Some(..=0) => "no tasks".to_owned(),
        Some(number) => count(number as usize, "task"),
        None if exchange.is_answered() => "no tasks".to_owned(),
        None => return None,
    })
}
