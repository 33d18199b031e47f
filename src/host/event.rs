//! What logs, replies and configuration files say happened. No event holds free text.

use super::Group;
use crate::source::Span;

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub what: HostEvent,
    pub at: Option<Span>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum HostEvent {
    NoUsableGpus,
    NoOpenClDriver,
    NoOpenClDevices,
    DeviceQueryFailed,
    DetectionFailed,
    /// A probe's driver crashed or hung, during this query.
    DriverCrashed(String),
    DriverHung(String),
    InSnap,
    ServiceInstall,
    RemoteDesktop,
    NoRosetta,
    UnderRosetta,
    BadFlopsReplaced,

    UseAllGpus,
    GpusSwitchedOff,
    OpenClSwitchedOff,
    Ignored(Group, i64),
    /// A type (or all), a device number (or all), and whether every app is meant.
    Excluded(Option<String>, Option<i64>, bool),
    /// A type that the client itself refused in an exclusion.
    BadExclusionType(String),
    /// A plan class in `app_config.xml` that the client could not match.
    UnmatchedAppConfig(String),
    AppConfigClass(String),
    AppConfigZeroGpus,
    /// A type that a stored, sent or hand-written app version needs.
    NeedsType(String),
    MissingType(String),
    DiscardedType(String),
    /// The interface that the client took a class name to need, and found missing.
    MissingInterface(String),

    /// A resource's log name (empty for all) and the reason.
    NotAsking(String, Reluctance),
    /// Whether GPU work was asked for.
    NothingSent(bool),
    TasksSent,
    ServerSaid(Notice),
    ProjectLacksApps(String),
    PlatformRefused(String),
    /// From a scheduler log: the class (may be empty) and the scheduler's reason.
    ClassRejected(String, String),
    /// From a scheduler log: the class and its `gpu_type`.
    BookedOnCpu(String, String),

    /// From a task's stderr: the wanted type, if it was printed.
    LookupFailed(String),
    AppRefused(String),
}

/// Why a client asks for no work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reluctance {
    CacheFull,
    NoNewTasks,
    Suspended,
    Preferences,
    Configuration,
    GpusNotUsable,
    OtherProjectFirst,
    Waiting,
    Unstated,
}

/// A server's message, by kind, in whatever language it came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    NoTasksAvailable,
    UpgradeDriver,
    UpgradeClient,
    Preferences,
    GpuRequired,
    Limit,
    Unrecognised,
}
