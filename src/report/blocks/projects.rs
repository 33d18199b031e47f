//! The table of projects.

use super::{Block, table};
use crate::report::{Actor, Project, Report};

pub const PROJECT_COLUMNS: [&str; 5] = ["Project", "Asked for", "Came", "For the GPU", "Who acts"];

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
