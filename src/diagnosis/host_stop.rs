//! What keeps a host from GPU work at every project.

use super::{Stage, UnusableDriver, missing_types};
use crate::case::Case;
use crate::client;
use crate::host::{
    Activity, Actor, Cause, DeviceKind, Group, Host, HostEvent, Inventory, Pause, PauseReason,
    Seen, Version,
};
use crate::source::Sorting;

#[derive(Clone, Copy, PartialEq)]
pub enum HostStop<'a> {
    DetectionFailed,
    DriverCrashed { query: &'a str },
    DriverHung { query: &'a str },
    ServiceInstall,
    GpusSwitchedOff,
    OpenClSwitchedOff,
    Ignored { group: Group, number: i64 },
    NoGpu(Undetected<'a>),
    RemoteDesktop,
    NeverIdleEnough,
    Paused(Pause),
}

/// Why the client's list of GPUs is empty.
#[derive(Clone, Copy, PartialEq)]
pub enum Undetected<'a> {
    /// The client drops a device if one query fails, or its answer is too long.
    Dropped {
        device: &'a str,
        query: &'a str,
    },
    /// The driver lists a GPU now.
    NotReported {
        device: &'a str,
    },
    /// The maker's own tool lists one.
    SeenByDriver(Group),
    /// Tasks or app versions show that the client has had one.
    Lost(Group),
    OnBus(Group),
    Unusable(UnusableDriver),
    NoOpenClLibrary,
    NoOpenClDriver,
    DriverFindsNothing,
    InSnap,
    NoOpenClDevices,
    Unexplained,
}

impl<'a> HostStop<'a> {
    /// For an event that stops the GPUs whatever else is known.
    fn of(event: &'a HostEvent) -> Option<Self> {
        Some(match event {
            HostEvent::DetectionFailed => Self::DetectionFailed,
            HostEvent::DriverCrashed(query) => Self::DriverCrashed { query },
            HostEvent::DriverHung(query) => Self::DriverHung { query },
            HostEvent::ServiceInstall => Self::ServiceInstall,
            HostEvent::GpusSwitchedOff => Self::GpusSwitchedOff,
            HostEvent::NeverIdleEnough => Self::NeverIdleEnough,
            HostEvent::RemoteDesktop => Self::RemoteDesktop,
            &HostEvent::Paused(pause) if pause.reason != PauseReason::Passing => {
                Self::Paused(pause)
            }
            _ => return None,
        })
    }

    /// The same for an event of the history, when no list of devices is left to go by.
    pub(super) fn remembered(event: &'a HostEvent) -> Option<Self> {
        let had_none = *event == HostEvent::NoUsableGpus;
        Self::of(event).or(had_none.then_some(Self::NoGpu(Undetected::Unexplained)))
    }

    /// Whether it comes and goes with what the computer is doing.
    pub fn is_automatic(&self) -> bool {
        matches!(self, Self::Paused(pause) if pause.reason != PauseReason::UserRequest)
    }

    pub fn cause_and_actor(self) -> (Cause, Actor) {
        use PauseReason::{BatteryHot, System, TransferLimit};
        let cause = match self {
            // The only safe step is to wait.
            Self::Paused(Pause { reason: BatteryHot | System | TransferLimit, .. }) => {
                return (Cause::Suspended, Actor::Nobody);
            }
            Self::Paused(_) | Self::RemoteDesktop | Self::NeverIdleEnough => Cause::Suspended,
            Self::GpusSwitchedOff | Self::OpenClSwitchedOff | Self::Ignored { .. } => {
                Cause::GpuIgnored
            }
            _ => Cause::NoGpu,
        };
        (cause, Actor::Volunteer)
    }

    pub fn stage(self) -> Stage {
        match self {
            _ if self.pauses_only_gpu() => Stage::App,
            Self::Paused(_) => Stage::Dispatched,
            _ => Stage::Detected,
        }
    }

    /// The client then still asks for GPU tasks, and gets them.
    pub fn pauses_only_gpu(&self) -> bool {
        matches!(self, Self::NeverIdleEnough | Self::Paused(Pause { activity: Activity::Gpu, .. }))
    }

    /// Lower is mended first. Among pauses, so is the wider one.
    fn rank(&self) -> (u8, Option<Activity>) {
        match self {
            Self::DetectionFailed | Self::DriverCrashed { .. } | Self::DriverHung { .. } => {
                (0, None)
            }
            Self::ServiceInstall => (1, None),
            Self::GpusSwitchedOff | Self::OpenClSwitchedOff | Self::Ignored { .. } => (2, None),
            Self::NoGpu(_) => (3, None),
            Self::RemoteDesktop | Self::NeverIdleEnough => (4, None),
            Self::Paused(pause) => (if self.is_automatic() { 6 } else { 5 }, Some(pause.activity)),
        }
    }
}

/// In the order in which they must be mended.
pub fn host_stops<'a>(case: &Case<'a>) -> Vec<Seen<HostStop<'a>>> {
    let host = case.host;
    let has_no_gpu = host.lists_all() && host.coprocs.is_empty();
    let mut stops = Vec::new();
    for event in &host.events {
        let stop = match event.what {
            HostEvent::OpenClSwitchedOff if has_no_gpu => HostStop::OpenClSwitchedOff,
            HostEvent::Ignored { group, number } if host.coprocs.is_empty() => {
                HostStop::Ignored { group, number }
            }
            _ if let Some(stop) = HostStop::of(&event.what) => stop,
            _ => continue,
        };
        stops.push(Seen { what: stop, at: event.at });
    }
    if has_no_gpu && host.gpus.is_empty() && without_opencl_gpu(case).is_none() {
        let at = host.event(&HostEvent::NoUsableGpus).and_then(|event| event.at);
        stops.push(Seen { what: HostStop::NoGpu(why_undetected(case)), at });
    }
    stops.order_by_key(|stop| stop.what.rank());
    stops
}

