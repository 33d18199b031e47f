//! Which resources the host asks for, and which the volunteer refuses.

use crate::host::{Coproc, Group, all, any};
use crate::plan::{Resource, ServerView};

/// A generic `<coproc>` is no resource: its work request is ignored.
pub fn scheduled<'a>(view: &ServerView<'a>) -> impl Iterator<Item = &'a Coproc> {
    view.devices().map(|(_, gpu)| gpu).filter(|gpu| gpu.group != Group::Other)
}

/// Whether the request names resources, in which case `work_req_seconds` plays no part.
pub fn names_resources(view: &ServerView) -> Option<bool> {
    let unseen = view.host.lists_all().then_some(false);
    let gpus = scheduled(view).map(|gpu| gpu.wants_seconds.value());
    any(gpus.chain([view.host.work.wants_cpu_seconds.value(), unseen]))
}

pub fn is_requested(view: &ServerView, resource: Resource) -> Option<bool> {
    let work = &view.host.work;
    let own =
        match resource.group().map(|group| (group, scheduled(view).find(|gpu| gpu.group == group)))
        {
            None => any([work.wants_cpu_seconds.value(), work.wants_cpu_instances.value()]),
            Some((_, Some(gpu))) => any([gpu.wants_seconds.value(), gpu.wants_instances.value()]),
            Some((group, None)) => view.host.is_settled(group).then_some(false),
        };
    let in_general = work.wants_any_seconds.value();
    let is_asked = match names_resources(view) {
        Some(true) => own,
        Some(false) => in_general,
        None => own.filter(|_| own == in_general),
    };
    // A bare element does not show the flag, but a client that sets it asks for nothing.
    all([is_asked, Some(!work.declines_all.is_true())])
}

/// The project preferences that stop every job of a resource.
pub fn refusing_switches(resource: Resource) -> &'static [&'static str] {
    match resource {
        Resource::Nvidia => &["no_cuda", "no_gpus"],
        Resource::Amd => &["no_ati", "no_gpus"],
        Resource::IntelGpu => &["no_intel_gpu", "no_gpus"],
        Resource::AppleGpu => &["no_apple_gpu", "no_gpus"],
        Resource::MinerAsic => &[],
        Resource::Cpu => &["no_cpu"],
    }
}
