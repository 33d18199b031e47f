//! Tasks that arrive and cannot run.

use super::holds::stranding_exclusion;
use super::idle_cards::{IdleCard, limited, working_cards};
use crate::apps::Lookup;
use crate::case::Case;
use crate::client::DeviceLoad;
use crate::host::{
    Actor, Attachment, Cause, Coproc, Group, Host, HostEvent, Interface, Lack, ProjectEvent, Seen,
    Setback,
};
use crate::source::{Sorting, Span};

#[derive(Clone, Copy)]
pub enum TaskFault<'a> {
    /// The name is `None` where the input does not give it.
    MissingType {
        name: Option<&'a str>,
        is_in_app_info: bool,
    },
    /// The GPU could have this interface, and its driver is not installed.
    MissingDriver(Interface),
    /// The client takes the class's name to need an interface that no such GPU has.
    MisleadingName(Interface),
    NoVersion,
    /// The type is empty where the library did not print it.
    LookupFailed {
        gpu_type: &'a str,
    },
    AppRefused {
        words: &'a str,
    },
    Failed {
        exit_code: Option<i64>,
    },
    Lacked(Lack),
    Setback(Setback),
    /// A limit or a share keeps them off this card, and no other has any.
    Limited(&'a DeviceLoad<'a>),
    /// The file is mended, and each task is still booked for this many cards.
    OldShare(f64),
}

/// Tasks whose processor is not told are held against a GPU only if it may have had any.
pub fn setbacks<'a>(
    attachment: &Attachment,
    gpu: Option<&Coproc>,
    may_have_tasks: bool,
) -> Vec<Seen<TaskFault<'a>>> {
    let is_own = |setback: &Setback| setback.processor.map_or(may_have_tasks, |own| own.is(gpu));
    let mut own: Vec<_> =
        attachment.setbacks().filter(|seen| is_own(&seen.what) && seen.what.is_lasting()).collect();
    own.order_by_key(|setback| setback.what.mishap);
    own.into_iter().map(|setback| setback.map(TaskFault::Setback)).collect()
}

/// What the slots of this project's tasks for this GPU hold.
pub fn in_slots<'a>(attachment: &'a Attachment, gpu: Option<&Coproc>) -> Vec<Seen<TaskFault<'a>>> {
    TaskFault::printed(attachment.events.iter().filter_map(|event| match &event.what {
        ProjectEvent::TaskPrinted { processor, what } if processor.is(gpu) => {
            Some((what, event.at))
        }
        _ => None,
    }))
}

pub fn kept_waiting<'a>(
    case: &'a Case<'a>,
    attachment: &Attachment,
    gpu: &Coproc,
) -> Option<Seen<TaskFault<'a>>> {
    let cards = working_cards(case, gpu);
    if cards == 0 {
        let load = limited(case, attachment, gpu).next()?;
        return Some(Seen { what: TaskFault::Limited(load), at: load.at });
    }
    let own = || attachment.batches().filter(|batch| batch.processor.is(Some(gpu)));
    let share = own().map(|batch| batch.gpus).reduce(f64::min)?;
    let limit = attachment.app_limits.iter().rfind(|limit| limit.what.gpu_usage.is_some())?;
    (share > cards as f64 && own().all(|batch| batch.running == 0))
        .then_some(Seen { what: TaskFault::OldShare(share), at: limit.at })
}

/// The GPU types that tasks or app versions need, and that the client lacks or calls missing.
pub fn missing_types(host: &Host) -> Vec<Seen<&str>> {
    let lacks_interface =
        host.events.iter().any(|event| matches!(event.what, HostEvent::MissingInterface(_)));
    let mut missing = Vec::new();
    for event in &host.events {
        let name = match &event.what {
            // The client also calls a GPU missing that only lacks an interface.
            HostEvent::MissingType(name) | HostEvent::DiscardedType(name)
                if !lacks_interface || host.has_type(name) != Some(true) =>
            {
                name
            }
            HostEvent::NeedsType(name) if host.has_type(name) == Some(false) => name,
            _ => continue,
        };
        missing.push(Seen { what: name.as_str(), at: event.at });
    }
    missing
}

/// A missing type that was written for this GPU, under another client or by hand.
pub fn missing_type<'a>(
    host: &'a Host,
    attachment: &Attachment,
    gpu: Option<&Coproc>,
) -> Option<Seen<TaskFault<'a>>> {
    let is_for_gpu = |name: &str| {
        gpu.is_none_or(|gpu| {
            let is_apples = name.to_ascii_lowercase().starts_with("apple");
            let group = Group::of_class_name(name).unwrap_or(Group::of_type(name));
            is_apples && gpu.is_apple() || group == gpu.group
        })
    };
    let missing = missing_types(host).into_iter().find(|missing| is_for_gpu(missing.what))?;
    let fault = TaskFault::MissingType {
        name: Some(missing.what),
        is_in_app_info: attachment.is_anonymous,
    };
    Some(Seen { what: fault, at: missing.at })
}

fn has_lost_gpu(host: &Host) -> bool {
    missing_types(host).iter().any(|missing| host.has_type(missing.what) == Some(false))
}

