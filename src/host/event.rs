//! What logs and configuration files say of the host as a whole. No event holds free text.

use serde::{Deserialize, Serialize};

use super::{Barrier, ClientOptions, ConfigFault, Group, Packaging};
use crate::source::Span;

/// Something that the input shows, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Seen<T> {
    pub what: T,
    pub at: Option<Span>,
}

impl<T> Seen<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Seen<U> {
        Seen { what: convert(self.what), at: self.at }
    }
}

pub type Event = Seen<HostEvent>;

/// Adds to a list in which repeats collapse into the latest, and which stays short on any input.
pub fn record<T: PartialEq>(list: &mut Vec<Seen<T>>, what: T, at: Option<Span>) {
    const MOST: usize = 200;
    if let Some(known) = list.iter_mut().find(|known| known.what == what) {
        known.at = at;
    } else if list.len() < MOST {
        list.push(Seen { what, at });
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum HostEvent {
    NoUsableGpus,
    /// `libOpenCL` itself is missing.
    NoOpenClLoader,
    NoOpenClDriver,
    NoOpenClDevices,
    /// An ICD file names a driver, whether or not that finds a device.
    DriverRegistered,
    NoCudaDevices,
    /// The maker's own tool lists a card.
    DriverSeesCard(Group),
    /// `lspci` lists a card of this make.
    CardOnBus(Group),
    Barred(Group, Barrier),
    /// NVIDIA's driver is installed, and gave the client no GPU.
    CudaWithoutCard,
    DeviceQueryFailed,
    DetectionFailed,
    /// Detection went on without this interface.
    InterfaceCrashed(Interface),
    /// A probe's driver crashed or hung, during this query.
    DriverCrashed(String),
    DriverHung(String),
    InSnap,
    NoProjects,
    HasAccountManager,
    /// Tasks on board need Docker or Podman, which the client lacks.
    TasksLackDocker,
    /// Docker or Podman is installed, and the client could not run a container with it.
    DockerTestFailed,
    /// The preferences want the computer both idle and recently used.
    NeverIdleEnough,
    ServiceInstall,
    RemoteDesktop,
    NoRosetta,
    /// The client's test for Rosetta 2 failed, which a missing or slow helper does too.
    RosettaCheckFailed,
    UnderRosetta,
    BadFlopsReplaced,
    /// Still in force where the input ends.
    Paused(Pause),
    /// A setting that will pause the GPU for this reason.
    PausesGpu(PauseReason),
    UseAllGpus,
    /// The client found no `cc_config.xml`.
    NoConfigFile,
    /// The client takes one task for each device, and then no more.
    FetchesMinimalWork,
    GpusSwitchedOff,
    OpenClSwitchedOff,
    Ignored {
        group: Group,
        number: i64,
    },
    /// `cc_config.xml` describes a GPU, which the request then holds in place of the real one.
    HandWrittenGpu,
    AlternatePlatform(String),
    ConfigFault(ConfigFault),
    /// What the client will take from `cc_config.xml` at its next start.
    Configured(ClientOptions),
    /// The running client has read another `cc_config.xml` than the one that is there now.
    ConfigPending {
        needs_restart: bool,
    },
    InstalledAs(Packaging),
    /// A type that the client itself refused in an exclusion.
    BadExclusionType(String),
    /// A plan class in `app_config.xml` that the client could not match.
    UnmatchedAppConfig(String),
    AppConfigClass(String),
    /// A type that a stored, sent or hand-written app version needs.
    NeedsType(String),
    MissingType(String),
    DiscardedType(String),
    /// The client took a class name to need this, and the GPU lacks it.
    MissingInterface(Interface),
    /// From a task's stderr: the wanted type, if it was printed.
    LookupFailed(String),
    /// One of the refusals that the reader knows by heart.
    AppRefused(String),
    /// From a task's stderr.
    TaskLacked(Lack),
    TaskFailed {
        exit_code: Option<i64>,
    },
}

/// What a task needed of the computer, and did not get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Lack {
    OpenClLibrary,
    OtherLibrary,
    WritableFolder,
    /// The driver could not build the app's kernels.
    WorkingCompiler,
}

impl HostEvent {
    /// Whether it can keep a GPU from work at every project, and so belongs in the history.
    pub fn is_trouble(&self) -> bool {
        match self {
            Self::Paused(pause) => pause.reason != PauseReason::Passing,
            Self::NoUsableGpus
            | Self::DetectionFailed
            | Self::ServiceInstall
            | Self::RemoteDesktop
            | Self::NeverIdleEnough
            | Self::GpusSwitchedOff => true,
            _ => false,
        }
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Interface {
    #[strum(serialize = "OpenCL")]
    OpenCl,
    #[strum(serialize = "CUDA")]
    Cuda,
    #[strum(serialize = "CAL")]
    Cal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pause {
    pub activity: Activity,
    pub reason: PauseReason,
}

/// What BOINC Manager's Activity menu controls, the widest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Computing,
    Network,
    Gpu,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum PauseReason {
    UserRequest,
    ComputerInUse,
    ComputerIdle,
    ExclusiveApp,
    /// It runs on its battery, or that is low.
    Battery,
    BatteryHot,
    TimeOfDay,
    CpuBusy,
    DiskSpace,
    TransferLimit,
    NoWifi,
    System,
    /// Benchmarks or start-up, which end by themselves within minutes.
    Passing,
    #[default]
    Other,
}
