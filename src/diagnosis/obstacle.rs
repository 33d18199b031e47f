//! What can stand between a GPU and a finished task, whoever says so.

use super::{HostStop, IdleCard, Outcome, Refusal, Stage, TaskFault};
use crate::host::{Actor, Cause, Failure, HoldReason, ServerMessage, Times};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Obstacle<'a> {
    Host(HostStop<'a>),
    Task(TaskFault<'a>),
    IdleCard(IdleCard<'a>),
    /// The client does not ask, and will not until something changes.
    Held(HoldReason),
    /// The client does not ask now, and needs no help.
    Unneeded {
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
    Predicted(Refusal<'a>),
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

/// An obstacle of one GPU at one project.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub obstacle: Obstacle<'a>,
    pub at: Option<Span>,
    pub cause: Cause,
    pub actor: Actor,
    pub is_past: bool,
    /// The count is 0 for what no log tells of.
    pub times: Times,
}

impl Obstacle<'_> {
    pub fn cause_and_actor(self) -> (Cause, Actor) {
        match self {
            Self::Host(stop) => stop.cause_and_actor(),
            Self::Task(fault) => fault.cause_and_actor(),
            Self::IdleCard(card) => (card.cause(), Actor::Volunteer),
            Self::Held(reason) => reason.cause_and_actor(),
            Self::Unneeded { reason, .. } => (reason.cause_and_actor().0, Actor::Nobody),
            Self::Failed(failure) => (Cause::Unreachable, failure.actor()),
            Self::Moved => (Cause::Unreachable, Actor::Volunteer),
            Self::ServerSaid(message) => message.cause_and_actor(),
            Self::Silence(Silence::DespiteFiles) => (Cause::Unstated, Actor::Admin),
            Self::Silence(_) => (Cause::Unstated, Actor::Volunteer),
            Self::LoggedRejection { .. } => (Cause::PlanClass, Actor::Admin),
            Self::ReservesNoGpu { .. } => (Cause::BookedAsCpu, Actor::Admin),
            Self::Predicted(refusal) => refusal.cause_and_actor(),
        }
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::Unneeded { .. } if self.is_vague() => Outcome::Unknown,
            Self::Unneeded { .. } | Self::IdleCard(_) => Outcome::Eligible,
            Self::ReservesNoGpu { tasks_came: true, .. }
            | Self::Predicted(Refusal::BookedAsCpu) => Outcome::BookedAsCpu,
            _ => Outcome::Refused,
        }
    }

    /// Where work stops, or where the input stops telling.
    pub fn stage(self) -> Stage {
        match self {
            Self::Host(stop) => stop.stage(),
            Self::Predicted(refusal) => refusal.stage(),
            Self::Task(_) => Stage::App,
            _ if self.outcome() == Outcome::Eligible => Stage::App,
            // That limit is an app version's, not a class's.
            Self::ServerSaid(ServerMessage::ClientTooNew) => Stage::Dispatched,
            _ => match self.cause_and_actor().0 {
                Cause::PlanClass | Cause::BookedAsCpu => Stage::PlanClass,
                _ => Stage::Dispatched,
            },
        }
    }

    pub fn keeps_tasks_away(self) -> bool {
        self.outcome().is_stop() && self.stage() < Stage::App
    }

    /// Whether it says so little that any other reason explains it.
    pub fn is_vague(self) -> bool {
        match self {
            Self::Silence(_) | Self::LoggedRejection { .. } => true,
            Self::ReservesNoGpu { tasks_came, .. } => !tasks_came,
            Self::Held(reason) => {
                matches!(reason, HoldReason::NoApps | HoldReason::BackedOff { .. })
            }
            Self::Unneeded { reason, had_tasks } => !had_tasks && !reason.is_enough_work(),
            Self::ServerSaid(message) => message.is_vague(),
            _ => false,
        }
    }
}

impl<'a> Problem<'a> {
    pub fn new(obstacle: Obstacle<'a>, at: Option<Span>) -> Self {
        let (cause, actor) = obstacle.cause_and_actor();
        Self { obstacle, at, cause, actor, is_past: false, times: Times::default() }
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self.obstacle, Obstacle::Predicted(_))
    }

    /// Whether it stays until somebody takes a known step.
    pub fn needs_mending(&self) -> bool {
        self.actor != Actor::Nobody
            && self.cause != Cause::Unstated
            && !matches!(self.obstacle, Obstacle::Host(stop) if stop.is_automatic())
    }

    /// The volunteer has chosen not to use this GPU here.
    pub fn is_switched_off(&self) -> bool {
        matches!(self.cause, Cause::GpuOffInPreferences | Cause::Excluded)
    }
}
