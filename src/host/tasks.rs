//! The tasks on board, and what becomes of them.

use serde::{Deserialize, Serialize};

use super::{Actor, Cause, Processor};

/// What a log shows of a task that did not get on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    DownloadFailed,
    /// A file's checksum or signature is wrong.
    FileRefused,
    /// `app_info.xml` names a file that is not there.
    OwnFileMissing,
    CannotStart,
    /// It needs more memory than the preferences allow, and is not started.
    WaitsForMemory,
    /// The client aborted it.
    OverTimeLimit,
    OverMemoryLimit,
    OverDiskLimit,
    OutputTooBig,
    /// It ended without its result, as a failed one does.
    #[default]
    OutputAbsent,
    /// It ended with an error, going by its exit status.
    Crashed,
    /// The app ended without a word, and the client started it again.
    Restarted,
    /// The app gave up for now, and asked to be started again later.
    #[serde(rename = "task_postponed")]
    Postponed,
}

impl Mishap {
    pub fn cause_and_actor(self) -> (Cause, Actor) {
        match self {
            Self::DownloadFailed | Self::FileRefused => (Cause::DownloadFailed, Actor::Admin),
            Self::OwnFileMissing => (Cause::AppInfo, Actor::Volunteer),
            Self::WaitsForMemory => (Cause::Memory, Actor::Volunteer),
            Self::Postponed => (Cause::TaskPostponed, Actor::Volunteer),
            Self::OutputTooBig => (Cause::TaskFailed, Actor::Admin),
            _ => (Cause::TaskFailed, Actor::Volunteer),
        }
    }
}

/// A mishap that no task of the same kind has got past since.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setback {
    pub mishap: Mishap,
    /// `None` where the log does not tell what the tasks were for.
    pub processor: Option<Processor>,
    pub in_a_row: i64,
}

impl Setback {
    /// A healthy host too loses a task now and then. A limit or a missing program hits each one alike.
    pub fn is_lasting(&self) -> bool {
        use Mishap::*;
        match self.mishap {
            OverTimeLimit | OverMemoryLimit | OverDiskLimit | OutputTooBig => true,
            OwnFileMissing | WaitsForMemory => true,
            DownloadFailed | FileRefused if self.processor.is_some() => true,
            _ => self.in_a_row > 1,
        }
    }
}

/// What a state file holds of a project's tasks.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Queue {
    pub held: Vec<Processor>,
    /// Those of the tasks that came last.
    pub newest: Vec<Processor>,
    /// Those with a task that has finished well, and is not yet reported.
    pub succeeded: Vec<Processor>,
    /// A class that is named for a GPU, and whose tasks reserve none.
    pub gpu_class_on_cpu: Option<String>,
    /// The GPU tasks that have yet to finish.
    pub batches: Vec<Batch>,
}

/// The tasks of one app version.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Batch {
    pub app: String,
    pub class: String,
    pub processor: Processor,
    pub tasks: i64,
    pub running: i64,
    /// What each task is booked for.
    pub gpus: f64,
    pub cpus: f64,
    pub memory: f64,
}

/// What the client takes from an entry of `app_config.xml`.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct AppLimit {
    /// `None` for the whole project.
    pub app: Option<String>,
    /// `None` for all GPU versions.
    pub class: Option<String>,
    pub max_concurrent: Option<i64>,
    /// What each task is booked for.
    pub gpu_usage: Option<f64>,
    pub cpu_usage: Option<f64>,
}

impl AppLimit {
    pub fn covers(&self, batch: &Batch) -> bool {
        self.app.as_ref().is_none_or(|app| *app == batch.app)
            && self.class.as_ref().is_none_or(|class| *class == batch.class)
    }
}
