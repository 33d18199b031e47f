//! Whether a job of the chosen version may go to the host: `get_score` and `wu_is_infeasible_fast`.

use super::admission::has_redundancy_class;
use super::{Gate, Row};
use crate::host::{GB, Os, any};
use crate::plan::ServerView;

pub fn try_job(row: &mut Row, view: &ServerView) {
    let context = view.context;
    let app = row.version.settings;
    let selected = context.preferences.selected_apps();
    let redundancy = match app.redundancy {
        0 => context.config.number("homogeneous_redundancy").unwrap_or_default() as i64,
        own => own,
    };
    row.pass(Gate::BetaApp, Some(!app.is_beta || context.preferences.is_on("allow_beta_work")));
    if !selected.is_empty() {
        row.pass(Gate::AppNotSelected, app.id.map(|id| selected.contains(&id)));
    }
    row.pass(Gate::Redundancy, has_redundancy_class(view, redundancy));
    if let Some(needed) = context.job.memory {
        row.pass(Gate::Memory, fits_memory(needed, view));
    }
    if let Some(needed) = context.job.disk {
        row.pass(Gate::Disk, disk_room(view).map(|room| needed <= room));
    }
    if let Some(needed) = context.job.bandwidth {
        let speed = view.host.room.download_speed.value();
        row.pass(Gate::Bandwidth, speed.map(|speed| speed == 0.0 || needed <= speed));
    }
    if let Some(allowed) = deadline(row, view) {
        // An idle processor always gets a first job.
        let is_idle = backlog(row, view).map(|seconds| seconds == 0.0);
        let is_in_time = run_seconds(row, view).map(|seconds| seconds <= allowed);
        row.pass(Gate::Deadline, any([is_idle, is_in_time]));
    }
}

/// In seconds, if the server checks it and the input gives a job's size.
pub fn deadline(row: &Row, view: &ServerView) -> Option<f64> {
    let context = view.context;
    let is_checked = context.job.operations.is_some()
        && !context.config.is_on("ignore_delay_bound")
        && !is_non_cpu_intensive(row, view);
    context.job.seconds.filter(|_| is_checked)
}

fn fits_memory(needed: f64, view: &ServerView) -> Option<bool> {
    let usable = view.usable_ram().value()?;
    if needed <= usable.low {
        Some(true)
    } else if needed > usable.high {
        Some(false)
    } else {
        None
    }
}

pub fn is_non_cpu_intensive(row: &Row, view: &ServerView) -> bool {
    row.version.settings.is_non_cpu_intensive || view.context.config.is_on("non_cpu_intensive")
}

/// Whether a version for this platform can address the job's memory.
pub fn can_address(platform: &str, view: &ServerView) -> bool {
    let most = match Os::named_in(platform) {
        _ if platform.contains("64") => return true,
        _ if view.host.is_anonymous() => 2.0 * GB,
        Some(Os::Windows) => 2.0 * GB,
        Some(Os::Linux) => 3.0 * GB,
        _ => 4.0 * GB,
    };
    view.context.job.memory.is_none_or(|needed| needed <= most)
}

/// The bytes that the server lets a job use.
pub fn disk_room(view: &ServerView) -> Option<f64> {
    let room = &view.host.room;
    let by_server = view.context.config.number("default_disk_min_free_gb").unwrap_or(1.0) * GB;
    let mut bytes =
        room.disk_free.value()? - room.disk_to_leave.value().unwrap_or_default().max(by_server);
    if let Some(used) = room.disk_used_by_boinc.value().filter(|&used| used > 0.0) {
        let by_share = room
            .disk_most_percent
            .value()
            .zip(room.disk_total.value())
            .map(|(percent, total)| total * percent / 100.0);
        for most in
            [by_share, room.disk_most.value()].into_iter().flatten().filter(|&most| most > 0.0)
        {
            bytes = bytes.min(most - used);
        }
    }
    Some(bytes.max(0.0))
}

pub fn backlog(row: &Row, view: &ServerView) -> Option<f64> {
    let own =
        view.host.room.backlogs.get()?.iter().find(|backlog| backlog.group == row.resource.group());
    Some(own.map_or(0.0, |backlog| backlog.seconds))
}

/// Until a first job would be done.
pub fn run_seconds(row: &Row, view: &ServerView) -> Option<f64> {
    Some(backlog(row, view)? + job_seconds(row, view)?)
}

/// By the estimate for a version that has no statistics yet. That takes any GPU to be ten times as
/// fast as a CPU.
pub fn job_seconds(row: &Row, view: &ServerView) -> Option<f64> {
    let room = &view.host.room;
    let is_gpu = row.resource.group().is_some();
    let speed = match row.decision {
        Some(decision) => {
            let usage = decision.usage(view);
            let gpus = if is_gpu { usage.gpus } else { 0.0 };
            view.host.machine.cpu_flops.value()? * (usage.cpus + 10.0 * gpus)
        }
        None => row.flops,
    };
    let share = if is_gpu { room.gpu_share.value()? } else { room.cpu_share.value()? };
    let seconds = view.context.job.operations? / speed / share.clamp(0.1, 1.0);
    seconds.is_finite().then_some(seconds)
}
