//! The terms in which programs are told what is wrong. Each hold, message and mishap maps to one pair.

use serde::{Deserialize, Serialize};

/// Why a GPU gets no work from a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The client found no GPU that it can use.
    NoGpu,
    /// `cc_config.xml` switches the GPU off.
    GpuIgnored,
    /// Computing, GPU computing or the network is paused.
    Suspended,
    /// The project is set to "No new tasks".
    NoNewTasks,
    /// The project is suspended.
    ProjectSuspended,
    /// One of its tasks is suspended.
    TaskSuspended,
    /// The client has enough tasks.
    CacheFull,
    /// `cc_config.xml` excludes the GPU for this project.
    Excluded,
    /// Project or account manager preferences refuse the GPU.
    GpuOffInPreferences,
    /// The project has no app for this GPU.
    NoGpuApps,
    /// Too many results wait for upload.
    UploadsStuck,
    /// A download has stalled.
    DownloadStalled,
    /// `app_config.xml` limits the running tasks.
    MaxConcurrent,
    /// `app_info.xml` has no usable version for the GPU.
    AppInfo,
    /// The client waits after requests that brought nothing.
    BackedOff,
    /// The client does not ask, for another reason or an unstated one.
    NotAsking,
    /// No scheduler answered.
    Unreachable,
    /// The scheduler answered that it is out of service.
    ServerDown,
    /// The project does not take the key.
    AccountKey,
    /// The client is older than the project allows.
    ClientTooOld,
    /// The project refuses this host, its OS or its CPU.
    HostBanned,
    /// The project has nothing for the host's platforms.
    PlatformUnsupported,
    /// The last request was too recent.
    TooRecent,
    /// No plan class accepts the GPU.
    PlanClass,
    /// A class's name misleads the server or the client.
    ClassName,
    /// The GPU program is sent as a CPU task.
    BookedAsCpu,
    /// The project has no jobs.
    NoJobs,
    /// The volunteer's choice of apps leaves the jobs out.
    AppNotSelected,
    /// The version is beta, and the volunteer has not opted in.
    BetaNotAllowed,
    /// The daily quota is used up.
    DailyQuota,
    /// The limit on tasks in progress is reached.
    InProgressLimit,
    /// A job needs more disk space.
    Disk,
    /// A job needs more memory.
    Memory,
    /// A job needs a faster link.
    Bandwidth,
    /// A job would miss its deadline.
    Deadline,
    /// The jobs are reserved for other kinds of host.
    HomogeneousRedundancy,
    /// Nothing was sent, and nothing says why.
    Unstated,
    /// Tasks arrive and cannot run.
    TaskFailed,
    /// The app asks again and again to be started later.
    TaskPostponed,
    /// A file that the tasks need does not arrive whole.
    DownloadFailed,
    /// `gpu_usage` in `app_config.xml` asks for more GPUs than the computer has.
    AppConfigGpuUsage,
    /// The client leaves out the weaker of two cards. The other works.
    LesserGpuUnused,
    /// `cc_config.xml` excludes one card, and no other project feeds it. The other works.
    DeviceExcluded,
    /// The CPUs that BOINC may use do not suffice for one more GPU task.
    CpuLimit,
    /// Of a report that a later release wrote.
    #[serde(other)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    Unknown,
}

/// Who can make a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    /// Nothing needs doing.
    Nobody,
    /// The computer's owner.
    Volunteer,
    /// The project's admin.
    Admin,
    /// Whoever builds the application.
    Developer,
    /// Of a report that a later release wrote.
    #[serde(other)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    Unknown,
}
