//! What comes first: among a GPU's problems, between what was seen and what is predicted, and among
//! GPUs and projects.

use super::collect::Observed;
use super::{
    Delivery, Doubt, GpuDiagnosis, GpuWork, HostStop, Obstacle, Outcome, Prediction, Problem,
    Refusal, Silence, Stage, TaskFault, Unseen,
};
use crate::case::Case;
use crate::host::{Actor, Cause, Group, HoldReason, LOW_QUOTA, ServerMessage};
use crate::source::Sorting;

/// The order in which problems must be mended. Within a rank, their source's order holds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    HostStop,
    /// It outlasts the failures that have lowered it, and its words name both.
    LoweredQuota,
    TaskFault,
    Hold,
    TurnedAway,
    StuckTransfer,
    Predicted,
    NoApps,
    Reply,
    /// It comes and goes, and must not hide a fault that would outlast it.
    OutlastedPause,
    IdleCard,
    Unneeded,
}

fn rank(obstacle: Obstacle) -> Rank {
    use HoldReason::{DownloadStalled, NoApps, UploadsStuck};
    match obstacle {
        Obstacle::Host(_) => Rank::HostStop,
        Obstacle::ServerSaid(ServerMessage::DailyQuota { tasks: 1..=LOW_QUOTA }) => {
            Rank::LoweredQuota
        }
        Obstacle::Task(_) => Rank::TaskFault,
        Obstacle::Held(DownloadStalled | UploadsStuck) => Rank::StuckTransfer,
        Obstacle::Held(NoApps) => Rank::NoApps,
        Obstacle::Held(HoldReason::BackedOff { .. }) => Rank::Reply,
        Obstacle::Held(_) => Rank::Hold,
        Obstacle::Failed(_) | Obstacle::Moved => Rank::TurnedAway,
        Obstacle::ServerSaid(message) if message.turns_host_away() => Rank::TurnedAway,
        Obstacle::Predicted(_) => Rank::Predicted,
        Obstacle::ServerSaid(_)
        | Obstacle::Silence(_)
        | Obstacle::LoggedRejection { .. }
        | Obstacle::ReservesNoGpu { .. } => Rank::Reply,
        Obstacle::IdleCard(_) => Rank::IdleCard,
        Obstacle::Unneeded { .. } => Rank::Unneeded,
    }
}

/// In order, and one for each cause that is not the effect of an earlier one.
pub fn ranked<'a>(found: &[Problem<'a>]) -> Vec<Problem<'a>> {
    let at_project = first_at_project(found);
    let mut found = found.to_vec();
    found.order_by_key(|problem| match (problem.obstacle, at_project) {
        (Obstacle::Host(stop), Some(first)) if is_outlasted(stop, first) => Rank::OutlastedPause,
        (obstacle, _) => rank(obstacle),
    });
    let mut problems = Vec::<Problem>::new();
    for problem in found {
        if !problems.iter().any(|earlier| explains(earlier, &problem)) {
            problems.push(problem);
        }
    }
    problems
}

fn first_at_project<'a, 'list>(found: &'list [Problem<'a>]) -> Option<&'list Problem<'a>> {
    let is_own =
        |one: &&Problem| !matches!(one.obstacle, Obstacle::Host(_) | Obstacle::IdleCard(_));
    found.iter().filter(is_own).min_by_key(|problem| rank(problem.obstacle))
}

fn is_outlasted(stop: HostStop, at_project: &Problem) -> bool {
    // The client asks for GPU tasks as usual while only the GPU is paused.
    let is_beside_the_point =
        stop.pauses_only_gpu() && at_project.obstacle.outcome() == Outcome::Refused;
    stop.is_automatic() && (at_project.needs_mending() || is_beside_the_point)
}

/// Whether `later` is only an effect of `earlier`, and so needs no step of its own.
fn explains(earlier: &Problem, later: &Problem) -> bool {
    let hides_gpu = earlier.obstacle.stage() == Stage::Detected;
    match later.obstacle {
        _ if earlier.cause == later.cause => true,
        Obstacle::Host(HostStop::NoGpu(_))
        | Obstacle::Task(TaskFault::MissingType { .. } | TaskFault::MissingDriver(_))
        | Obstacle::Held(HoldReason::GpusNotUsable)
        | Obstacle::Predicted(_) => hides_gpu,
        Obstacle::Held(HoldReason::NoApps) => {
            hides_gpu || !earlier.is_seen() || later.cause == Cause::AppInfo
        }
        Obstacle::Held(HoldReason::DownloadStalled | HoldReason::UploadsStuck) => {
            matches!(earlier.obstacle, Obstacle::Failed(_))
        }
        Obstacle::ServerSaid(ServerMessage::TooRecent { .. }) | Obstacle::Unneeded { .. } => {
            earlier.obstacle.keeps_tasks_away()
        }
        obstacle => {
            obstacle.is_vague() && (earlier.obstacle.keeps_tasks_away() || !earlier.is_seen())
        }
    }
}

