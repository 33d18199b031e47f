//! Which of several conclusions is worth leading with.

use super::{Actor, Cause, Conclusion, GpuWork, Outcome, Prediction, Reason, Unseen};
use crate::case::Case;

/// How much a conclusion tells, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    /// The project was never meant for this GPU.
    Unserved,
    Unknown,
    /// A public page lists an app for the GPU.
    HasApp,
    Eligible,
    Idle,
    UnexplainedStop,
    /// A stop that ends by itself.
    PassingStop,
    Fault,
    MaybeFed,
    Fed,
    /// The project's files are meant for this GPU, and fail it.
    FaultInFiles,
}

impl News {
    pub fn of(conclusion: &Conclusion, case: &Case) -> Self {
        let has_class = conclusion.route.is_some_and(|route| route.decision.is_some());
        let is_meant = has_class
            && case.project.names_classes()
            && conclusion.cause != Some(Cause::PlatformUnsupported);
        match conclusion.reason {
            _ if conclusion.work == GpuWork::GotWork && !conclusion.is_stopped() => Self::Fed,
            Reason::MixedTasks { .. } => Self::MaybeFed,
            Reason::Idle { .. } => Self::Idle,
            _ if conclusion.outcome == Outcome::Eligible => Self::Eligible,
            Reason::Predicted(Prediction::Unseen(Unseen::Limits(_))) => Self::HasApp,
            _ if conclusion.outcome == Outcome::Unknown => Self::Unknown,
            Reason::Predicted(_) if is_meant => Self::FaultInFiles,
            Reason::Predicted(_)
                if conclusion.at.is_none() && conclusion.actor != Actor::Volunteer =>
            {
                Self::Unserved
            }
            _ if conclusion.cause == Some(Cause::NoGpuApps) => Self::Unserved,
            _ if conclusion.is_switched_off() && conclusion.is_for_lesser_gpu(case) => {
                Self::Unserved
            }
            _ if matches!(conclusion.cause, Some(Cause::Unstated | Cause::BackedOff)) => {
                Self::UnexplainedStop
            }
            _ if conclusion.actor == Actor::Nobody => Self::PassingStop,
            _ => Self::Fault,
        }
    }
}
