//! The reasons that the documents give for one GPU at one project.

use super::bearing::Bearing;
use super::holds::{Holds, Strength, has_concurrency_limit};
use super::prediction::predict;
use super::{Actor, HostStop, Prediction, Reason, TaskFault, exchanges, tasks};
use crate::case::{Case, Route};
use crate::host::{Attachment, Coproc, HoldReason, Seen, ServerMessage};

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
    pub(super) fn gpu(&self) -> Option<&'a Coproc> {
        self.route.map(|route| route.gpu)
    }

    pub(super) fn bearing(&self, reason: &Reason) -> Bearing {
        let bearing = Bearing::of(reason, self.attachment.is_anonymous);
        match reason {
            // The request held no such GPU. Whether the computer has one, only its owner can tell.
            Reason::ServerSaid(ServerMessage::GpuRequired { groups })
                if self.gpu().is_none() || self.case.host.may_hide_card_of(groups) =>
            {
                Bearing { actor: Actor::Volunteer, ..bearing }
            }
            _ => bearing,
        }
    }

    /// Without files of the project, what BOINC does by itself holds for every project.
    pub(super) fn prediction(&self) -> Option<Prediction<'a>> {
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

    pub(super) fn task_faults(&self) -> Vec<Seen<Reason<'a>>> {
        let (host, attachment, gpu) = (self.case.host, self.attachment, self.gpu());
        let mut faults: Vec<_> = tasks::thrown_away(host, attachment, gpu).into_iter().collect();
        if self.is_bound {
            faults.extend(TaskFault::reported(host));
        }
        faults.extend(gpu.and_then(|gpu| tasks::reserves_too_many(attachment, gpu)));
        faults.extend(tasks::setbacks(attachment, gpu, exchanges::may_feed(attachment, gpu)));
        faults.into_iter().map(|fault| fault.map(Reason::Task)).collect()
    }

    /// The client's "no applications", unless the last reply brought tasks or says more.
    pub(super) fn told_no_apps(
        &self,
        holds: &Holds,
        last_word: Option<&Seen<Reason>>,
    ) -> Option<Seen<Reason<'a>>> {
        if last_word.is_some_and(|word| shows_gpu_tasks(word) || names_required_gpus(word)) {
            return None;
        }
        holds.first(Strength::NoApps).cloned().map(|hold| hold.map(Reason::Held))
    }

    pub(super) fn missing_type(&self) -> Option<Seen<Reason<'a>>> {
        let fault = tasks::missing_type(self.case.host, self.attachment, self.gpu())?;
        Some(fault.map(Reason::Task))
    }

    /// There "no applications" is only a symptom, so what may lie behind it comes first.
    pub(super) fn on_anonymous_platform(
        &self,
        last_word: Option<&Seen<Reason<'a>>>,
    ) -> Option<Seen<Reason<'a>>> {
        if !self.attachment.is_anonymous || last_word.is_some_and(shows_gpu_tasks) {
            return None;
        }
        self.missing_type().or_else(|| last_word.filter(|word| is_precise_refusal(word)).cloned())
    }

    /// A request says so when the project is set to "No new tasks".
    pub(super) fn declined_in_request(&self) -> Option<Seen<Reason<'a>>> {
        let flag = &self.case.host.work.declines_all;
        (self.is_bound && flag.is_true())
            .then(|| Seen { what: Reason::Held(HoldReason::NoNewTasks), at: flag.span() })
    }

    /// The last reply, unless the client has been content since.
    pub(super) fn unless_idle(
        &self,
        last_word: Option<Seen<Reason<'a>>>,
        holds: &Holds,
    ) -> Option<Seen<Reason<'a>>> {
        let is_refusal = last_word.as_ref().is_some_and(|word| !word.what.may_show_gpu_tasks());
        let idle = match holds.first(Strength::Idle) {
            Some(idle) if !is_refusal => idle,
            _ => return last_word,
        };
        let had_tasks = exchanges::had_tasks(self.attachment, self.gpu())
            || last_word.as_ref().is_some_and(shows_gpu_tasks);
        let is_limited =
            has_concurrency_limit(self.attachment) && (had_tasks || last_word.is_some());
        let reason = match idle.what {
            HoldReason::Unstated if is_limited => Reason::Held(HoldReason::MaxConcurrent),
            reason => Reason::Idle { reason, had_tasks },
        };
        Some(Seen { what: reason, at: idle.at })
    }

    /// A hold that follows from an exchange which the input does not show.
    pub(super) fn aftermath(&self, holds: &Holds) -> Option<Seen<Reason<'a>>> {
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
    pub(super) fn without_request(&self) -> Option<Seen<Reason<'a>>> {
        self.queued().or_else(|| {
            let request = exchanges::request_for_others(self.attachment, self.gpu())?;
            let idle = Reason::Idle { reason: HoldReason::Unstated, had_tasks: false };
            exchanges::lack_of_room(request).or(Some(Seen { what: idle, at: request.at }))
        })
    }

    fn queued(&self) -> Option<Seen<Reason<'a>>> {
        exchanges::queued(self.attachment, self.gpu())
    }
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