impl<'a> Observed<'a> {
    /// What was seen outranks what is predicted, unless it says too little.
    pub fn weigh(&mut self, prediction: Prediction<'a>, has_files: bool) {
        let first = first_at_project(&self.problems).copied();
        let refusal =
            prediction.refusal().filter(|&refusal| self.leaves_room_for(refusal, has_files));
        let is_eligible = matches!(prediction, Prediction::Eligible);
        if let Some(refusal) = refusal {
            let at = first.map_or(self.delivery.as_ref().and_then(|one| one.at), |first| first.at);
            self.problems.push(Problem::new(Obstacle::Predicted(refusal), at));
        }
        // Without the project's files, the tasks may be GPU tasks of a changed scheduler.
        if has_files && (is_eligible || refusal.is_some()) {
            self.delivery.take_if(|delivery| !delivery.what.is_for_gpu());
        }
        for problem in self.problems.iter_mut().filter(|_| has_files && is_eligible) {
            if let Obstacle::Silence(_) = problem.obstacle {
                *problem = Problem::new(Obstacle::Silence(Silence::DespiteFiles), problem.at);
            }
        }
    }

    fn leaves_room_for(&self, refusal: Refusal, has_files: bool) -> bool {
        let Some(first) = first_at_project(&self.problems) else {
            return match self.delivery.as_ref().map(|delivery| delivery.what) {
                None => true,
                Some(Delivery::Came { .. }) => matches!(refusal, Refusal::LibraryMisses(_)),
                Some(Delivery::Mixed { .. }) => has_files,
                Some(Delivery::OnBoard) => false,
            };
        };
        // The server has not been heard, and its files tell what it will say once these are mended.
        let is_unasked =
            |one: &Problem| matches!(one.obstacle, Obstacle::Held(_) | Obstacle::Failed(_));
        let waits_behind =
            has_files && self.delivery.is_none() && self.problems.iter().all(is_unasked);
        match first.obstacle {
            _ if matches!(refusal, Refusal::BookedAsCpu) => false,
            Obstacle::ServerSaid(ServerMessage::GpuRequired { groups }) if !has_files => {
                groups.contains(&Group::AppleGpu)
            }
            // That the client did not ask is what was seen, and the log may say why.
            Obstacle::Held(_) | Obstacle::Unneeded { .. } | Obstacle::Failed(_)
                if refusal.cause_and_actor().0 == Cause::NotAsking =>
            {
                false
            }
            obstacle => obstacle.is_vague() || waits_behind,
        }
    }
}

/// Of several GPUs or projects, the verdict is about the one that comes last here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// The project was never meant for this GPU.
    Unserved,
    Unknown,
    /// A public page lists an app for the GPU.
    HasApp,
    Eligible,
    Unneeded,
    UnexplainedStop,
    /// A stop that ends by itself.
    PassingStop,
    Fault,
    MaybeFed,
    Fed,
    /// The project's files are meant for this GPU, and fail it.
    FaultInFiles,
}

impl Prominence {
    pub fn of(gpu: &GpuDiagnosis, case: &Case) -> Self {
        let Some(first) = gpu.first() else {
            return match gpu.prediction {
                _ if gpu.work() == GpuWork::GotWork => Self::Fed,
                _ if gpu.delivery.is_some() => Self::MaybeFed,
                // BOINC's usual classes need not be the project's, so they put no GPU before another.
                Some(Prediction::Eligible) if case.project.names_classes() => Self::Eligible,
                Some(Prediction::Open(Doubt::Unseen(Unseen::Limits(_)))) => Self::HasApp,
                _ => Self::Unknown,
            };
        };
        let has_class = gpu.route.is_some_and(|route| route.decision.is_some());
        let is_meant =
            has_class && case.project.names_classes() && first.cause != Cause::PlatformUnsupported;
        match first.obstacle {
            Obstacle::Unneeded { .. } => Self::Unneeded,
            Obstacle::Predicted(_) if is_meant => Self::FaultInFiles,
            Obstacle::Predicted(_) if first.at.is_none() && first.actor != Actor::Volunteer => {
                Self::Unserved
            }
            _ if first.cause == Cause::NoGpuApps
                || first.is_switched_off() && !gpu.is_fastest(case.host) =>
            {
                Self::Unserved
            }
            _ if matches!(first.cause, Cause::Unstated | Cause::BackedOff) => Self::UnexplainedStop,
            _ if first.actor == Actor::Nobody => Self::PassingStop,
            _ => Self::Fault,
        }
    }
}
