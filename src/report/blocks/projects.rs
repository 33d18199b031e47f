//! The tables of projects and of their problems.

use super::{Block, table};
use crate::report::{Actor, Problem, ProblemState, Project, Report};

const PROJECT_COLUMNS: [&str; 5] = ["Project", "Asked for", "Came", "For the GPU", "Who acts"];

pub fn project_cells(project: &Project) -> [String; 5] {
    let asked = match project.asked.as_deref() {
        Some([]) => "nothing".to_owned(),
        Some(processors) => processors.join(", "),
        None => "-".to_owned(),
    };
    let actor =
        if project.is_wrong && project.actor != Actor::Nobody { project.actor.word() } else { "-" };
    let came = project.came.as_deref().unwrap_or("-");
    [project.name.clone(), asked, came.to_owned(), project.brief.clone(), actor.to_owned()]
}

pub fn projects(report: &Report) -> Vec<Block> {
    if report.projects.is_empty() {
        return Vec::new();
    }
    let rows = report.projects.iter().map(|project| project_cells(project).to_vec());
    vec![table(&PROJECT_COLUMNS, rows.collect())]
}

/// Empty where it would only repeat the table of projects.
pub fn problems(report: &Report) -> Vec<Block> {
    let mut rows = Vec::new();
    let mut tells_more = false;
    for project in &report.projects {
        for gpu in &project.gpus {
            let place = match &gpu.name {
                Some(name) if project.gpus.len() > 1 => format!("{}: {name}", project.name),
                _ => project.name.clone(),
            };
            let shown = gpu.problems.iter().filter(|problem| !is_harmless(problem));
            for (index, problem) in shown.enumerate() {
                // What a server said can be long out of date.
                let may_be_stale = problem.actor != Actor::Volunteer && problem.last_seen.is_some();
                tells_more |= index > 0 || problem.count > 1 || may_be_stale || is_past(problem);
                rows.push(problem_cells(&place, problem));
            }
        }
    }
    if tells_more {
        vec![table(&["Where", "Problem", "Seen", "Who acts"], rows)]
    } else {
        Vec::new()
    }
}

fn is_past(problem: &Problem) -> bool {
    problem.state == ProblemState::Past
}

fn is_harmless(problem: &Problem) -> bool {
    problem.actor == Actor::Nobody && problem.last_seen.is_none() && problem.count == 1
}

fn problem_cells(place: &str, problem: &Problem) -> Vec<String> {
    let actor = match problem.actor {
        _ if is_past(problem) => "it is over",
        Actor::Nobody => "-",
        actor => actor.word(),
    };
    vec![place.to_owned(), problem.brief.clone(), seen(problem), actor.to_owned()]
}

fn seen(problem: &Problem) -> String {
    let minute = |time: &String| {
        time.rsplit_once(':').map_or(time.clone(), |(minute, _)| minute.replace('T', " "))
    };
    let first = problem.first_seen.as_ref().map(minute);
    let last = problem.last_seen.as_ref().map(minute);
    match (problem.count, first.zip(last)) {
        (1, None) => "-".to_owned(),
        (1, Some((_, last))) => last,
        (count, None) => format!("{count} times"),
        (count, Some((first, last))) => format!("{count} times, {first} to {last}"),
    }
}