/// What the client did with the tasks of this project's last reply.
pub fn thrown_away<'a>(
    host: &'a Host,
    attachment: &Attachment,
    gpu: Option<&Coproc>,
) -> Option<Seen<TaskFault<'a>>> {
    if let Some(event) = attachment.event(&ProjectEvent::TasksLackGpu) {
        if stranding_exclusion(None, attachment, host).is_some() && !has_lost_gpu(host) {
            return missing_interface(host, gpu);
        }
        let named = missing_interface(host, gpu).or_else(|| missing_type(host, attachment, gpu));
        let unnamed =
            TaskFault::MissingType { name: None, is_in_app_info: attachment.is_anonymous };
        let is_unnamed = missing_types(host).is_empty();
        return named.or(is_unnamed.then_some(Seen { what: unnamed, at: event.at }));
    }
    let event = attachment.event(&ProjectEvent::TasksLackVersion)?;
    missing_type(host, attachment, gpu).or(Some(Seen { what: TaskFault::NoVersion, at: event.at }))
}

impl<'a> TaskFault<'a> {
    pub fn cause_and_actor(self) -> (Cause, Actor) {
        match self {
            Self::MissingType { is_in_app_info: true, .. } => (Cause::AppInfo, Actor::Volunteer),
            Self::MissingType { .. }
            | Self::MissingDriver(_)
            | Self::Lacked(_)
            | Self::NoVersion => (Cause::TaskFailed, Actor::Volunteer),
            Self::Setback(setback) => setback.mishap.cause_and_actor(),
            Self::Limited(load) => (IdleCard::Limited(load).cause(), Actor::Volunteer),
            Self::OldShare(_) => (Cause::AppConfigGpuUsage, Actor::Volunteer),
            Self::MisleadingName(_) => (Cause::ClassName, Actor::Admin),
            Self::AppRefused { .. } => (Cause::TaskFailed, Actor::Admin),
            Self::LookupFailed { .. } | Self::Failed { .. } => {
                (Cause::TaskFailed, Actor::Developer)
            }
        }
    }

    /// The faults that the client or a task reports without naming a project, the most exact first.
    pub fn reported(host: &'a Host) -> Vec<Seen<Self>> {
        let mut faults: Vec<_> = missing_interface(host, None).into_iter().collect();
        faults.extend(Self::printed(host.events.iter().map(|event| (&event.what, event.at))));
        faults
    }

    /// What tasks' outputs show, the most exact first.
    pub fn printed(events: impl Iterator<Item = (&'a HostEvent, Option<Span>)>) -> Vec<Seen<Self>> {
        let fault = |(event, at): (&'a HostEvent, _)| {
            let (rank, what) = match event {
                HostEvent::LookupFailed(gpu_type) => {
                    (u8::from(gpu_type.is_empty()), Self::LookupFailed { gpu_type })
                }
                HostEvent::AppRefused(words) => (2, Self::AppRefused { words }),
                &HostEvent::TaskLacked(lack) => (2, Self::Lacked(lack)),
                &HostEvent::TaskFailed { exit_code } => (3, Self::Failed { exit_code }),
                _ => return None,
            };
            Some((rank, Seen { what, at }))
        };
        let mut faults: Vec<_> = events.filter_map(fault).collect();
        faults.order_by_key(|(rank, _)| *rank);
        // One lookup is enough, and a bare failure adds nothing to any other fault.
        faults.dedup_by(|(rank, _), _| *rank != 2);
        faults.into_iter().map(|(_, fault)| fault).collect()
    }
}

fn missing_interface<'a>(host: &Host, gpu: Option<&Coproc>) -> Option<Seen<TaskFault<'a>>> {
    let (interface, at) = host.events.iter().find_map(|event| match event.what {
        HostEvent::MissingInterface(interface) => Some((interface, event.at)),
        _ => None,
    })?;
    let can_be_installed = match interface {
        Interface::OpenCl => true,
        Interface::Cuda => host.has_type(Group::Nvidia.type_name()) != Some(false),
        // No driver has had CAL for a decade.
        Interface::Cal => false,
    };
    let has_it = gpu.is_some_and(|gpu| match interface {
        Interface::OpenCl => gpu.has_opencl.is_true(),
        Interface::Cuda => gpu.cuda.present.is_true(),
        Interface::Cal => gpu.cal.present.is_true(),
    });
    let fault = if can_be_installed {
        TaskFault::MissingDriver(interface)
    } else {
        TaskFault::MisleadingName(interface)
    };
    (!has_it).then_some(Seen { what: fault, at })
}

/// The calls that would fail in the BOINC library that the user says the app was built with.
pub fn library_misses<'a>(case: &'a Case) -> Vec<&'a Lookup> {
    if case.scenario.settings.apps.library.is_none() {
        return Vec::new();
    }
    let apps = case.apps();
    let has_five_arguments = apps.boinc_api.iter().any(|call| call.chosen);
    let calls = if has_five_arguments { &apps.boinc_api } else { &apps.boinc_api_two_argument };
    calls.iter().filter(|call| call.chosen && call.result.is_some_and(|code| code != 0)).collect()
}
