//! For each reason: the outcome, the cause, the stage at which work stops, and who can act.

use super::Actor::{Admin, Developer, Nobody, Volunteer};
use super::{
    Actor, Cause, HostStop, IdleCard, Outcome, Prediction, Reason, Silence, Stage, TaskFault,
};
use crate::dispatch::{Gate, HostGate, Row};
use crate::host::{Failure, Group, HoldReason, Mishap, ServerMessage, Ungrouped};
use crate::plan::check::{Bound, Condition, Limit, Quantity, Test};
use crate::plan::{Check, Decision, Device};

/// A quota falls with each failed task. At or below this, failures are the likely reason.
pub const LOW_QUOTA: i64 = 4;

#[derive(Clone, Copy)]
pub struct Bearing {
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    /// Where work stops, or where the input stops telling.
    pub stage: Stage,
    pub actor: Actor,
}

const ELIGIBLE: Bearing =
    Bearing { outcome: Outcome::Eligible, cause: None, stage: Stage::App, actor: Nobody };

fn unknown(stage: Stage) -> Bearing {
    Bearing { outcome: Outcome::Unknown, cause: None, stage, actor: Nobody }
}

fn refused(stage: Stage, cause: Cause, actor: Actor) -> Bearing {
    Bearing { outcome: Outcome::Refused, cause: Some(cause), stage, actor }
}

fn not_sent(cause: Cause, actor: Actor) -> Bearing {
    refused(Stage::Dispatched, cause, actor)
}

fn booked_as_cpu() -> Bearing {
    Bearing {
        outcome: Outcome::BookedAsCpu,
        ..refused(Stage::PlanClass, Cause::BookedAsCpu, Admin)
    }
}

impl Bearing {
    pub fn of(reason: &Reason, is_anonymous: bool) -> Self {
        match *reason {
            Reason::TasksCame { .. } | Reason::HoldsTasks => ELIGIBLE,
            Reason::MixedTasks { is_eligible: true, .. } => ELIGIBLE,
            Reason::MixedTasks { .. } | Reason::NothingSeen => unknown(Stage::Dispatched),
            Reason::Host(stop) => host_stop(stop),
            Reason::Held(HoldReason::NoApps) if is_anonymous => not_sent(Cause::AppInfo, Volunteer),
            Reason::Held(reason) => hold(reason),
            Reason::Idle { reason, had_tasks } => {
                let is_fed = had_tasks || reason.is_enough_work();
                let standing = if is_fed { ELIGIBLE } else { unknown(Stage::Dispatched) };
                Self { cause: hold(reason).cause, ..standing }
            }
            Reason::Failed(failure) => not_sent(Cause::Unreachable, who_checks_first(failure)),
            Reason::Moved => not_sent(Cause::Unreachable, Volunteer),
            Reason::ServerSaid(message) => server_message(message),
            Reason::Silence(Silence::DespiteFiles) => not_sent(Cause::Unstated, Admin),
            Reason::Silence(_) => not_sent(Cause::Unstated, Volunteer),
            Reason::LoggedRejection { .. } => refused(Stage::PlanClass, Cause::PlanClass, Admin),
            Reason::ReservesNoGpu { tasks_came: true, .. } => booked_as_cpu(),
            Reason::ReservesNoGpu { .. } => refused(Stage::PlanClass, Cause::BookedAsCpu, Admin),
            Reason::Task(fault) => task_fault(fault),
            Reason::IdleCard(card) => {
                let cause = match card {
                    IdleCard::LeftOut(_) => Cause::LesserGpuUnused,
                    IdleCard::Excluded { .. } => Cause::DeviceExcluded,
                    IdleCard::Limited { .. } => Cause::MaxConcurrent,
                };
                Self { cause: Some(cause), actor: Volunteer, ..ELIGIBLE }
            }
            Reason::Predicted(predicted) => prediction(predicted),
        }
    }
}

/// Where either side may be at fault, only the volunteer can find out which.
fn who_checks_first(failure: Failure) -> Actor {
    use Failure::*;
    match failure {
        HttpError | Garbled | ServerAway => Admin,
        HostOffline | NameNotFound | NoConnection | ProxyNotFound | Certificate | Other => {
            Volunteer
        }
    }
}

fn host_stop(stop: HostStop) -> Bearing {
    use HostStop::*;
    let (stage, cause) = match stop {
        DetectionFailed | DriverCrashed { .. } | DriverHung { .. } | ServiceInstall | NoGpu(_) => {
            (Stage::Detected, Cause::NoGpu)
        }
        GpusSwitchedOff | OpenClSwitchedOff | Ignored { .. } => {
            (Stage::Detected, Cause::GpuIgnored)
        }
        NoOpenClGpu(_) => return unknown(Stage::Detected),
        RemoteDesktop => (Stage::Detected, Cause::Suspended),
        Paused(_) if stop.pauses_only_gpu() => (Stage::App, Cause::Suspended),
        Paused(_) => (Stage::Dispatched, Cause::Suspended),
    };
    refused(stage, cause, if stop.only_needs_time() { Nobody } else { Volunteer })
}

