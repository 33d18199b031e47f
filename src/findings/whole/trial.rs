//! Puts a class to the simulated hosts.

use crate::case::Case;
use crate::case::gallery::gallery;
use crate::plan::check::Test;
use crate::plan::{Actual, Check, Rules, ServerView};
use crate::words;

pub fn simulated_views<'a>(case: &Case<'a>) -> Vec<ServerView<'a>> {
    gallery().iter().map(|one| ServerView::new(&one.host, case.server, case.view.context)).collect()
}

/// What keeps a host out of a class.
pub struct Obstacle<'a> {
    pub check: &'a Check,
    /// How far the host got among the class's checks.
    place: usize,
    /// Where the host fails nothing but numeric limits.
    pub miss: Option<Miss>,
}

pub struct Miss {
    by: f64,
    /// The host's figure, in words.
    pub actual: String,
}

/// That of the host which comes closest. `None` if one passes or may pass, or if there is no host.
pub fn closest_obstacle<'a>(rules: &'a Rules, views: &[&ServerView<'a>]) -> Option<Obstacle<'a>> {
    let obstacles: Vec<_> =
        views.iter().map(|view| obstacle(rules, view)).collect::<Option<_>>()?;
    let progress = |obstacle: &Obstacle| (obstacle.miss.is_some(), obstacle.place);
    let distance = |obstacle: &Obstacle| obstacle.miss.as_ref().map_or(0.0, |miss| miss.by);
    obstacles.into_iter().max_by(|one, other| {
        progress(one).cmp(&progress(other)).then(distance(other).total_cmp(&distance(one)))
    })
}

fn obstacle<'a>(rules: &'a Rules, view: &ServerView<'a>) -> Option<Obstacle<'a>> {
    let decision = rules.decide(view);
    let mut first_limit = None;
    for (place, (check, answer)) in rules.checks.iter().zip(decision.trace(view)).enumerate() {
        if answer.passes != Some(false) {
            continue;
        }
        let (Some(limit), Actual::Number(figure)) = (limit_of(&check.test), &answer.actual) else {
            return Some(Obstacle { check, place, miss: None });
        };
        let miss = Miss {
            by: (limit - figure.high).abs(),
            actual: words::actual(check, &answer, decision.device),
        };
        first_limit.get_or_insert(Obstacle { check, place, miss: Some(miss) });
    }
    first_limit
}

fn limit_of(test: &Test) -> Option<f64> {
    match test {
        Test::Limit(limit) => Some(limit.value),
        Test::When(_, inner) => limit_of(inner),
        _ => None,
    }
}
