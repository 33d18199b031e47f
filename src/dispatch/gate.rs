//! What can stop an app version.

use super::{Dispatch, HostGate, SharedLimit};

/// What stops a version, in the scheduler's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Deprecated,
    BelowMinVersion,
    /// By the version in this row.
    Hidden(usize),
    /// A BUDA variant is for another kind of CPU than its wrapper's platform.
    CpuType,
    Platform,
    /// The BUDA wrapper's version is for one of the host's alternate platforms.
    NotFirstPlatform,
    Host(HostGate),
    /// The anonymous platform names an app that the project lacks.
    UnknownApp,
    /// With `homogeneous_app_version`, the anonymous platform gets nothing.
    KeepsOneVersion,
    Beta,
    PlanClass,
    /// The class of the version that would carry this variant.
    WrapperClass,
    Preference(&'static str),
    NotRequested,
    /// With `sched_old`, the resource of the wrapper's version must be asked for too.
    WrapperNotRequested,
    ClientTooOld,
    ClientTooNew,
    /// The class accepts the host, and gives it a speed of 0 or none.
    NoSpeed,
    Needs64Bit,
    InProgress {
        limit: i64,
    },
    PrimaryPlatformFirst,
    /// By the version in this row.
    Outranked(usize),
    /// The wrapper passes, and is sent only with a variant.
    OnlyCarries,
    /// It is chosen, but no class name suggests its resource, so nothing is sent.
    NoAppsForResource,
    BetaApp,
    AppNotSelected,
    Redundancy,
    Memory,
    Disk,
    Bandwidth,
    Deadline,
    /// With `sched_old`, the faster version in this row fails, and no other is tried.
    BehindFaster(usize),
    /// The version in that row is served first.
    RoomTaken {
        by: usize,
        limit: SharedLimit,
    },
    /// Jobs go by the files that a host holds. This is only ever in doubt.
    Locality,
}

impl Gate {
    /// What reports call it.
    pub fn id(self, dispatch: &Dispatch) -> &'static str {
        match self {
            Self::Deprecated => "deprecated",
            Self::Hidden(_) => "hidden",
            Self::Platform => "platform",
            Self::CpuType => "cpu_type",
            Self::NotFirstPlatform => "wrapper_platform",
            Self::WrapperClass => "wrapper_class",
            Self::OnlyCarries => "wrapper",
            Self::BelowMinVersion => "app_min_version",
            Self::UnknownApp => "unknown_app",
            Self::KeepsOneVersion => "homogeneous_app_version",
            Self::NoSpeed => "no_speed",
            Self::Needs64Bit => "needs_64_bit",
            Self::InProgress { .. } => "jobs_in_progress",
            Self::BetaApp => "app_beta",
            Self::AppNotSelected => "app_not_selected",
            Self::Redundancy => "homogeneous_redundancy",
            Self::Memory => "memory",
            Self::Disk => "disk",
            Self::Bandwidth => "bandwidth",
            Self::Deadline => "deadline",
            Self::BehindFaster(_) | Self::WrapperNotRequested => "sched_old",
            Self::RoomTaken { .. } => "room_taken",
            Self::Locality => "locality_scheduling",
            Self::Host(gate) => gate.id(),
            Self::Beta => "beta",
            Self::PlanClass => "plan_class",
            Self::Preference(_) => "preference",
            Self::NotRequested if dispatch.wants_work == Some(false) => "no_work_wanted",
            Self::NotRequested => "not_requested",
            Self::ClientTooOld => "min_core_version",
            Self::ClientTooNew => "max_core_version",
            Self::PrimaryPlatformFirst => "prefer_primary_platform",
            Self::Outranked(_) => "outranked",
            Self::NoAppsForResource => "no_apps_for_resource",
        }
    }
}
