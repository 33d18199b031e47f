//! One card idles while another of its kind works.

use super::exchanges::may_feed;
use super::holds::exclusions_of;
use crate::case::Case;
use crate::host::{Attachment, Batch, Cause, Coproc, Gpu, Host, HostEvent, Seen};

#[derive(Clone, Copy)]
pub enum IdleCard<'a> {
    /// The client takes another for the better one.
    LeftOut(&'a Gpu),
    Excluded {
        device: i64,
    },
    /// `app_config.xml` lets too few tasks run, and no other project has any.
    Limited {
        max_concurrent: i64,
        devices: i64,
    },
}

impl IdleCard<'_> {
    pub fn cause(self) -> Cause {
        match self {
            Self::LeftOut(_) => Cause::LesserGpuUnused,
            Self::Excluded { .. } => Cause::DeviceExcluded,
            Self::Limited { .. } => Cause::MaxConcurrent,
        }
    }
}

pub fn find<'a>(
    case: &Case<'a>,
    attachment: &Attachment,
    gpu: Option<&Coproc>,
) -> Vec<Seen<IdleCard<'a>>> {
    let Some(gpu) = gpu.filter(|_| may_feed(attachment, gpu)) else { return Vec::new() };
    let lesser = left_out(case.host).filter(|device| device.card.group == gpu.group);
    let lesser = lesser.map(|device| Seen { what: IdleCard::LeftOut(device), at: device.card.at });
    lesser.chain(excluded(case, attachment, gpu)).chain(limited(case, attachment, gpu)).collect()
}

/// The devices that the client does not use, though nobody asked for that.
pub fn left_out(host: &Host) -> impl Iterator<Item = &Gpu> {
    host.gpus.iter().filter(|gpu| {
        let is_on_purpose = host.saw(&HostEvent::GpusSwitchedOff)
            || host.saw(&HostEvent::Ignored { group: gpu.card.group, number: gpu.number });
        let is_used_otherwise =
            host.gpus.iter().any(|other| other.is_used() && other.is_duplicate_of(gpu));
        !gpu.is_used() && !is_on_purpose && !is_used_otherwise
    })
}

fn excluded<'a>(case: &Case, attachment: &Attachment, gpu: &Coproc) -> Option<Seen<IdleCard<'a>>> {
    let host = case.host;
    let excludes = |project, device| {
        exclusions_of(Some(gpu), project, host)
            .any(|one| one.what.is_for_all_apps && one.what.device.is_none_or(|own| own == device))
    };
    let is_fed = |device| {
        let mut projects = case.scenario.attachments.all.iter();
        projects.any(|project| may_feed(project, Some(gpu)) && !excludes(project, device))
    };
    let devices: Vec<_> = host
        .gpus
        .iter()
        .filter(|device| device.is_used() && device.card.group == gpu.group)
        .map(|device| device.number)
        .collect();
    exclusions_of(Some(gpu), attachment, host).find_map(|exclusion| {
        let device = exclusion.what.device.filter(|device| devices.contains(device))?;
        let has_other = devices.iter().any(|&other| !excludes(attachment, other));
        (has_other && !is_fed(device))
            .then_some(Seen { what: IdleCard::Excluded { device }, at: exclusion.at })
    })
}

fn batches<'a>(project: &'a Attachment, gpu: &'a Coproc) -> impl Iterator<Item = &'a Batch> {
    let all = project.queue.iter().flat_map(|queue| &queue.what.batches);
    all.filter(|batch| batch.processor.is(Some(gpu)))
}

fn limited<'a>(case: &Case, attachment: &Attachment, gpu: &Coproc) -> Option<Seen<IdleCard<'a>>> {
    let devices = gpu.count.value()?;
    let projects = &case.scenario.attachments.all;
    let on_board: i64 = projects.iter().flat_map(|one| batches(one, gpu)).fold(0, add_tasks);
    attachment.app_limits.iter().find_map(|limit| {
        let max_concurrent = limit.what.max_concurrent?;
        let covered = batches(attachment, gpu).filter(|batch| limit.what.covers(batch));
        let waiting = covered.fold(0, add_tasks).saturating_sub(max_concurrent);
        let what = IdleCard::Limited { max_concurrent, devices };
        (waiting > 0 && on_board - waiting < devices).then_some(Seen { what, at: limit.at })
    })
}

fn add_tasks(sum: i64, batch: &Batch) -> i64 {
    sum.saturating_add(batch.tasks.max(0))
}
