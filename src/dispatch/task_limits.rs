//! The limits on a host's tasks in progress: `sched_limit.h`.

use super::job::is_non_cpu_intensive;
use super::requests::own_resource;
use super::{Gate, Row};
use crate::host::{HeldTasks, LimitScope, TaskLimit};
use crate::plan::{Resource, ServerView};

/// The project's limits, and the volunteer's own.
pub struct Limits {
    of_project: Vec<TaskLimit>,
    of_volunteer: Option<TaskLimit>,
}

/// The limit that a host has room under for so many more tasks, if that is known.
pub struct Headroom<'a> {
    pub limit: &'a TaskLimit,
    pub is_volunteers: bool,
    most: Option<i64>,
    pub tasks: Option<i64>,
}

fn total(app: Option<String>, tasks: i64) -> TaskLimit {
    TaskLimit { app, scope: LimitScope::Total, tasks, is_per_processor: false }
}

impl Limits {
    pub fn new(view: &ServerView) -> Self {
        let own = view.context.preferences.number("max_jobs");
        Self {
            of_project: view.context.config.task_limits(),
            of_volunteer: own.map(|tasks| total(None, tasks as i64)),
        }
    }

    /// Under each limit that holds for this version.
    pub fn headroom<'a>(
        &'a self,
        row: &'a Row,
        view: &'a ServerView,
    ) -> impl Iterator<Item = Headroom<'a>> {
        // A job that is not CPU intensive is sent before some of the limits are looked at.
        let is_early = is_non_cpu_intensive(row, view);
        let of_project =
            self.of_project.iter().filter(move |_| !is_early || !view.host.is_anonymous());
        let of_volunteer = self.of_volunteer.iter().filter(move |_| !is_early);
        let all =
            of_project.map(|limit| (limit, false)).chain(of_volunteer.map(|limit| (limit, true)));
        all.filter(|(limit, _)| covers(limit, row))
            .map(|(limit, is_volunteers)| Headroom { is_volunteers, ..headroom(limit, row, view) })
    }

    pub fn apply(&self, row: &mut Row, view: &ServerView) {
        let one_at_a_time =
            is_non_cpu_intensive(row, view).then(|| total(Some(row.version.app.clone()), 1));
        let rooms = self
            .headroom(row, view)
            .chain(one_at_a_time.iter().map(|one| headroom(one, row, view)));
        let gates: Vec<_> =
            rooms.map(|room| (room.most.unwrap_or(room.limit.tasks), room.tasks)).collect();
        for (limit, tasks) in gates {
            row.pass(Gate::InProgress { limit }, tasks.map(|tasks| tasks > 0));
        }
    }
}

pub fn covers(limit: &TaskLimit, row: &Row) -> bool {
    let own_scope = if row.resource == Resource::Cpu { LimitScope::Cpu } else { LimitScope::Gpu };
    limit.tasks > 0
        // An app's own limit is looked up for the wrapper's version, so for its resource.
        && limit.app.as_ref().is_none_or(|app| *app == row.version.app && (row.carried.is_none() || limit.scope == LimitScope::Total))
        && [LimitScope::Total, own_scope].contains(&limit.scope)
}

fn headroom<'a>(limit: &'a TaskLimit, row: &Row, view: &ServerView) -> Headroom<'a> {
    let most = processors(limit, row.resource, view).map(|count| limit.tasks.saturating_mul(count));
    let tasks =
        most.zip(held(limit, row.resource, view)).map(|(most, held)| most.saturating_sub(held));
    Headroom { limit, is_volunteers: false, most, tasks }
}

fn processors(limit: &TaskLimit, resource: Resource, view: &ServerView) -> Option<i64> {
    if !limit.is_per_processor || limit.scope == LimitScope::Total {
        return Some(1);
    }
    match resource.group() {
        Some(group) => view.host.coproc(group)?.count.value(),
        None if view.context.config.is_on("non_cpu_intensive") => Some(1),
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
