//! Weighs what was seen and what is predicted, for one GPU at one project.

use super::bearing::Bearing;
use super::holds::{Holds, Strength, has_concurrency_limit};
use super::prediction::predict;
use super::{
    Actor, Cause, Conclusion, GpuWork, HostStop, Outcome, Prediction, Reason, Silence, TaskFault,
    exchanges, tasks,
};
use crate::case::{Case, Route};
use crate::host::{Attachment, Coproc, Group, HoldReason, Seen, ServerMessage};

/// One GPU at one project.
pub struct Question<'a, 'stops> {
    pub case: &'a Case<'a>,
    pub host_stops: &'stops [Seen<HostStop<'a>>],
    pub attachment: &'a Attachment,
    /// Whether the project's files, and what names no project, are about this one.
    pub is_bound: bool,
    pub route: Option<Route<'a>>,
}

impl<'a> Question<'a, '_> {
    pub fn conclude(&self) -> Conclusion<'a> {
        let observed = self.observed();
        let prediction = self.prediction();
        let at_project = match (observed.clone(), prediction) {
            (Some(observed), Some(prediction)) => self.better_of(observed, prediction),
            (Some(observed), None) => observed,
            (None, Some(prediction)) => unplaced(Reason::Predicted(prediction)),
            (None, None) => unplaced(Reason::NothingSeen),
        };
        let Seen { what: reason, at } = self.host_stop(&at_project.what).unwrap_or(at_project);
        let Bearing { outcome, cause, stage, actor } = self.bearing(&reason);
        let tasks_came = observed.as_ref().is_some_and(shows_gpu_tasks);
        let may_have_come = observed.is_some_and(|observed| observed.what.may_show_gpu_tasks());
        let work = match reason {
            Reason::Host(stop) if stop.lets_tasks_come() && tasks_came => GpuWork::GotWork,
            Reason::Host(stop) if stop.lets_tasks_come() && may_have_come => GpuWork::Unknown,
            _ if reason.shows_gpu_tasks() => GpuWork::GotWork,
            _ if cause.is_some() => GpuWork::NoWork,
            _ => GpuWork::Unknown,
        };
        Conclusion {
            gpu: self.gpu(),
            route: if prediction.is_some() { self.route } else { None },
            reason,
            at,
            outcome,
            cause,
            stage,
            actor,
            work,
            prediction,
            is_shared: false,
            had_tasks: self.queued().is_some()
                || exchanges::ever_delivered(self.attachment, self.gpu()),
        }
    }

    fn gpu(&self) -> Option<&'a Coproc> {
        self.route.map(|route| route.gpu)
    }

    fn bearing(&self, reason: &Reason) -> Bearing {
        let bearing = Bearing::of(reason, self.attachment.is_anonymous);
        match reason {
            // The request held no such GPU. Whether the computer has one, only its owner can tell.
            Reason::ServerSaid(ServerMessage::GpuRequired { .. }) if self.gpu().is_none() => {
                Bearing { actor: Actor::Volunteer, ..bearing }
            }
            _ => bearing,
        }
    }

    /// A pause that comes and goes does not hide a fault that would outlast it.
    fn host_stop(&self, at_project: &Reason) -> Option<Seen<Reason<'a>>> {
        let stop = self.host_stops.first()?;
        let bearing = self.bearing(at_project);
        let is_lasting_fault =
            bearing.actor != Actor::Nobody && bearing.cause != Some(Cause::Unstated);
        // The client asks for GPU tasks as usual while only the GPU is paused.
        let is_beside_the_point =
            stop.what.pauses_only_gpu() && bearing.outcome == Outcome::Refused;
        let is_outlasted = stop.what.is_automatic() && (is_lasting_fault || is_beside_the_point);
        (!is_outlasted).then_some(Seen { what: Reason::Host(stop.what), at: stop.at })
    }

    /// Without files of the project, what BOINC does by itself holds for every project.
    fn prediction(&self) -> Option<Prediction<'a>> {
        let is_like_request = self.attachment.is_anonymous == self.case.host.is_anonymous();
        let is_general = !self.case.project.names_classes() && is_like_request;
        if !self.is_bound && !is_general {
            return None;
        }
        Some(match &self.route {
            Some(route) => predict(self.case, route, self.is_bound),
            None => Prediction::GpusUnlisted,
        })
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

    /// The first thing to mend among all that the documents show.
    fn observed(&self) -> Option<Seen<Reason<'a>>> {
        let holds = Holds::on(self.gpu(), self.attachment, self.case.host);
        // What another client did with this GPU says nothing about the one that is assumed.
        if self.case.resolved.is_regrouped {
            return held(&holds, Strength::Firm);
        }
        let last_word = exchanges::last_word(self.attachment, self.gpu());
        self.task_fault()
            .or_else(|| held(&holds, Strength::Firm))
            .or_else(|| self.declined_in_request())
            .or_else(|| exchanges::turned_away(self.attachment))
            .or_else(|| self.on_anonymous_platform(last_word.as_ref()))
            .or_else(|| told_no_apps(&holds, last_word.as_ref()))
            .or_else(|| self.unless_idle(last_word, &holds))
            .or_else(|| self.aftermath(&holds))
            .or_else(|| if self.is_bound { self.missing_type() } else { None })
            .or_else(|| self.without_request())
    }

    fn task_fault(&self) -> Option<Seen<Reason<'a>>> {
        let host = self.case.host;
        let fault = match tasks::thrown_away(host, self.attachment, self.gpu()) {
            Some(fault) => fault,
            None if self.is_bound => TaskFault::reported(host).into_iter().next()?,
            None => return None,
        };
        Some(fault.map(Reason::Task))
    }

    fn missing_type(&self) -> Option<Seen<Reason<'a>>> {
        let fault = tasks::missing_type(self.case.host, self.attachment, self.gpu())?;
        Some(fault.map(Reason::Task))
    }

    /// There "no applications" is only a symptom, so what may lie behind it comes first.
    fn on_anonymous_platform(
        &self,
        last_word: Option<&Seen<Reason<'a>>>,
    ) -> Option<Seen<Reason<'a>>> {
        if !self.attachment.is_anonymous || last_word.is_some_and(shows_gpu_tasks) {
            return None;
        }
        self.missing_type().or_else(|| last_word.filter(|word| is_precise_refusal(word)).cloned())
    }

    /// A request says so when the project is set to "No new tasks".
    fn declined_in_request(&self) -> Option<Seen<Reason<'a>>> {
        let flag = &self.case.host.work.declines_all;
        (self.is_bound && flag.is_true())
            .then(|| Seen { what: Reason::Held(HoldReason::NoNewTasks), at: flag.span() })
    }

    /// The last reply, unless the client has been content since.
    fn unless_idle(
        &self,
        last_word: Option<Seen<Reason<'a>>>,
        holds: &Holds,
    ) -> Option<Seen<Reason<'a>>> {
        let is_refusal = last_word.as_ref().is_some_and(|word| !word.what.may_show_gpu_tasks());
        let idle = match holds.first(Strength::Idle) {
            Some(idle) if !is_refusal => idle,
            _ => return last_word,
        };
        let had_tasks = self.queued().is_some() || last_word.as_ref().is_some_and(shows_gpu_tasks);
        let is_limited =
            has_concurrency_limit(self.attachment) && (had_tasks || last_word.is_some());
        let reason = match idle.what {
            HoldReason::Unstated if is_limited => Reason::Held(HoldReason::MaxConcurrent),
            reason => Reason::Idle { reason, had_tasks },
        };
        Some(Seen { what: reason, at: idle.at })
    }

    /// A hold that follows from an exchange which the input does not show.
    fn aftermath(&self, holds: &Holds) -> Option<Seen<Reason<'a>>> {
        let hold = holds.first(Strength::Aftermath)?;
        let reason = match hold.what {
            HoldReason::BufferFull | HoldReason::Waiting => {
                Reason::Idle { reason: hold.what, had_tasks: self.queued().is_some() }
            }
            reason => Reason::Held(reason),
        };
        Some(Seen { what: reason, at: hold.at })
    }

    /// Where no request for this GPU was seen.
    fn without_request(&self) -> Option<Seen<Reason<'a>>> {
        self.queued().or_else(|| {
            let request = exchanges::request_for_others(self.attachment, self.gpu())?;
            Some(Seen {
                what: Reason::Idle { reason: HoldReason::Unstated, had_tasks: false },
                at: request.at,
            })
        })
    }

    fn queued(&self) -> Option<Seen<Reason<'a>>> {
        let queue = self.attachment.queue.as_ref()?;
        let has_tasks = queue.what.held.iter().any(|processor| processor.is(self.gpu()));
        has_tasks.then_some(Seen { what: Reason::HoldsTasks, at: queue.at })
    }
}

fn unplaced(reason: Reason) -> Seen<Reason> {
    Seen { what: reason, at: None }
}

fn held<'a>(holds: &Holds, strength: Strength) -> Option<Seen<Reason<'a>>> {
    holds.first(strength).cloned().map(|hold| hold.map(Reason::Held))
}

/// The client's "no applications", unless the last reply brought tasks or says more.
fn told_no_apps<'a>(holds: &Holds, last_word: Option<&Seen<Reason>>) -> Option<Seen<Reason<'a>>> {
    if last_word.is_some_and(|word| shows_gpu_tasks(word) || names_required_gpus(word)) {
        return None;
    }
    held(holds, Strength::NoApps)
}

fn shows_gpu_tasks(word: &Seen<Reason>) -> bool {
    word.what.shows_gpu_tasks()
}

fn is_precise_refusal(word: &Seen<Reason>) -> bool {
    matches!(word.what, Reason::ServerSaid(_)) && !word.what.is_vague()
}

fn names_required_gpus(word: &Seen<Reason>) -> bool {
    matches!(word.what, Reason::ServerSaid(ServerMessage::GpuRequired { groups }) if !groups.is_empty())
}
