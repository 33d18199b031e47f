//! One card idles while another of its kind works.

use super::exchanges::may_feed;
use super::holds::exclusions_of;
use crate::case::Case;
use crate::client::{Curb, DeviceLoad};
use crate::host::{Attachment, Cause, Coproc, Gpu, HoldReason, Host, HostEvent, Seen, Trouble};

#[derive(Clone, Copy)]
pub enum IdleCard<'a> {
    /// The client takes another for the better one.
    LeftOut(&'a Gpu),
    Excluded {
        device: i64,
    },
    /// A limit keeps every task off it.
    Limited(&'a DeviceLoad<'a>),
    /// The client keeps to a limit that no given file sets: it has been mended, or was not given.
    OldLimit,
}

impl IdleCard<'_> {
    pub fn cause(self) -> Cause {
        match self {
            Self::LeftOut(_) => Cause::LesserGpuUnused,
            Self::Excluded { .. } => Cause::DeviceExcluded,
            Self::OldLimit => Cause::MaxConcurrent,
            Self::Limited(load) => match load.curb {
                Some(Curb::Cpus { .. }) => Cause::CpuLimit,
                Some(Curb::Memory) => Cause::Memory,
                Some(Curb::ShareTooLarge(_)) => Cause::AppConfigGpuUsage,
                _ => Cause::MaxConcurrent,
            },
        }
    }
}

pub fn find<'a>(
    case: &'a Case<'a>,
    attachment: &Attachment,
    gpu: Option<&Coproc>,
) -> Vec<Seen<IdleCard<'a>>> {
    let Some(gpu) = gpu.filter(|_| may_feed(attachment, gpu)) else { return Vec::new() };
    let lesser = left_out(case.host).filter(|device| device.card.group == gpu.group);
    let lesser = lesser.map(|device| Seen { what: IdleCard::LeftOut(device), at: device.card.at });
    let limited = limited(case, attachment, gpu)
        .map(|load| Seen { what: IdleCard::Limited(load), at: load.at });
    lesser
        .chain(excluded(case, attachment, gpu))
        .chain(limited.filter(|_| working_cards(case, gpu) > 0))
        .chain(old_limit(case, attachment, gpu))
        .collect()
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

/// The devices on which a limit lets none of this project's tasks run.
pub fn limited<'a>(
    case: &'a Case<'a>,
    attachment: &Attachment,
    gpu: &Coproc,
) -> impl Iterator<Item = &'a DeviceLoad<'a>> {
    case.loads.iter().filter(move |load| {
        let project = load.project.and_then(|number| case.scenario.attachments.all.get(number));
        load.tasks == 0
            && load.device.card.group == gpu.group
            && project.is_some_and(|project| std::ptr::eq(project, attachment))
            && matches!(
                load.curb,
                Some(
                    Curb::MaxConcurrent(_)
                        | Curb::Cpus { .. }
                        | Curb::Memory
                        | Curb::ShareTooLarge(_)
                )
            )
    })
}

/// The log tells of a limit, and the state shows fewer cards at work than the files would feed.
fn old_limit<'a>(case: &Case, attachment: &Attachment, gpu: &Coproc) -> Option<Seen<IdleCard<'a>>> {
    let mut episodes = attachment.history.episodes.iter();
    let limit = episodes.find(|one| one.trouble == Trouble::Held(HoldReason::MaxConcurrent))?;
    let batches = case.scenario.attachments.all.iter().flat_map(Attachment::batches);
    let own = batches.filter(|batch| batch.processor.is(Some(gpu)));
    let busy_cards =
        own.map(|batch| batch.running as f64 * batch.gpus).sum::<f64>().ceil() as usize;
    (1..working_cards(case, gpu))
        .contains(&busy_cards)
        .then_some(Seen { what: IdleCard::OldLimit, at: limit.times.last_at })
}

/// The cards of this kind that have a task to run, by the files as they are.
pub fn working_cards(case: &Case, gpu: &Coproc) -> usize {
    case.loads.iter().filter(|load| load.tasks > 0 && load.device.card.group == gpu.group).count()
}
