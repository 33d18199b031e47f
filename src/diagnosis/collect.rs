//! Gathers the problems of one GPU at one project, from every source.

use super::holds::{self, Strength};
use super::reply::Word;
use super::{
    Delivery, GpuDiagnosis, HostStop, Obstacle, Prediction, Problem, TaskFault, exchanges, history,
    idle_cards, prediction, ranking, tasks,
};
use crate::case::{Case, Route};
use crate::host::{Actor, Attachment, Cause, Coproc, HoldReason, Seen, ServerMessage};

pub struct Collector<'a> {
    pub case: &'a Case<'a>,
    pub attachment: &'a Attachment,
    /// Whether the project's files, and what names no project, are about this one.
    pub is_bound: bool,
    pub route: Option<Route<'a>>,
}

/// What the documents show at one project.
#[derive(Default)]
pub struct Observed<'a> {
    pub problems: Vec<Problem<'a>>,
    pub delivery: Option<Seen<Delivery<'a>>>,
}

impl<'a> Collector<'a> {
    pub fn diagnose(&self, host_stops: &[Seen<HostStop<'a>>]) -> GpuDiagnosis<'a> {
        let (attachment, gpu, prediction) = (self.attachment, self.gpu(), self.prediction());
        let mut observed = self.observed();
        if let Some(prediction) = prediction {
            observed.weigh(prediction, self.case.project.names_classes());
        }
        let Observed { problems: mut found, delivery } = observed;
        let of_host = host_stops.iter().map(|stop| stop.clone().map(Obstacle::Host));
        let idle = idle_cards::find(self.case, attachment, gpu).into_iter();
        found.extend(
            of_host
                .chain(idle.map(|card| card.map(Obstacle::IdleCard)))
                .map(|one| self.problem(one)),
        );

        let mut problems = ranking::ranked(&found);
        history::add(self, &mut problems, &found);
        GpuDiagnosis {
            gpu,
            problems,
            delivery,
            had_tasks: exchanges::had_tasks(attachment, gpu),
            route: prediction.and(self.route),
            prediction,
            is_shared: false,
        }
    }

    pub fn gpu(&self) -> Option<&'a Coproc> {
        self.route.map(|route| route.gpu)
    }

    pub fn problem(&self, Seen { what: obstacle, at }: Seen<Obstacle<'a>>) -> Problem<'a> {
        let problem = Problem::new(obstacle, at);
        match obstacle {
            Obstacle::Held(HoldReason::NoApps) if self.attachment.is_anonymous => {
                Problem { cause: Cause::AppInfo, actor: Actor::Volunteer, ..problem }
            }
            // The request held no such GPU. Whether the computer has one, only its owner can tell.
            Obstacle::ServerSaid(ServerMessage::GpuRequired { groups })
                if self.gpu().is_none() || self.case.host.may_hide_card_of(groups) =>
            {
                Problem { actor: Actor::Volunteer, ..problem }
            }
            _ => problem,
        }
    }

    /// Without files of the project, what BOINC does by itself holds for every project.
    fn prediction(&self) -> Option<Prediction<'a>> {
        let is_like_request = self.attachment.is_anonymous == self.case.host.is_anonymous();
        let is_general = !self.case.project.names_classes() && is_like_request;
        (self.is_bound || is_general)
            .then(|| prediction::predict(self.case, self.route.as_ref(), self.is_bound))
    }

    fn observed(&self) -> Observed<'a> {
        let (host, attachment, gpu) = (self.case.host, self.attachment, self.gpu());
        let holds = holds::on(gpu, attachment, host, self.is_bound);
        let of_strength =
            |wanted| holds.iter().filter(move |hold| Strength::of(hold.what) == wanted).cloned();
        let mut found: Vec<_> =
            of_strength(Strength::Firm).map(|hold| hold.map(Obstacle::Held)).collect();
        // What another client did with this GPU says nothing about the one that is assumed.
        if self.case.resolved.is_regrouped {
            return self.with(found, None);
        }
        let (said, delivery) = match exchanges::last_word(attachment, gpu) {
            Some(Word::Refused(obstacles)) => (obstacles, None),
            Some(Word::Brought(delivery)) => (Vec::new(), Some(delivery)),
            None => (Vec::new(), None),
        };
        let is_fed = delivery.as_ref().is_some_and(|delivery| delivery.what.is_for_gpu());
        found.extend(self.task_faults(is_fed));
        found.extend(exchanges::turned_away(attachment));
        if !is_fed && !said.first().is_some_and(|said| self.says_more_than_no_apps(said.what)) {
            found.extend(of_strength(Strength::NoApps).map(|hold| hold.map(Obstacle::Held)));
        }
        if let Some(hold) = of_strength(Strength::Idle).next().filter(|_| said.is_empty()) {
            let had_tasks = is_fed || exchanges::had_tasks(attachment, gpu);
            found.push(
                hold.map(|reason| holds::idle(reason, attachment, had_tasks, delivery.is_some())),
            );
        }
        found.extend(said);
        if found.is_empty() && delivery.is_none() {
            return self.by_traces(of_strength(Strength::Aftermath).next());
        }
        self.with(found, delivery)
    }

    fn with(
        &self,
        found: impl IntoIterator<Item = Seen<Obstacle<'a>>>,
        delivery: Option<Seen<Delivery<'a>>>,
    ) -> Observed<'a> {
        Observed { problems: found.into_iter().map(|one| self.problem(one)).collect(), delivery }
    }

    fn task_faults(&self, is_fed: bool) -> impl Iterator<Item = Seen<Obstacle<'a>>> {
        let (host, attachment, gpu) = (self.case.host, self.attachment, self.gpu());
        let mut faults = Vec::from_iter(tasks::thrown_away(host, attachment, gpu));
        if self.is_bound {
            faults.extend(TaskFault::reported(host));
        }
        faults.extend(tasks::in_slots(attachment, gpu));
        faults.extend(gpu.and_then(|gpu| tasks::kept_waiting(self.case, attachment, gpu)));
        faults.extend(tasks::setbacks(attachment, gpu, exchanges::may_feed(attachment, gpu)));
        if attachment.is_anonymous && !is_fed {
            faults.extend(tasks::missing_type(host, attachment, gpu));
        }
        faults.into_iter().map(|fault| fault.map(Obstacle::Task))
    }

    /// On the anonymous platform the client's "no applications" is only a symptom.
    fn says_more_than_no_apps(&self, said: Obstacle) -> bool {
        match said {
            Obstacle::ServerSaid(ServerMessage::GpuRequired { groups }) => !groups.is_empty(),
            _ => self.attachment.is_anonymous && !said.is_vague(),
        }
    }

    /// Where no request for this GPU was seen, and nothing else either.
    fn by_traces(&self, aftermath: Option<Seen<HoldReason>>) -> Observed<'a> {
        let (attachment, gpu) = (self.attachment, self.gpu());
        let on_board = exchanges::on_board(attachment, gpu);
        let held =
            aftermath.map(|hold| hold.map(|reason| holds::aftermath(reason, on_board.is_some())));
        let missing =
            tasks::missing_type(self.case.host, attachment, gpu).filter(|_| self.is_bound);
        match held.or(missing.map(|fault| fault.map(Obstacle::Task))) {
            None if on_board.is_some() => self.with(None, on_board),
            trace => self.with(trace.or_else(|| exchanges::passed_over(attachment, gpu)), None),
        }
    }
}
