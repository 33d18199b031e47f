//! The order in which a GPU's problems must be mended. The first is the verdict.
//!
//! What stops the host comes first, then what befalls the tasks on board, then what keeps the client
//! from asking, then what the server answered. A vague reason yields to one that explains it.

use super::holds::{Holds, Strength};
use super::question::Question;
use super::{
    Actor, Cause, HostStop, LOW_QUOTA, Outcome, Prediction, Reason, Silence, Stage, TaskFault,
    exchanges,
};
use crate::host::{Group, HoldReason, Seen, ServerMessage};

impl<'a> Question<'a, '_> {
    /// All that the documents show at this project, in order. Good news is among it.
    pub(super) fn observed(&self) -> Vec<Seen<Reason<'a>>> {
        let holds = Holds::on(self.gpu(), self.attachment, self.case.host);
        let firm_holds = holds.all(Strength::Firm).map(|hold| hold.clone().map(Reason::Held));
        // What another client did with this GPU says nothing about the one that is assumed.
        if self.case.resolved.is_regrouped {
            return firm_holds.collect();
        }
        let last_word = exchanges::last_word(self.attachment, self.gpu());
        let mut reasons: Vec<_> =
            last_word.iter().filter(|word| tells_of_failures(&word.what)).cloned().collect();
        reasons.extend(self.task_faults());
        let turned_away = exchanges::turned_away(self.attachment);
        let is_unreachable =
            turned_away.as_ref().is_some_and(|one| matches!(one.what, Reason::Failed(_)));
        reasons
            .extend(firm_holds.filter(|hold| !(is_unreachable && is_stuck_transfer(&hold.what))));
        reasons.extend(self.declined_in_request());
        reasons.extend(turned_away);
        reasons.extend(self.on_anonymous_platform(last_word.as_ref()));
        reasons.extend(self.told_no_apps(&holds, last_word.as_ref()));
        reasons.extend(self.unless_idle(last_word.clone(), &holds));
        if let Some(word) = &last_word {
            reasons.extend(exchanges::said_beside(word, self.attachment, self.gpu()));
        }
        // These are only traces, and count where nothing else was seen.
        if reasons.is_empty() {
            let missing_type = || self.missing_type().filter(|_| self.is_bound);
            reasons.extend(
                self.aftermath(&holds).or_else(missing_type).or_else(|| self.without_request()),
            );
        }
        reasons
    }

    /// Puts the prediction and the host's stops among what was observed. It is never empty.
    pub(super) fn ranked(
        &self,
        mut reasons: Vec<Seen<Reason<'a>>>,
        prediction: Option<Prediction<'a>>,
    ) -> Vec<Seen<Reason<'a>>> {
        let unplaced = |what| Seen { what, at: None };
        match (reasons.first().cloned(), prediction) {
            (None, None) => reasons.push(unplaced(Reason::NothingSeen)),
            (None, Some(prediction)) => reasons.push(unplaced(Reason::Predicted(prediction))),
            (Some(_), None) => {}
            (Some(first), Some(prediction)) => {
                reasons[0] = self.better_of(first, prediction);
                if self.waits_behind(&reasons, prediction) {
                    reasons.push(unplaced(Reason::Predicted(prediction)));
                }
            }
        }
        let (last, first): (Vec<_>, Vec<_>) = self
            .host_stops
            .iter()
            .cloned()
            .partition(|stop| self.is_outlasted(stop.what, &reasons[0].what));
        let as_reason = |stop: Seen<HostStop<'a>>| stop.map(Reason::Host);
        first
            .into_iter()
            .map(as_reason)
            .chain(reasons)
            .chain(last.into_iter().map(as_reason))
            .collect()
    }

    /// Whether the project's files would still refuse the GPU, once what was seen is mended.
    fn waits_behind(&self, seen: &[Seen<Reason>], prediction: Prediction) -> bool {
        let predicted = self.bearing(&Reason::Predicted(prediction));
        self.case.project.names_classes()
            && predicted.outcome == Outcome::Refused
            && predicted.cause != Some(Cause::NotAsking)
            && seen.iter().all(|seen| matches!(seen.what, Reason::Held(_) | Reason::Failed(_)))
    }

    /// A pause that comes and goes does not hide a fault that would outlast it.
    fn is_outlasted(&self, stop: HostStop, at_project: &Reason) -> bool {
        let bearing = self.bearing(at_project);
        let is_lasting_fault =
            bearing.actor != Actor::Nobody && bearing.cause != Some(Cause::Unstated);
        // The client asks for GPU tasks as usual while only the GPU is paused.
        let is_beside_the_point = stop.pauses_only_gpu() && bearing.outcome == Outcome::Refused;
        stop.is_automatic() && (is_lasting_fault || is_beside_the_point)
    }

    /// Whether `later` is only an effect of `earlier`, and so needs no step of its own.
    pub(super) fn explains(&self, earlier: &Reason, later: &Reason) -> bool {
        let bearing = self.bearing(earlier);
        let hides_gpu = bearing.stage == Stage::Detected;
        let stops_requests = bearing.outcome == Outcome::Refused && bearing.stage < Stage::App;
        match later {
            Reason::Host(HostStop::NoGpu(_) | HostStop::NoOpenClGpu(_))
            | Reason::Task(TaskFault::MissingType { .. } | TaskFault::MissingDriver(_))
            | Reason::Held(HoldReason::GpusNotUsable) => hides_gpu,
            Reason::Predicted(_) => hides_gpu,
            Reason::Held(HoldReason::NoApps) => hides_gpu || self.attachment.is_anonymous,
            Reason::ServerSaid(ServerMessage::TooRecent { .. }) | Reason::Idle { .. } => {
                stops_requests
            }
            _ => stops_requests && later.is_vague(),
        }
    }

    /// What was seen outranks what is predicted, unless it says too little.
    fn better_of(
        &self,
        observed: Seen<Reason<'a>>,
        prediction: Prediction<'a>,
    ) -> Seen<Reason<'a>> {
        let predicted = Reason::Predicted(prediction);
        let bearing = self.bearing(&predicted);
        let has_files = self.case.project.names_classes();
        let is_better = match (observed.what, bearing.outcome) {
            (Reason::TasksCame { .. }, _) => matches!(prediction, Prediction::LibraryMisses(_)),
            (Reason::MixedTasks { count, warning: None, .. }, Outcome::Eligible) if !has_files => {
                return Seen {
                    what: Reason::MixedTasks { count, is_eligible: true, warning: None },
                    ..observed
                };
            }
            // Without the project's files, the tasks may be GPU tasks of a changed scheduler.
            (Reason::MixedTasks { .. }, outcome) => has_files && outcome != Outcome::Unknown,
            (Reason::Silence(_), Outcome::Eligible) if has_files => {
                return Seen { what: Reason::Silence(Silence::DespiteFiles), ..observed };
            }
            (Reason::ServerSaid(ServerMessage::GpuRequired { groups }), _) if !has_files => {
                bearing.outcome == Outcome::Refused && groups.contains(&Group::AppleGpu)
            }
            // That the client did not ask is what was seen, and the log may say why.
            (Reason::Held(_) | Reason::Idle { .. }, _)
                if bearing.cause == Some(Cause::NotAsking) =>
            {
                false
            }
            (vague, outcome) => vague.is_vague() && outcome == Outcome::Refused,
        };
        if is_better { Seen { what: predicted, ..observed } } else { observed }
    }
}

/// A quota that failures have lowered outlasts them, and its words name both.
fn tells_of_failures(reason: &Reason) -> bool {
    matches!(reason, Reason::ServerSaid(ServerMessage::DailyQuota { tasks: 1..=LOW_QUOTA }))
}

/// These follow from a server that cannot be reached.
fn is_stuck_transfer(reason: &Reason) -> bool {
    matches!(reason, Reason::Held(HoldReason::UploadsStuck | HoldReason::DownloadStalled))
}
