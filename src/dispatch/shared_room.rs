//! The limits that all resources of a host share, and that those served first can use up.

use super::job::{backlog, deadline, disk_room, is_non_cpu_intensive, job_seconds};
use super::requests::scheduled;
use super::task_limits::{Limits, covers};
use super::{Gate, Row, old_search};
use crate::host::{LimitScope, TaskLimit};
use crate::plan::{Resource, ServerView};
use crate::source::Sorting;

pub const SERVING_ORDER: [Resource; 5] =
    [Resource::AppleGpu, Resource::IntelGpu, Resource::Amd, Resource::Nvidia, Resource::Cpu];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SharedLimit {
    /// `total_limit` of `config_aux.xml`.
    Total,
    /// The preference `max_jobs`.
    Preference,
    Disk,
    /// `max_wus_to_send`
    Reply,
}

struct Room<'a> {
    limit: SharedLimit,
    tasks: f64,
    only_for: Option<&'a TaskLimit>,
}

/// The tasks that one resource is sent at the least. They may be of any of these rows.
struct Serving {
    rows: Vec<usize>,
    tasks: f64,
    /// A job's size would tell, and is not given.
    may_be_more: bool,
}

pub fn serve_in_turn(rows: &mut [Row], limits: &Limits, view: &ServerView) {
    let mut earlier = Vec::<Serving>::new();
    for resource in turns(rows, view) {
        let own: Vec<_> = (0..rows.len())
            .filter(|&index| rows[index].resource == resource && takes_room(&rows[index], view))
            .collect();
        for &index in &own {
            for (gate, passes) in gates(&rows[index], rows, &earlier, limits, view) {
                rows[index].pass(gate, passes);
            }
        }
        earlier.extend(serving(own, rows, limits, view));
    }
}

fn takes_room(row: &Row, view: &ServerView) -> bool {
    row.stopped.is_none() && !is_non_cpu_intensive(row, view)
}

fn turns(rows: &[Row], view: &ServerView) -> Vec<Resource> {
    let mut order = SERVING_ORDER.to_vec();
    if old_search::is_on(view) {
        let speed = |resource: &Resource| {
            let own = rows.iter().filter(|row| row.resource == *resource && row.stopped.is_none());
            own.map(|row| row.flops).fold(0.0, f64::max)
        };
        order.order_by(|one, other| speed(other).total_cmp(&speed(one)));
    }
    order
}

fn gates(
    row: &Row,
    rows: &[Row],
    earlier: &[Serving],
    limits: &Limits,
    view: &ServerView,
) -> Vec<(Gate, Option<bool>)> {
    if earlier.is_empty() {
        return Vec::new();
    }
    let gate = |room: Room| {
        let draws_on_it =
            |&index: &usize| room.only_for.is_none_or(|limit| covers(limit, &rows[index]));
        let takers: Vec<_> =
            earlier.iter().filter(|serving| serving.rows.iter().all(draws_on_it)).collect();
        let gate = Gate::RoomTaken { by: takers.last()?.rows[0], limit: room.limit };
        if takers.iter().map(|serving| serving.tasks).sum::<f64>() >= room.tasks {
            return Some((gate, Some(false)));
        }
        // The other two hold so many jobs of any usual size that they are only listed as not seen.
        let is_tight = room.only_for.is_some();
        (is_tight && takers.iter().any(|serving| serving.may_be_more)).then_some((gate, None))
    };
    rooms(row, limits, view).into_iter().filter_map(gate).collect()
}

fn rooms<'a>(row: &'a Row, limits: &'a Limits, view: &'a ServerView) -> Vec<Room<'a>> {
    let totals = limits.headroom(row, view).filter(|room| room.limit.scope == LimitScope::Total);
    let in_progress = totals.filter_map(|room| {
        let limit = if room.is_volunteers { SharedLimit::Preference } else { SharedLimit::Total };
        Some(Room { limit, tasks: room.tasks? as f64, only_for: Some(room.limit) })
    });
    let on_disk =
        disk_room(view).zip(view.context.job.disk).map(|(room, each)| (room / each).floor());
    let others = [(SharedLimit::Disk, on_disk), (SharedLimit::Reply, reply_limit(view))];
    let others = others
        .into_iter()
        .filter_map(|(limit, tasks)| Some(Room { limit, tasks: tasks?, only_for: None }));
    in_progress.chain(others).collect()
}

fn reply_limit(view: &ServerView) -> Option<f64> {
    let config = &view.context.config;
    let each = config.number("max_wus_to_send").or(config.has_main_file.then_some(10.0))?;
    let gpus: f64 = scheduled(view).map(|gpu| gpu.count.value().unwrap_or(1) as f64).sum();
    let processors =
        view.cpus().value()?.value + config.number("gpu_multiplier").unwrap_or_default() * gpus;
    (each > 0.0).then_some(each * processors)
}

fn serving(
    mut own: Vec<usize>,
    rows: &[Row],
    limits: &Limits,
    view: &ServerView,
) -> Option<Serving> {
    own.retain(|&index| rows[index].is_front_runner());
    let first = &rows[*own.first()?];
    let tasks = own
        .iter()
        .map(|&index| tasks_sent(&rows[index], rows, limits, view))
        .fold(f64::INFINITY, f64::min);
    let may_be_more = !view.host.room.wishes.is_unknown()
        && job_seconds(first.judged(rows), view).is_none()
        && tasks < own_room(first, limits, view);
    Some(Serving { rows: own, tasks, may_be_more })
}

/// Under the limits that are for its own resource alone.
fn own_room(row: &Row, limits: &Limits, view: &ServerView) -> f64 {
    let own = limits.headroom(row, view).filter(|room| room.limit.scope != LimitScope::Total);
    own.filter_map(|room| room.tasks).min().map_or(f64::INFINITY, |tasks| tasks as f64)
}

/// Enough to fill the idle devices and the time that is asked for, while each meets its deadline.
fn tasks_sent(row: &Row, rows: &[Row], limits: &Limits, view: &ServerView) -> f64 {
    let mut wishes = view.host.room.wishes.get().into_iter().flatten();
    let Some(wish) = wishes.find(|wish| wish.group == row.resource.group()) else { return 1.0 };
    let devices = row.devices(view);
    let mut tasks = (wish.idle_devices / devices).ceil();
    let judged = row.judged(rows);
    if let Some(each) = job_seconds(judged, view) {
        tasks = tasks.max((wish.seconds / (each * devices)).ceil());
        if let Some((allowed, queued)) = deadline(judged, view).zip(backlog(judged, view)) {
            tasks = tasks.min(((allowed - queued) / each).floor());
        }
    }
    tasks.max(1.0).min(own_room(row, limits, view))
}
