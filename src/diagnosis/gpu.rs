//! What becomes of one GPU at one project. All of it follows from the list of problems.

use super::{Delivery, GpuWork, Obstacle, Outcome, Prediction, Problem, Stage};
use crate::case::Route;
use crate::host::{Actor, Cause, Coproc, Group, Host, Seen};

#[derive(Clone)]
pub struct GpuDiagnosis<'a> {
    /// `None` where the input names no GPU.
    pub gpu: Option<&'a Coproc>,
    /// Current ones in the order in which they must be mended, then past ones, the latest first.
    pub problems: Vec<Problem<'a>>,
    /// What the last reply for this GPU brought.
    pub delivery: Option<Seen<Delivery<'a>>>,
    /// Tasks have come for this GPU, whatever the last reply did.
    pub had_tasks: bool,
    /// The GPU's best way through the project's files, if they are known to be this project's.
    pub route: Option<Route<'a>>,
    /// What a stock server would do, whatever was seen.
    pub prediction: Option<Prediction<'a>>,
    /// The host has several kinds of GPU, and each fares like this one.
    pub is_shared: bool,
}

impl<'a> GpuDiagnosis<'a> {
    pub fn current(&self) -> impl Iterator<Item = &Problem<'a>> {
        self.problems.iter().filter(|problem| !problem.is_past)
    }

    /// Those of all its cards.
    fn of_all_cards(&self) -> impl Iterator<Item = &Problem<'a>> {
        self.current().filter(|problem| !matches!(problem.obstacle, Obstacle::IdleCard(_)))
    }

    /// The problem that decides the outcome. Without one the delivery does, or else the prediction.
    pub fn first(&self) -> Option<&Problem<'a>> {
        self.of_all_cards().next()
    }

    pub fn obstacle(&self) -> Option<Obstacle<'a>> {
        self.first().map(|problem| problem.obstacle)
    }

    pub fn is_first(&self, problem: &Problem<'a>) -> bool {
        self.first().is_some_and(|first| std::ptr::eq(first, problem))
    }

    pub fn cause(&self) -> Option<Cause> {
        self.current().next().map(|problem| problem.cause)
    }

    pub fn actor(&self) -> Actor {
        self.current().next().map_or(Actor::Nobody, |problem| problem.actor)
    }

    pub fn outcome(&self) -> Outcome {
        let delivery = self.delivery.as_ref().map(|delivery| delivery.what);
        match (self.obstacle(), delivery, self.prediction) {
            (Some(obstacle), ..) => obstacle.outcome(),
            (None, Some(Delivery::Mixed { warning: Some(_), .. }), _) => Outcome::Unknown,
            (None, _, Some(Prediction::Eligible)) => Outcome::Eligible,
            _ if self.got_tasks() => Outcome::Eligible,
            _ => Outcome::Unknown,
        }
    }

    /// Where work stops, or where the input stops telling.
    pub fn stage(&self) -> Stage {
        match (self.obstacle(), self.prediction) {
            (Some(obstacle), _) => obstacle.stage(),
            _ if self.outcome() == Outcome::Eligible => Stage::App,
            (None, Some(Prediction::Open(doubt))) if self.delivery.is_none() => doubt.stage(),
            _ => Stage::Dispatched,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.outcome().is_stop()
    }

    /// Whether the outcome rests on something that happened, and not on a prediction.
    pub fn is_seen(&self) -> bool {
        self.first().map_or(self.delivery.is_some(), Problem::is_seen)
    }

    /// Whether the input shows the outcome, and not only something about it.
    pub fn is_shown(&self) -> bool {
        self.first().map_or(self.got_tasks(), Problem::is_seen)
    }

    fn got_tasks(&self) -> bool {
        self.delivery.as_ref().is_some_and(|delivery| delivery.what.is_for_gpu())
    }

    /// Whether GPU tasks come now. They do while only the GPU is paused.
    pub fn work(&self) -> GpuWork {
        let lets_them_come = |problem: &Problem| matches!(problem.obstacle, Obstacle::Host(stop) if stop.pauses_only_gpu());
        match (self.of_all_cards().all(lets_them_come), &self.delivery) {
            (true, Some(_)) if self.got_tasks() => GpuWork::GotWork,
            (true, Some(_)) => GpuWork::Unknown,
            _ if self.first().is_some() => GpuWork::NoWork,
            _ => GpuWork::Unknown,
        }
    }

    /// Whether tasks come when they are needed, whatever becomes of them.
    pub fn supply(&self) -> GpuWork {
        if self.current().any(|problem| problem.obstacle.keeps_tasks_away()) {
            GpuWork::NoWork
        } else if self.had_tasks || self.got_tasks() {
            GpuWork::GotWork
        } else {
            GpuWork::Unknown
        }
    }

    /// GPU tasks came where a stock server would have sent none.
    pub fn defies_prediction(&self) -> bool {
        self.work() == GpuWork::GotWork
            && self.as_predicted().is_some_and(|predicted| predicted.outcome() == Outcome::Refused)
    }

    /// The diagnosis if nothing had been seen.
    pub fn as_predicted(&self) -> Option<Self> {
        let refusal = self.prediction?.refusal();
        let problem = refusal.map(|refusal| Problem::new(Obstacle::Predicted(refusal), None));
        Some(Self { problems: Vec::from_iter(problem), delivery: None, is_shared: false, ..*self })
    }

    pub fn is_fastest(&self, host: &Host) -> bool {
        !host.coprocs.iter().any(|other| self.is_slower_than(other))
    }

    /// Where the speeds are not known, Intel's is taken for the built-in one.
    pub fn is_slower_than(&self, other: &Coproc) -> bool {
        self.gpu.is_some_and(|own| match own.peak_flops.amount().zip(other.peak_flops.amount()) {
            Some((own, others)) => own < others,
            None => own.group == Group::IntelGpu && other.group != Group::IntelGpu,
        })
    }
}
