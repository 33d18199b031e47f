//! Dates a GPU's problems, and adds those that are over.

use super::collect::Collector;
use super::{HostStop, Obstacle, Problem, TaskFault};
use crate::host::{Cause, Episode, Seen, Setback, Trouble};
use crate::source::Sorting;

/// An episode dates the current problem of its cause. Any other is past, unless it still holds.
/// `found` also has the problems that another one explains.
pub fn add<'a>(collector: &Collector<'a>, problems: &mut Vec<Problem<'a>>, found: &[Problem]) {
    let (host, attachment, gpu) = (collector.case.host, collector.attachment, collector.gpu());
    for unexplained in problems.iter_mut().filter(|problem| problem.cause == Cause::Unstated) {
        unexplained.times =
            attachment.supply_for(gpu).map(|one| one.empty_replies).unwrap_or_default();
    }
    let still_holds = |episode: &Episode| match &episode.trouble {
        Trouble::Host(event) => host.saw(event),
        Trouble::Task(mishap) => attachment.setbacks().any(|open| open.what.mishap == *mishap),
        Trouble::Held(_) | Trouble::Failed(_) | Trouble::Said(_) => false,
    };
    let first_past = problems.len();
    let episodes = host.history.episodes.iter().chain(&attachment.history.episodes);
    for episode in episodes.filter(|episode| episode.concerns(gpu)) {
        let Some(what) = obstacle(episode) else { continue };
        let problem = collector.problem(Seen { what, at: None });
        if let Some(known) = problems.iter_mut().find(|known| known.cause == problem.cause) {
            known.times.add(episode.times);
        } else if !still_holds(episode) && found.iter().all(|one| one.cause != problem.cause) {
            problems.push(Problem { is_past: true, times: episode.times, ..problem });
        }
    }
    problems[first_past..].order_by_key(|problem| std::cmp::Reverse(problem.times.last));
}

fn obstacle(episode: &Episode) -> Option<Obstacle<'_>> {
    Some(match &episode.trouble {
        Trouble::Host(event) => Obstacle::Host(HostStop::remembered(event)?),
        &Trouble::Held(reason) => Obstacle::Held(reason),
        &Trouble::Failed(failure) => Obstacle::Failed(failure),
        Trouble::Said(message) => Obstacle::ServerSaid(message),
        &Trouble::Task(mishap) => {
            let (processor, in_a_row) = (episode.processor, 1);
            Obstacle::Task(TaskFault::Setback(Setback { mishap, processor, in_a_row }))
        }
    })
}