fn hold(reason: HoldReason) -> Bearing {
    use HoldReason::*;
    let (cause, actor) = match reason {
        ProjectSuspended => (Cause::ProjectSuspended, Volunteer),
        NoNewTasks => (Cause::NoNewTasks, Volunteer),
        TaskSuspended => (Cause::TaskSuspended, Volunteer),
        ProjectEnded => (Cause::NotAsking, Volunteer),
        Excluded => (Cause::Excluded, Volunteer),
        Preferences | AccountManager => (Cause::GpuOffInPreferences, Volunteer),
        GpusNotUsable => (Cause::Suspended, Volunteer),
        DownloadStalled => (Cause::DownloadStalled, Volunteer),
        UploadsStuck => (Cause::UploadsStuck, Volunteer),
        MaxConcurrent => (Cause::MaxConcurrent, Volunteer),
        NoApps => (Cause::NoGpuApps, Admin),
        CacheFull | TooManyTasks | BufferFull => (Cause::CacheFull, Nobody),
        ZeroShare | OtherProjectFirst | TaskDeferred | NonCpuIntensive | Unstated => {
            (Cause::NotAsking, Nobody)
        }
        RequestsFailing { .. } | BackedOff { .. } => (Cause::BackedOff, Volunteer),
        Waiting => (Cause::BackedOff, Nobody),
    };
    not_sent(cause, actor)
}

fn server_message(message: &ServerMessage) -> Bearing {
    use ServerMessage::*;
    let (cause, actor) = match message {
        GpuMemory { .. } | SpecUnreadable => {
            return refused(Stage::PlanClass, Cause::PlanClass, Admin);
        }
        DriverTooOld { .. } | ClassNeedsNewerClient | ClassNeedsContainer | AppleGpuUnreported => {
            return refused(Stage::PlanClass, Cause::PlanClass, Volunteer);
        }
        Maintenance => (Cause::ServerDown, Nobody),
        ServerError => (Cause::ServerDown, Admin),
        BadAccountKey | SecurityKeyChanged => (Cause::AccountKey, Volunteer),
        BadRequest => (Cause::Unreachable, Volunteer),
        HostBlocked | OsBanned | CpuBanned => (Cause::HostBanned, Admin),
        ClientTooOld => (Cause::ClientTooOld, Volunteer),
        PlatformUnsupported { .. } => (Cause::PlatformUnsupported, Admin),
        AppInfoMalformed | AppInfoUnknownApp | AppInfoLacksVersion => (Cause::AppInfo, Volunteer),
        TooRecent { .. } => (Cause::TooRecent, Nobody),
        GpuRequired { .. } | NoAppForHardware => (Cause::NoGpuApps, Admin),
        NoRedundancyClass => (Cause::HomogeneousRedundancy, Admin),
        CommittedElsewhere => (Cause::HomogeneousRedundancy, Nobody),
        DailyQuota { tasks: ..=0 } => (Cause::DailyQuota, Admin),
        DailyQuota { tasks: ..=LOW_QUOTA } => (Cause::DailyQuota, Volunteer),
        DailyQuota { .. } | QuotaUsed => (Cause::DailyQuota, Nobody),
        InProgressLimit => (Cause::InProgressLimit, Nobody),
        Disk { .. } | NoDiskSpace => (Cause::Disk, Volunteer),
        Memory { .. } => (Cause::Memory, Volunteer),
        Bandwidth { .. } => (Cause::Bandwidth, Volunteer),
        Deadline { .. } | DeadlineMissed { .. } => (Cause::Deadline, Volunteer),
        SwitchedOff { .. } => (Cause::GpuOffInPreferences, Volunteer),
        BetaNotAllowed => (Cause::BetaNotAllowed, Volunteer),
        ClientTooNew => (Cause::PlanClass, Admin),
        Needs64Bits | SearchSkipped => (Cause::Unstated, Admin),
        RuledOutByKeywords | NoJobsForSelectedApps | AppNotSelected => {
            (Cause::AppNotSelected, Volunteer)
        }
        NoJobs => (Cause::NoJobs, Admin),
        Unrecognised | Harmless => (Cause::Unstated, Volunteer),
    };
    not_sent(cause, actor)
}

