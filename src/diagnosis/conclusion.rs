//! What becomes of one GPU at one project.

use super::bearing::Bearing;
use super::{Actor, Cause, GpuWork, Outcome, Prediction, Reason, Stage};
use crate::case::{Case, Route};
use crate::host::{Coproc, Group};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Conclusion<'a> {
    /// `None` where the input names no GPU.
    pub gpu: Option<&'a Coproc>,
    /// The GPU's best way through the project's files, if they are known to be this project's.
    pub route: Option<Route<'a>>,
    pub reason: Reason<'a>,
    /// Where the input shows the reason.
    pub at: Option<Span>,
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    pub stage: Stage,
    pub actor: Actor,
    pub work: GpuWork,
    /// What a stock server would do, whether or not that is the reason.
    pub prediction: Option<Prediction<'a>>,
    /// The host has several kinds of GPU, and this holds for each of them.
    pub is_shared: bool,
    /// An earlier reply brought tasks for this GPU, whatever the last one did.
    pub had_tasks: bool,
}

impl Conclusion<'_> {
    pub fn is_stopped(&self) -> bool {
        matches!(self.outcome, Outcome::Refused | Outcome::BookedAsCpu)
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self.reason, Reason::Predicted(_) | Reason::NothingSeen)
    }

    /// Whether the input shows the outcome, and not only something about it.
    pub fn is_shown(&self) -> bool {
        self.is_seen() && !matches!(self.reason, Reason::MixedTasks { .. })
    }

    /// The volunteer has chosen not to use this GPU here.
    pub fn is_switched_off(&self) -> bool {
        matches!(self.cause, Some(Cause::GpuOffInPreferences | Cause::Excluded))
    }

    pub fn is_for_lesser_gpu(&self, case: &Case) -> bool {
        self.gpu.is_some_and(|own| case.host.coprocs.iter().any(|other| is_slower(own, other)))
    }

    /// GPU tasks came where a stock server would have sent none.
    pub fn defies_prediction(&self) -> bool {
        self.work == GpuWork::GotWork
            && self.as_predicted().is_some_and(|predicted| predicted.outcome == Outcome::Refused)
    }

    /// The conclusion if nothing had been seen.
    pub fn as_predicted(&self) -> Option<Self> {
        let reason = Reason::Predicted(self.prediction?);
        let Bearing { outcome, cause, stage, actor } = Bearing::of(&reason, false);
        let work = if cause.is_some() { GpuWork::NoWork } else { GpuWork::Unknown };
        Some(Self {
            reason,
            at: None,
            outcome,
            cause,
            stage,
            actor,
            work,
            is_shared: false,
            ..*self
        })
    }
}

/// Where the speeds are not known, Intel's is taken for the built-in one.
pub fn is_slower(gpu: &Coproc, other: &Coproc) -> bool {
    match gpu.peak_flops.amount().zip(other.peak_flops.amount()) {
        Some((own, others)) => own < others,
        None => gpu.group == Group::IntelGpu && other.group != Group::IntelGpu,
    }
}
