//! App versions, and the gates that stop them, in a few words each.

use super::{app_version, three_parts};
use crate::dispatch::{Dispatch, Gate, HostGate, Row, SharedLimit};
use crate::host::Listing;

pub fn version(row: &Row) -> String {
    let version = &row.version;
    if let Some(carried) = row.carried {
        return format!("{} variant {}", carried.app.name, carried.variant.name);
    }
    if version.app.is_empty() && version.version_num == 0 {
        return "the host's own app".to_owned();
    }
    if version.listing != Listing::Database && version.version_num == 0 {
        return version.app.clone();
    }
    let class = if version.plan_class.is_empty() {
        String::new()
    } else {
        format!(" ({})", version.plan_class)
    };
    format!("{} version {}{class}", version.app, app_version(version.version_num))
}

pub fn aborted(interface: &str) -> String {
    format!("the task is sent, but the client aborts it, taking the class name to need {interface}")
}

pub(super) fn host_gate(gate: HostGate) -> &'static str {
    match gate {
        HostGate::BrokenConfig => "the server cannot read its configuration",
        HostGate::Crashes => "the scheduler crashes",
        HostGate::ClientTooOld => "the client is older than the project allows",
        HostGate::OsBanned => "the project bans the operating system",
        HostGate::CpuBanned => "the project bans the CPU",
        HostGate::SendsNoJobs => "the project sends no jobs",
        HostGate::NoDiskRoom => "the host has no disk space to spare",
    }
}

fn shared_limit(limit: SharedLimit) -> &'static str {
    match limit {
        SharedLimit::Total => "the project's total limit on tasks",
        SharedLimit::Preference => "the limit on tasks in the project preferences",
        SharedLimit::Disk => "the disk space",
        SharedLimit::Reply => "the tasks that one reply may hold",
    }
}

/// As a clause.
pub fn gate(gate: Gate, row: &Row, dispatch: &Dispatch) -> String {
    let version = &row.version;
    let other = |index: usize| {
        if let Some(carried) = dispatch.rows[index].carried {
            return format!("variant {}", carried.variant.name);
        }
        let other = &dispatch.rows[index].version;
        let class = if other.plan_class.is_empty() { "no class" } else { &other.plan_class };
        format!("version {} ({class})", app_version(other.version_num))
    };
    let resource = row.resource.label();
    match gate {
        Gate::Host(gate) => host_gate(gate).to_owned(),
        Gate::BelowMinVersion => {
            format!("the app needs version {} or later", app_version(version.settings.min_version))
        }
        Gate::UnknownApp => format!("the project has no app called {}", version.app),
        Gate::KeepsOneVersion => "the app is not sent to the anonymous platform".to_owned(),
        Gate::NoSpeed => format!("class {} gives the host no speed", version.plan_class),
        Gate::Needs64Bit => "the job needs a 64-bit version".to_owned(),
        Gate::InProgress { limit } => format!(
            "the host has reached the limit of {} in progress",
            super::count(limit as usize, "task")
        ),
        Gate::BetaApp => "the app is beta and the volunteer has not opted in".to_owned(),
        Gate::AppNotSelected => "the volunteer has not selected the app".to_owned(),
        Gate::Redundancy => "homogeneous redundancy has no class for the host".to_owned(),
        Gate::Memory => "the job needs more memory".to_owned(),
        Gate::Disk => "the job needs more disk space".to_owned(),
        Gate::Bandwidth => "the job needs a faster connection".to_owned(),
        Gate::Deadline => "the job would miss its deadline".to_owned(),
        Gate::BehindFaster(by) => {
            format!("with sched_old only the faster {} is tried, and that fails", other(by))
        }
        Gate::RoomTaken { by, limit } => format!(
            "the {} is served first and uses up {}",
            dispatch.rows[by].resource.label(),
            shared_limit(limit)
        ),
        Gate::Locality => "locality scheduling finds no job for the host's files".to_owned(),
        Gate::CpuType => format!(
            "it is for the CPU type {}, and the host's platform is not",
            row.carried.map(|carried| carried.variant.cpu_type).unwrap_or_default()
        ),
        Gate::NotFirstPlatform => {
            "the wrapper has no version for the host's first platform".to_owned()
        }
        Gate::WrapperClass => {
            format!(
                "the wrapper's class {} rejects the host",
                row.judged(&dispatch.rows).version.plan_class
            )
        }
        Gate::WrapperNotRequested => {
            "with sched_old a variant comes only if CPU tasks are asked for too".to_owned()
        }
        Gate::OnlyCarries => "it is BUDA's wrapper, and comes only with a variant".to_owned(),
        Gate::Deprecated => "it is deprecated".to_owned(),
        Gate::Hidden(by) => format!("the newer {} hides it from every host", other(by)),
        Gate::Platform if version.platform.is_empty() => {
            "app_info.xml has no version for it".to_owned()
        }
        Gate::Platform => format!("the host does not offer platform {}", version.platform),
        Gate::Beta => {
            format!(
                "version {} is beta and the volunteer has not opted in",
                app_version(version.version_num)
            )
        }
        Gate::PlanClass => format!("class {} rejects the host", version.plan_class),
        Gate::Preference(name) => format!("the volunteer's preference {name} is set"),
        Gate::NotRequested if dispatch.wants_work == Some(false) => {
            "the server reads the request as asking for no work".to_owned()
        }
        Gate::NotRequested => format!("the client did not ask for {resource} work"),
        Gate::ClientTooOld => {
            format!("the version needs client {} or later", three_parts(version.min_client as f64))
        }
        Gate::ClientTooNew => format!(
            "the version needs client {} or earlier",
            three_parts(version.max_client as f64)
        ),
        Gate::PrimaryPlatformFirst => "a version for an earlier platform is preferred".to_owned(),
        Gate::Outranked(by) => format!("{} ranks at least as high", other(by)),
        Gate::NoAppsForResource => format!(
            "the version is chosen, \
             but no class name tells the server that the project has {resource} apps"
        ),
    }
}
