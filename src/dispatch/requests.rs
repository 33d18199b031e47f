//! Which resources the host asks for, and which the volunteer refuses.

use crate::host::{Coproc, Group, OwnVersion, all, any};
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
    let own = match resource.group() {
        None => any([work.wants_cpu_seconds.value(), work.wants_cpu_instances.value()]),
        Some(group) => is_gpu_requested(view, group),
    };
    let in_general = work.wants_any_seconds.value();
    let is_asked = match names_resources(view) {
        Some(true) => own,
        Some(false) => in_general,
        None if own == in_general => own,
        None => None,
    };
    // A bare element does not show the flag, but a client that sets it asks for nothing.
    all([is_asked, Some(!work.declines_all.is_true())])
}

fn is_gpu_requested(view: &ServerView, group: Group) -> Option<bool> {
    match scheduled(view).find(|gpu| gpu.group == group) {
        Some(gpu) => any([gpu.wants_seconds.value(), gpu.wants_instances.value()]),
        None => view.host.is_settled(group).then_some(false),
    }
}

/// What a version in the request's own list uses.
pub fn own_resource(version: &OwnVersion) -> Resource {
    version.gpu_type.as_deref().map_or(Resource::Cpu, |name| Resource::of(Group::of_type(name)))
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