fn task_fault(fault: TaskFault) -> Bearing {
    let (cause, actor) = match fault {
        TaskFault::MissingType { is_in_app_info: true, .. } => (Cause::AppInfo, Volunteer),
        TaskFault::MissingType { .. }
        | TaskFault::MissingDriver(_)
        | TaskFault::Lacked(_)
        | TaskFault::NoVersion => (Cause::TaskFailed, Volunteer),
        TaskFault::Setback(setback) => match setback.mishap {
            Mishap::DownloadFailed | Mishap::FileRefused => (Cause::DownloadFailed, Admin),
            Mishap::Postponed => (Cause::TaskPostponed, Volunteer),
            Mishap::OutputTooBig => (Cause::TaskFailed, Admin),
            _ => (Cause::TaskFailed, Volunteer),
        },
        TaskFault::ReservesTooMany { .. } => (Cause::AppConfigGpuUsage, Volunteer),
        TaskFault::MisleadingName(_) => (Cause::ClassName, Admin),
        TaskFault::AppRefused { .. } => (Cause::TaskFailed, Admin),
        TaskFault::LookupFailed { .. } | TaskFault::Failed { .. } => (Cause::TaskFailed, Developer),
    };
    refused(Stage::App, cause, actor)
}

impl TaskFault<'_> {
    pub fn actor(self) -> Actor {
        task_fault(self).actor
    }
}

fn prediction(prediction: Prediction) -> Bearing {
    use Prediction as P;
    match prediction {
        P::Eligible => ELIGIBLE,
        P::BookedAsCpu => booked_as_cpu(),
        P::GpusUnlisted => unknown(Stage::Detected),
        P::ClassUndecided(_) | P::ClassesUnknown | P::Unseen(_) => unknown(Stage::PlanClass),
        P::GateUndecided(..) => unknown(Stage::Dispatched),
        P::Ungrouped(Ungrouped::OldMac | Ungrouped::UnusualMacBuild) => {
            refused(Stage::Grouped, Cause::PlanClass, Volunteer)
        }
        P::Ungrouped(_) | P::ServerDropsApple => refused(Stage::Grouped, Cause::PlanClass, Admin),
        P::TurnedAway(gate) => turned_away(gate),
        P::Preference => not_sent(Cause::GpuOffInPreferences, Volunteer),
        P::NotInAppInfo => not_sent(Cause::AppInfo, Volunteer),
        P::SpecRefused | P::ReservesOtherGpu => refused(Stage::PlanClass, Cause::PlanClass, Admin),
        P::ClassRejects(decision) => {
            refused(Stage::PlanClass, Cause::PlanClass, who_can_meet(&decision))
        }
        P::Stopped(row, gate) => stopped(row, gate),
        P::ClientAborts(_) => refused(Stage::App, Cause::ClassName, Admin),
        P::NothingPublished => refused(Stage::PlanClass, Cause::NoGpuApps, Admin),
        P::LibraryMisses(_) => refused(Stage::App, Cause::TaskFailed, Developer),
    }
}

fn stopped(row: &Row, gate: Gate) -> Bearing {
    let reserves_no_gpu = row.decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu());
    let (cause, actor) = match gate {
        Gate::Host(gate) => return turned_away(gate),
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
        Gate::Disk => (Cause::Disk, Volunteer),
        Gate::Bandwidth => (Cause::Bandwidth, Volunteer),
        Gate::Deadline => (Cause::Deadline, Volunteer),
        Gate::Deprecated | Gate::BelowMinVersion | Gate::Hidden(_) => (Cause::NoGpuApps, Admin),
        Gate::Platform | Gate::PrimaryPlatformFirst => (Cause::PlatformUnsupported, Admin),
        Gate::Beta => (Cause::BetaNotAllowed, Volunteer),
        _ if reserves_no_gpu => (Cause::BookedAsCpu, Admin),
        Gate::PlanClass | Gate::NoSpeed | Gate::ClientTooNew | Gate::Outranked(_) => {
            (Cause::PlanClass, Admin)
        }
        Gate::Preference(_) => (Cause::GpuOffInPreferences, Volunteer),
        Gate::NotRequested => (Cause::NotAsking, Volunteer),
        Gate::ClientTooOld => (Cause::ClientTooOld, Volunteer),
        Gate::NoAppsForResource => (Cause::ClassName, Admin),
    };
    not_sent(cause, actor)
}

fn turned_away(gate: HostGate) -> Bearing {
    match gate {
        HostGate::BrokenConfig => not_sent(Cause::ServerDown, Admin),
        HostGate::ClientTooOld => not_sent(Cause::ClientTooOld, Volunteer),
        HostGate::OsBanned | HostGate::CpuBanned => not_sent(Cause::HostBanned, Admin),
        HostGate::SendsNoJobs => not_sent(Cause::NoJobs, Admin),
        HostGate::NoDiskRoom => not_sent(Cause::Disk, Volunteer),
    }
}

fn who_can_meet(decision: &Decision) -> Actor {
    match decision.deciding_check() {
        Some(check) if can_volunteer_meet(check, decision.device) => Volunteer,
        _ => Admin,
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
            Condition::VirtualBoxInstalled | Condition::DockerInstalled | Condition::DockerAllowed,
        )
        | Test::Preference { .. } => true,
        _ => false,
    }
}
