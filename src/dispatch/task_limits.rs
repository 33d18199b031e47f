//! The limits on a host's tasks in progress: `sched_limit.h`.

use super::job::is_non_cpu_intensive;
use super::requests::own_resource;
use super::{Gate, Row};
use crate::host::{HeldTasks, LimitScope, TaskLimit};
use crate::plan::{Resource, ServerView};

/// The project's limits, and the volunteer's own.
pub fn all_limits(view: &ServerView) -> Vec<TaskLimit> {
    let mut limits = view.context.config.task_limits();
    if let Some(tasks) = view.context.preferences.number("max_jobs") {
        limits.push(TaskLimit {
            app: None,
            scope: LimitScope::Total,
            tasks: tasks as i64,
            is_per_processor: false,
        });
    }
    limits.retain(|limit| limit.tasks > 0);
    limits
}

pub fn try_limits(row: &mut Row, limits: &[TaskLimit], view: &ServerView) {
    let app = Some(row.version.app.clone());
    let one_at_a_time = is_non_cpu_intensive(row, view).then(|| TaskLimit {
        app: app.clone(),
        scope: LimitScope::Total,
        tasks: 1,
        is_per_processor: false,
    });
    let own_scope = if row.resource == Resource::Cpu { LimitScope::Cpu } else { LimitScope::Gpu };
    for limit in limits.iter().chain(&one_at_a_time) {
        let covers_app = limit.app.is_none() || limit.app == app;
        let covers_resource = limit.scope == LimitScope::Total || limit.scope == own_scope;
        if !covers_app || !covers_resource {
            continue;
        }
        let most =
            processors(limit, row.resource, view).map(|count| limit.tasks.saturating_mul(count));
        let has_room = most.zip(held(limit, row.resource, view)).map(|(most, held)| held < most);
        row.pass(Gate::InProgress { limit: most.unwrap_or(limit.tasks) }, has_room);
    }
}

fn processors(limit: &TaskLimit, resource: Resource, view: &ServerView) -> Option<i64> {
    if !limit.is_per_processor || limit.scope == LimitScope::Total {
        return Some(1);
    }
    match resource.group() {
        Some(group) => view.host.coproc(group)?.count.value(),
        None => {
            let cpus = view.cpus().value()?.value;
            cpus.is_finite().then_some(cpus as i64)
        }
    }
}

fn held(limit: &TaskLimit, resource: Resource, view: &ServerView) -> Option<i64> {
    let counts = |tasks: &&HeldTasks| {
        let (app, own) = app_and_resource(tasks, view);
        (limit.app.is_none() || limit.app.as_deref() == app)
            && (limit.scope == LimitScope::Total || own == resource)
    };
    let held = view.host.room.tasks.get()?.iter().filter(counts);
    Some(held.map(|tasks| tasks.count).fold(0, i64::saturating_add))
}

/// From the request's own list of versions, or else guessed from the class's name.
fn app_and_resource<'a>(tasks: &HeldTasks, view: &ServerView<'a>) -> (Option<&'a str>, Resource) {
    let versions = view.host.work.own_versions.get();
    match tasks.version.and_then(|index| versions?.get(usize::try_from(index).ok()?)) {
        Some(version) => (Some(&version.app), own_resource(version)),
        None => (None, view.server.guess(&tasks.plan_class).0),
    }
}