/// Why a listing of OpenCL's shows no GPU, where CUDA may yet have one.
pub fn without_opencl_gpu<'a>(case: &Case<'a>) -> Option<Undetected<'a>> {
    let host = case.host;
    let is_open = case.resolved.is_predicted && host.leaves_cuda_open() && host.lists_all();
    (is_open && host.all_cards().next().is_none())
        .then(|| why_undetected(case))
        .filter(|why| !matches!(why, Undetected::Dropped { .. }))
}

fn why_undetected<'a>(case: &Case<'a>) -> Undetected<'a> {
    let host = case.host;
    let present =
        case.resolved.comparison.as_ref().and_then(|comparison| comparison.present.first());
    let inventory = host.inventory.as_ref().filter(|_| case.resolved.is_predicted);
    let has_no_platform =
        |inventory: &Inventory| inventory.platforms.as_ref().is_some_and(Vec::is_empty);
    let unusable = UnusableDriver::all_on(host).first().copied();
    if let Some(dropped) = Undetected::dropped_devices(host).first() {
        dropped.what
    } else if let Some(barrier @ UnusableDriver::Barred(..)) = unusable {
        Undetected::Unusable(barrier)
    } else if let Some(gpu) = present {
        Undetected::NotReported { device: gpu.name() }
    } else if let Some(group) = first_group(host, HostEvent::DriverSeesCard) {
        Undetected::SeenByDriver(group)
    } else if let Some(driver) = unusable {
        Undetected::Unusable(driver)
    } else if let Some(group) = lost_group(host).filter(|_| inventory.is_none()) {
        Undetected::Lost(group)
    } else if host.saw(&HostEvent::NoOpenClLoader)
        || inventory.is_some_and(|inventory| inventory.has_no_library)
    {
        Undetected::NoOpenClLibrary
    } else if host.saw(&HostEvent::NoOpenClDriver) || inventory.is_some_and(has_no_platform) {
        let is_registered = host.saw(&HostEvent::DriverRegistered);
        if is_registered { Undetected::DriverFindsNothing } else { Undetected::NoOpenClDriver }
    } else if host.saw(&HostEvent::InSnap) {
        Undetected::InSnap
    } else if host.saw(&HostEvent::NoOpenClDevices) || inventory.is_some() {
        Undetected::NoOpenClDevices
    } else if let Some(group) = first_group(host, HostEvent::CardOnBus) {
        Undetected::OnBus(group)
    } else {
        Undetected::Unexplained
    }
}

fn first_group(host: &Host, event: fn(Group) -> HostEvent) -> Option<Group> {
    Group::NAMED.into_iter().find(|&group| host.saw(&event(group)))
}

fn lost_group(host: &Host) -> Option<Group> {
    let mut groups = missing_types(host).into_iter().map(|missing| Group::of_type(missing.what));
    groups.find(|&group| group != Group::Other)
}

impl<'a> Undetected<'a> {
    pub fn dropped_devices(host: &'a Host) -> Vec<Seen<Self>> {
        let version = host.machine.client.value().unwrap_or(Version::NEWEST_CLIENT);
        let mut dropped = Vec::new();
        for (_, device) in host.inventory.iter().flat_map(Inventory::devices) {
            if device.kind != DeviceKind::Cpu
                && let Some(query) = client::reason_dropped(device, version)
            {
                let name = device.opencl.name.text().unwrap_or("a device");
                dropped.push(Seen { what: Self::Dropped { device: name, query }, at: device.at });
            }
        }
        dropped
    }
}
