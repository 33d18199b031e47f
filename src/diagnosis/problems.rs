//! Every problem of one GPU at one project, with when it was seen.

use super::bearing::Bearing;
use super::question::Question;
use super::{
    Actor, Cause, Conclusion, GpuWork, HostStop, Prediction, Reason, Stage, TaskFault, exchanges,
    idle_cards,
};
use crate::host::{Episode, Seen, Setback, Times, Trouble};

pub struct GpuDiagnosis<'a> {
    /// The first thing to mend, or else what is known to be well.
    pub standing: Conclusion<'a>,
    /// Current ones in the order in which they must be mended, then past ones, the latest first.
    pub problems: Vec<Problem<'a>>,
    /// Whether tasks come, whatever becomes of them.
    pub supply: GpuWork,
}

pub struct Problem<'a> {
    pub cause: Cause,
    pub conclusion: Conclusion<'a>,
    pub is_past: bool,
    /// The count is 0 for what no log tells of.
    pub times: Times,
}

impl<'a> GpuDiagnosis<'a> {
    /// What somebody must mend beside the standing conclusion. A reply without a reason has no step.
    pub fn further(&self) -> impl Iterator<Item = &Problem<'a>> {
        self.problems.iter().filter(|problem| {
            !problem.is_past
                && problem.conclusion.actor != Actor::Nobody
                && problem.cause != Cause::Unstated
                && Some(problem.cause) != self.standing.cause
                && !matches!(problem.conclusion.reason, Reason::Host(stop) if stop.is_automatic())
        })
    }
}

impl<'a> Question<'a, '_> {
    pub fn diagnose(&self) -> GpuDiagnosis<'a> {
        let (observed, prediction) = (self.observed(), self.prediction());
        let at_project = observed.first().map(|first| first.what);
        let conclude = |reason| self.conclude(reason, at_project, prediction);
        let mut reasons = self.ranked(observed, prediction);
        let standing = conclude(reasons[0].clone());
        if let Some(gpu) = self.gpu() {
            let idle = idle_cards::find(self.case, self.attachment, gpu);
            reasons.extend(idle.into_iter().map(|card| card.map(Reason::IdleCard)));
        }
        let current: Vec<_> = reasons.into_iter().map(conclude).collect();
        let mut problems = self.unexplained(&current);
        self.add_history(&mut problems, &current, conclude);
        GpuDiagnosis { standing, supply: supply(&standing, &problems), problems }
    }

    /// `at_project` is the first that was seen at the project.
    fn conclude(
        &self,
        Seen { what: reason, at }: Seen<Reason<'a>>,
        at_project: Option<Reason>,
        prediction: Option<Prediction<'a>>,
    ) -> Conclusion<'a> {
        let Bearing { outcome, cause, stage, actor } = self.bearing(&reason);
        let shown_by = match reason {
            Reason::Host(stop) if stop.pauses_only_gpu() => at_project,
            _ => Some(reason),
        };
        let work = match shown_by {
            Some(shown) if shown.shows_gpu_tasks() => GpuWork::GotWork,
            Some(shown) if shown.may_show_gpu_tasks() => GpuWork::Unknown,
            _ if cause.is_some() => GpuWork::NoWork,
            _ => GpuWork::Unknown,
        };
        Conclusion {
            gpu: self.gpu(),
            route: prediction.and(self.route),
            reason,
            at,
            outcome,
            cause,
            stage,
            actor,
            work,
            prediction,
            is_shared: false,
            had_tasks: exchanges::had_tasks(self.attachment, self.gpu()),
        }
    }

    /// One for each cause that is not the effect of an earlier one. Harmless states come last.
    fn unexplained(&self, ranked: &[Conclusion<'a>]) -> Vec<Problem<'a>> {
        let mut problems = Vec::<Problem>::new();
        for &conclusion in ranked {
            let Some(cause) = conclusion.cause else { continue };
            let is_covered = |earlier: &Problem| {
                earlier.cause == cause
                    || self.explains(&earlier.conclusion.reason, &conclusion.reason)
            };
            if !problems.iter().any(is_covered) {
                let supply =
                    self.attachment.supply_for(self.gpu()).filter(|_| cause == Cause::Unstated);
                let times = supply.map(|supply| supply.empty_replies).unwrap_or_default();
                problems.push(Problem { cause, conclusion, is_past: false, times });
            }
        }
        problems.sort_by_key(|problem| matches!(problem.conclusion.reason, Reason::Idle { .. }));
        problems
    }

    /// An episode dates the current problem of its cause. Any other is past, unless it still holds.
    fn add_history(
        &self,
        problems: &mut Vec<Problem<'a>>,
        current: &[Conclusion<'a>],
        conclude: impl Fn(Seen<Reason<'a>>) -> Conclusion<'a>,
    ) {
        let episodes =
            self.case.host.history.episodes.iter().chain(&self.attachment.history.episodes);
        let first_past = problems.len();
        for episode in episodes.filter(|episode| episode.concerns(self.gpu())) {
            let Some(what) = reason_of(episode) else { continue };
            let conclusion = conclude(Seen { what, at: None });
            let Some(cause) = conclusion.cause else { continue };
            if let Some(known) = problems.iter_mut().find(|known| known.cause == cause) {
                known.times.add(episode.times);
            } else if !self.still_holds(episode)
                && current.iter().all(|one| one.cause != Some(cause))
            {
                problems.push(Problem { cause, conclusion, is_past: true, times: episode.times });
            }
        }
        problems[first_past..].sort_by_key(|problem| std::cmp::Reverse(problem.times.last));
    }

    fn still_holds(&self, episode: &Episode) -> bool {
        match &episode.trouble {
            Trouble::Host(event) => self.case.host.saw(event),
            Trouble::Task(mishap) => {
                self.attachment.setbacks().any(|open| open.what.mishap == *mishap)
            }
            Trouble::Held(_) | Trouble::Failed(_) | Trouble::Said(_) => false,
        }
    }
}

fn reason_of(episode: &Episode) -> Option<Reason<'_>> {
    Some(match &episode.trouble {
        Trouble::Host(event) => Reason::Host(HostStop::remembered(event)?),
        &Trouble::Held(reason) => Reason::Held(reason),
        &Trouble::Failed(failure) => Reason::Failed(failure),
        Trouble::Said(message) => Reason::ServerSaid(message),
        &Trouble::Task(mishap) => {
            let (processor, in_a_row) = (episode.processor, 1);
            Reason::Task(TaskFault::Setback(Setback { mishap, processor, in_a_row }))
        }
    })
}

fn supply(standing: &Conclusion, problems: &[Problem]) -> GpuWork {
    let keeps_tasks_away = |problem: &Problem| {
        !problem.is_past && problem.conclusion.is_stopped() && problem.conclusion.stage < Stage::App
    };
    if problems.iter().any(keeps_tasks_away) {
        GpuWork::NoWork
    } else if standing.had_tasks || standing.work == GpuWork::GotWork {
        GpuWork::GotWork
    } else {
        GpuWork::Unknown
    }
}
