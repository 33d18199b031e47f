//! Why a stock server would send a GPU nothing, going by the project's files.

use super::Stage;
use crate::apps::Lookup;
use crate::dispatch::{Gate, HostGate, Row, SharedLimit};
use crate::host::Actor::{Admin, Developer, Nobody, Volunteer};
use crate::host::{Actor, Cause, Group, Ungrouped};
use crate::plan::check::{Bound, Condition, Limit, Quantity, Test};
use crate::plan::{Check, Decision, Device};

#[derive(Clone, Copy)]
pub enum Refusal<'a> {
    BookedAsCpu,
    Ungrouped(Ungrouped),
    ServerDropsApple,
    TurnedAway(HostGate),
    Preference,
    NotInAppInfo,
    SpecRefused,
    ClassRejects(Decision<'a>),
    Stopped(&'a Row<'a>, Gate),
    /// The client takes the class's name to need this interface.
    ClientAborts(&'static str),
    /// The class reserves a kind of GPU that the client did not report.
    ReservesOtherGpu,
    NothingPublished,
    LibraryMisses(&'a Lookup),
}

impl Refusal<'_> {
    pub fn cause_and_actor(self) -> (Cause, Actor) {
        match self {
            Self::BookedAsCpu => (Cause::BookedAsCpu, Admin),
            Self::Ungrouped(Ungrouped::OldMac | Ungrouped::UnusualMacBuild) => {
                (Cause::PlanClass, Volunteer)
            }
            Self::ClassRejects(decision)
                if decision
                    .deciding_check()
                    .is_some_and(|check| can_volunteer_meet(check, decision.device)) =>
            {
                (Cause::PlanClass, Volunteer)
            }
            Self::Ungrouped(_)
            | Self::ServerDropsApple
            | Self::SpecRefused
            | Self::ReservesOtherGpu
            | Self::ClassRejects(_) => (Cause::PlanClass, Admin),
            Self::TurnedAway(gate) => turned_away(gate),
            Self::Preference => (Cause::GpuOffInPreferences, Volunteer),
            Self::NotInAppInfo => (Cause::AppInfo, Volunteer),
            Self::Stopped(row, gate) => stopped(row, gate),
            Self::ClientAborts(_) => (Cause::ClassName, Admin),
            Self::NothingPublished => (Cause::NoGpuApps, Admin),
            Self::LibraryMisses(_) => (Cause::TaskFailed, Developer),
        }
    }

    pub fn stage(self) -> Stage {
        match self {
            Self::Ungrouped(_) | Self::ServerDropsApple => Stage::Grouped,
            Self::TurnedAway(_) | Self::Preference | Self::NotInAppInfo | Self::Stopped(..) => {
                Stage::Dispatched
            }
            Self::ClientAborts(_) | Self::LibraryMisses(_) => Stage::App,
            _ => Stage::PlanClass,
        }
    }
}

fn stopped(row: &Row, gate: Gate) -> (Cause, Actor) {
    let reserves_no_gpu = row.decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu());
    match gate {
        Gate::Host(gate) => turned_away(gate),
        Gate::UnknownApp | Gate::KeepsOneVersion => (Cause::AppInfo, Volunteer),
        Gate::BelowMinVersion if row.decision.is_none() && row.resource.group().is_some() => {
            (Cause::AppInfo, Volunteer)
        }
        Gate::BetaApp => (Cause::BetaNotAllowed, Volunteer),
        Gate::AppNotSelected => (Cause::AppNotSelected, Volunteer),
        Gate::Redundancy => (Cause::HomogeneousRedundancy, Admin),
        Gate::InProgress { .. } => (Cause::InProgressLimit, Nobody),
        Gate::Memory => (Cause::Memory, Volunteer),
        Gate::Needs64Bit => (Cause::Memory, Admin),
        Gate::RoomTaken { limit: SharedLimit::Total, .. } => (Cause::InProgressLimit, Admin),
        Gate::RoomTaken { limit: SharedLimit::Preference, .. } => {
            (Cause::InProgressLimit, Volunteer)
        }
        Gate::RoomTaken { limit: SharedLimit::Reply, .. } => (Cause::InProgressLimit, Nobody),
        Gate::RoomTaken { limit: SharedLimit::Disk, .. } => (Cause::Disk, Volunteer),
        Gate::BehindFaster(_) | Gate::WrapperNotRequested | Gate::Locality => {
            (Cause::NoJobs, Admin)
        }
        Gate::Disk => (Cause::Disk, Volunteer),
        Gate::Bandwidth => (Cause::Bandwidth, Volunteer),
        Gate::Deadline => (Cause::Deadline, Volunteer),
        Gate::Deprecated | Gate::BelowMinVersion | Gate::Hidden(_) => (Cause::NoGpuApps, Admin),
        Gate::OnlyCarries => (Cause::NoGpuApps, Admin),
        Gate::Platform | Gate::PrimaryPlatformFirst | Gate::NotFirstPlatform | Gate::CpuType => {
            (Cause::PlatformUnsupported, Admin)
        }
        Gate::Beta => (Cause::BetaNotAllowed, Volunteer),
        _ if reserves_no_gpu => (Cause::BookedAsCpu, Admin),
        Gate::PlanClass
        | Gate::WrapperClass
        | Gate::NoSpeed
        | Gate::ClientTooNew
        | Gate::Outranked(_) => (Cause::PlanClass, Admin),
        Gate::Preference(_) => (Cause::GpuOffInPreferences, Volunteer),
        Gate::NotRequested => (Cause::NotAsking, Volunteer),
        Gate::ClientTooOld => (Cause::ClientTooOld, Volunteer),
        Gate::NoAppsForResource => (Cause::ClassName, Admin),
    }
}

fn turned_away(gate: HostGate) -> (Cause, Actor) {
    match gate {
        HostGate::BrokenConfig | HostGate::Crashes => (Cause::ServerDown, Admin),
        HostGate::ClientTooOld => (Cause::ClientTooOld, Volunteer),
        HostGate::OsBanned | HostGate::CpuBanned => (Cause::HostBanned, Admin),
        HostGate::SendsNoJobs => (Cause::NoJobs, Admin),
        HostGate::NoDiskRoom => (Cause::Disk, Volunteer),
    }
}

/// Whether an upgrade or a setting on the host's side could meet it.
pub fn can_volunteer_meet(check: &Check, device: Device) -> bool {
    use Quantity::{Client, CudaDriver, CudaVersion, OsVersion, VirtualBox};
    let test = if let Test::When(_, test) = &check.test { test } else { &check.test };
    match test {
        Test::Limit(Limit { quantity, bound: Bound::Min, .. }) => {
            matches!(quantity, Client | CudaDriver | CudaVersion | OsVersion | VirtualBox)
        }
        Test::Holds(Condition::HasOpenCl) => {
            matches!(device, Device::Found(gpu) if gpu.group != Group::Other)
        }
        Test::Holds(
            Condition::VirtualBoxInstalled
            | Condition::DockerInstalled
            | Condition::DockerAllowed
            | Condition::HasDockerDistro,
        )
        | Test::Preference { .. } => true,
        _ => false,
    }
}
