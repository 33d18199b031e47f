//! Everything that can decide whether a GPU gets tasks from a project.

use super::{HostStop, IdleCard, Prediction, TaskFault};
use crate::host::{Failure, HoldReason, ServerMessage};

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// With several kinds of GPU in one request, a log does not say which of them got tasks.
    TasksCame {
        count: Option<i64>,
        is_for_this_gpu: bool,
    },
    /// A state file lists tasks for the GPU.
    HoldsTasks,
    /// Tasks came for a request that asked for CPU tasks too. `is_eligible` is a prediction.
    MixedTasks {
        count: Option<i64>,
        is_eligible: bool,
        /// A limit of the project's that this GPU misses. Other GPU tasks may still come.
        warning: Option<&'a ServerMessage>,
    },
    /// Nothing was seen of this project, and the project's files are not known to be its.
    NothingSeen,
    Host(HostStop<'a>),
    /// The client does not ask, and will not until something changes.
    Held(HoldReason),
    /// The client does not ask now, and needs no help.
    Idle {
        reason: HoldReason,
        had_tasks: bool,
    },
    Failed(Failure),
    /// Requests fail at an address that the project has said it is leaving.
    Moved,
    ServerSaid(&'a ServerMessage),
    Silence(Silence),
    /// From a scheduler log. Either text may be empty.
    LoggedRejection {
        class: &'a str,
        reason: &'a str,
    },
    /// The type is empty where only the client tells.
    ReservesNoGpu {
        class: &'a str,
        gpu_type: &'a str,
        tasks_came: bool,
    },
    Task(TaskFault<'a>),
    IdleCard(IdleCard<'a>),
    Predicted(Prediction<'a>),
}

/// Why a server that sent no GPU task gave no reason.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    /// A stock server explains itself only if CPU work is asked for.
    GpuOnlyRequest,
    /// Nor does it if it sends anything.
    CpuTasksCame,
    /// The project's files say that the GPU is eligible, so the cause is in what they do not show.
    DespiteFiles,
    /// It only said that a class lacks Docker or VirtualBox, and that may be another class.
    OnlyContainer,
    /// Mixed requests bring tasks, and this many for the GPU brought none.
    Drought {
        requests: i64,
    },
    Unexplained,
}

impl Reason<'_> {
    pub fn shows_gpu_tasks(&self) -> bool {
        matches!(self, Self::TasksCame { .. } | Self::HoldsTasks)
    }

    pub fn may_show_gpu_tasks(&self) -> bool {
        self.shows_gpu_tasks() || matches!(self, Self::MixedTasks { .. })
    }

    /// Whether it says so little that a certain prediction explains it better.
    pub fn is_vague(&self) -> bool {
        use ServerMessage::*;
        match self {
            Self::Silence(_)
            | Self::MixedTasks { .. }
            | Self::LoggedRejection { .. }
            | Self::ReservesNoGpu { .. } => true,
            Self::Held(reason) => {
                matches!(reason, HoldReason::NoApps | HoldReason::BackedOff { .. })
            }
            Self::Idle { reason, had_tasks } => !had_tasks && !reason.is_enough_work(),
            Self::ServerSaid(message) => matches!(
                message,
                GpuRequired { .. }
                    | NoJobsForSelectedApps
                    | ClassNeedsNewerClient
                    | NoAppForHardware
                    | Needs64Bits
                    | SearchSkipped
                    | Unrecognised
            ),
            _ => false,
        }
    }
}
