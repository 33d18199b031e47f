//! One request to a scheduler, and what came of it.

use serde::{Deserialize, Serialize};

use super::{Actor, Cause, Coproc, Group, Processor, Seen, record};
use crate::source::Span;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Exchange {
    /// `None` if the input does not show the request.
    pub asked: Option<Vec<Processor>>,
    pub answer: Answer,
    pub details: Vec<Seen<Detail>>,
    pub at: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// The input ends before it.
    #[default]
    Unseen,
    Failed(Failure),
    /// With no count if no work was asked for, or if only the server's messages are in the input.
    Replied {
        tasks: Option<i64>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    NameNotFound,
    NoConnection,
    ProxyNotFound,
    Certificate,
    HttpError,
    /// What came is no scheduler's reply, or the project's page names no scheduler.
    Garbled,
    /// The client reaches no other site either.
    HostOffline,
    /// The client reaches other sites.
    ServerAway,
    Other,
}

impl Failure {
    /// Where either side may be at fault, only the volunteer can find out which.
    pub fn actor(self) -> Actor {
        use Failure::*;
        match self {
            HttpError | Garbled | ServerAway => Actor::Admin,
            HostOffline | NameNotFound | NoConnection | ProxyNotFound | Certificate | Other => {
                Actor::Volunteer
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    ServerSaid(ServerMessage),
    TasksFor(Processor),
    NothingFor(Processor),
    /// From a scheduler log. Either text may be empty.
    ClassRejected {
        class: String,
        reason: String,
    },
    /// A GPU class whose tasks reserve no GPU. The type is empty where only the client tells.
    ReservesNoGpu {
        class: String,
        gpu_type: String,
    },
    /// A scheduler log gives this reason for one processor, whatever the others got.
    Withheld {
        processor: Processor,
        reason: ServerMessage,
    },
    /// A scheduler log shows that an app version suits the host.
    VersionFor(Processor),
    /// A scheduler log shows that the request holds no GPU of this kind.
    GpuAbsent(Group),
}

/// What a scheduler tells the volunteer or its log, with its numbers. Names of apps are left behind.
/// Of several messages, the one that is declared first is the cause.
#[derive(Debug, Clone, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    Maintenance,
    ServerError,
    BadAccountKey,
    SecurityKeyChanged,
    BadRequest,
    HostBlocked,
    OsBanned,
    CpuBanned,
    ClientTooOld,
    PlatformUnsupported {
        platform: Option<String>,
    },
    AppInfoMalformed,
    TooRecent {
        seconds: Option<i64>,
    },
    SpecUnreadable,
    /// The app that the jobs name is not in `buda_apps/`, or is skipped.
    BudaAppUnknown,
    /// No class name suggests any of the host's processors.
    NoAppForHardware,
    GpuRequired {
        groups: Vec<Group>,
    },
    NoRedundancyClass,
    DailyQuota {
        tasks: i64,
    },
    /// The daily quota, where its size is not told.
    QuotaUsed,
    InProgressLimit,
    Disk {
        missing_mb: f64,
    },
    NoDiskSpace,
    Memory {
        needed_mb: f64,
        available_mb: f64,
    },
    Bandwidth {
        needed_kb: f64,
        measured_kb: f64,
    },
    DeadlineMissed {
        needed_seconds: i64,
        allowed_seconds: i64,
    },
    Deadline {
        on_percent: f64,
        active_percent: f64,
    },
    SwitchedOff {
        processor: Processor,
    },
    GpuMemory {
        processor: Processor,
        needed_mb: f64,
    },
    DriverTooOld {
        processor: Processor,
    },
    /// No WSL distro reports the GPU.
    GpuNotInWsl,
    BetaNotAllowed,
    AppNotSelected,
    ClientTooNew,
    /// A class wants `apple_gpu`, which a client before 8.0 never reports.
    AppleGpuUnreported,
    AppInfoUnknownApp,
    AppInfoLacksVersion,
    RuledOutByKeywords,
    CommittedElsewhere,
    NoJobs,
    NoJobsForSelectedApps,
    ClassNeedsNewerClient,
    /// A file under `buda_apps/` is skipped. It need not be for this host.
    BudaFileSkipped,
    NoBudaVariant,
    /// A class failed for lack of VirtualBox, Docker or WSL. It is seldom the GPU's.
    ClassNeedsContainer,
    /// A job needs a 64-bit version, and the server found no version.
    #[serde(rename = "needs_64_bits")]
    Needs64Bits,
    /// The server saw no need to look for jobs.
    SearchSkipped,
    /// It stands where the server's messages do, and is none of a stock server's in English.
    Unrecognised,
    /// The same, in a log that has lost its letters.
    Illegible,
    /// A heading, or a notice that blocks nothing.
    Harmless,
}

/// A quota falls with each failed task. At or below this, failures are the likely reason.
pub const LOW_QUOTA: i64 = 4;

impl ServerMessage {
    pub fn cause_and_actor(&self) -> (Cause, Actor) {
        use Actor::*;
        use ServerMessage::*;
        match self {
            GpuMemory { .. } | SpecUnreadable | GpuNotInWsl => (Cause::PlanClass, Admin),
            DriverTooOld { .. }
            | ClassNeedsNewerClient
            | ClassNeedsContainer
            | AppleGpuUnreported => (Cause::PlanClass, Volunteer),
            Maintenance => (Cause::ServerDown, Nobody),
            ServerError => (Cause::ServerDown, Admin),
            BadAccountKey | SecurityKeyChanged => (Cause::AccountKey, Volunteer),
            BadRequest => (Cause::Unreachable, Volunteer),
            HostBlocked | OsBanned | CpuBanned => (Cause::HostBanned, Admin),
            ClientTooOld => (Cause::ClientTooOld, Volunteer),
            PlatformUnsupported { .. } => (Cause::PlatformUnsupported, Admin),
            AppInfoMalformed | AppInfoUnknownApp | AppInfoLacksVersion => {
                (Cause::AppInfo, Volunteer)
            }
            TooRecent { .. } => (Cause::TooRecent, Nobody),
            GpuRequired { .. } | NoAppForHardware | BudaAppUnknown | BudaFileSkipped => {
                (Cause::NoGpuApps, Admin)
            }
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
            Needs64Bits | SearchSkipped | NoBudaVariant => (Cause::Unstated, Admin),
            RuledOutByKeywords | NoJobsForSelectedApps | AppNotSelected => {
                (Cause::AppNotSelected, Volunteer)
            }
            NoJobs => (Cause::NoJobs, Admin),
            Unrecognised | Illegible | Harmless => (Cause::Unstated, Volunteer),
        }
    }

    /// Whether it says so little that any other reason explains it.
    pub fn is_vague(&self) -> bool {
        use ServerMessage::*;
        matches!(
            self,
            GpuRequired { .. }
                | NoJobsForSelectedApps
                | ClassNeedsNewerClient
                | NoAppForHardware
                | BudaFileSkipped
                | NoBudaVariant
                | Needs64Bits
                | SearchSkipped
                | Unrecognised
                | Illegible
        )
    }

    /// It comes whatever was asked for, so any later answer without it lifts it.
    pub fn turns_host_away(&self) -> bool {
        *self <= Self::AppInfoMalformed
    }

    /// The processor that it is about, if it names one.
    pub fn processor(&self) -> Option<Processor> {
        match *self {
            Self::SwitchedOff { processor }
            | Self::GpuMemory { processor, .. }
            | Self::DriverTooOld { processor } => Some(processor),
            _ => None,
        }
    }

    /// It does not tell why a GPU got no task.
    pub fn is_aside(&self) -> bool {
        matches!(self, Self::Harmless | Self::ClassNeedsContainer)
    }
}

impl Exchange {
    /// For tasks that came, where the input does not say how many.
    pub const UNCOUNTED: i64 = i64::MAX;

    pub fn is_answered(&self) -> bool {
        matches!(self.answer, Answer::Replied { .. })
    }

    pub fn tasks(&self) -> Option<i64> {
        if let Answer::Replied { tasks } = self.answer { tasks } else { None }
    }

    pub fn answers_for(&self, processor: Processor) -> bool {
        self.is_answered() && self.asked.as_ref().is_some_and(|asked| asked.contains(&processor))
    }

    pub fn asks_for(&self, gpu: Option<&Coproc>) -> Option<bool> {
        self.asked.as_ref().map(|asked| asked.iter().any(|processor| processor.is(gpu)))
    }

    pub fn asks_for_cpu(&self) -> Option<bool> {
        self.asked.as_ref().map(|asked| asked.contains(&Processor::Cpu))
    }

    pub fn note(&mut self, detail: Detail, at: Option<Span>) {
        record(&mut self.details, detail, at);
    }

    pub fn has(&self, detail: &Detail) -> bool {
        self.details.iter().any(|own| own.what == *detail)
    }

    pub fn messages(&self) -> impl Iterator<Item = (&ServerMessage, Option<Span>)> {
        self.details.iter().filter_map(|detail| match &detail.what {
            Detail::ServerSaid(message) => Some((message, detail.at)),
            _ => None,
        })
    }

    /// Takes in another account of the same exchange.
    pub fn absorb(&mut self, other: &Self) {
        self.asked = self.asked.take().or_else(|| other.asked.clone());
        for detail in &other.details {
            self.note(detail.what.clone(), detail.at);
        }
    }
}
