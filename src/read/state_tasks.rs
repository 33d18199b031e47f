//! The tasks of one project in `client_state.xml`, each with what other elements say of it.

use std::collections::HashMap;

use super::project_parts::{Task, TaskActivity, Version, Workunits};
use super::xml::Element;

pub struct HeldTask {
    pub task: Task,
    pub version: Version,
    pub memory_bound: f64,
}

/// By the name of the task. The file lists them behind all projects.
pub fn activities<'a>(elements: &[Element<'a>]) -> HashMap<&'a str, TaskActivity> {
    let mut activities = HashMap::new();
    for group in elements.chunk_by(|_, next| next.name() != "result_name") {
        let number = |tag| {
            let element = group.iter().find(|element| element.name() == tag);
            element.and_then(|element| element.value()?.parse::<f64>().ok()).unwrap_or_default()
        };
        if let ("result_name", Some(name)) = (group[0].name(), group[0].value()) {
            let (slot, memory) = (number("slot") as u32, number("working_set_size_smoothed"));
            activities.insert(
                name,
                TaskActivity { slot, is_running: number("active_task_state") == 1.0, memory },
            );
        }
    }
    activities
}

/// A task without a version is left out.
pub fn held(
    tasks: Vec<Task>,
    workunits: &Workunits,
    versions: &[Version],
    activities: &HashMap<&str, TaskActivity>,
) -> Vec<HeldTask> {
    let complete = |mut task: Task| {
        task.activity = task.activity.or(activities.get(&*task.name).copied());
        let bound = workunits.field(&task, "<rsc_memory_bound>");
        let memory_bound = bound.and_then(|bound| bound.parse().ok()).unwrap_or_default();
        Some(HeldTask { version: task.version(workunits, versions)?, task, memory_bound })
    };
    tasks.into_iter().filter_map(complete).collect()
}
