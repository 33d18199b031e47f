//! The smallest sets of changes that would get a GPU a task, found by trying them.

use std::collections::VecDeque;

use super::changes::changes;
use crate::case::{Case, Prospect};
use crate::host::Actor;

const MOST_STEPS: usize = 3;
const MOST_REMEDIES: usize = 4;
const MOST_TRIALS: usize = 60;

#[derive(Clone, PartialEq)]
pub struct Step {
    pub actor: Actor,
    pub words: String,
}

#[derive(Clone, Default)]
pub struct Remedy {
    pub steps: Vec<Step>,
    /// False if, once they are made, the input no longer tells.
    pub is_certain: bool,
}

impl Remedy {
    fn includes(&self, other: &Self) -> bool {
        other.steps.iter().all(|step| self.steps.contains(step))
    }

    /// The same steps, in any order.
    fn is_same_as(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.includes(other)
    }
}

/// Breadth first, so that no remedy has a step that it could do without.
pub fn remedies(case: &Case, gpu_name: &str) -> Vec<Remedy> {
    let mut found = Vec::new();
    let mut tried = Vec::new();
    let mut queue = VecDeque::from([(Remedy::default(), case.scenario.clone())]);
    for _ in 0..super::budget(case).min(MOST_TRIALS) {
        let Some((remedy, scenario)) = queue.pop_front() else { break };
        if found.iter().any(|shorter| remedy.includes(shorter))
            || tried.iter().any(|earlier| remedy.is_same_as(earlier))
        {
            continue;
        }
        // A change that takes the input over a limit is no remedy.
        let _ = scenario.decide(|case| {
            let routes = case.routes();
            let Some(route) = routes.iter().find(|route| route.gpu.name() == gpu_name) else {
                return;
            };
            if route.prospect >= Prospect::Unknown {
                let is_certain = route.prospect == Prospect::GpuJob;
                found.push(Remedy { is_certain, ..remedy.clone() });
            } else if remedy.steps.len() < MOST_STEPS {
                for change in changes(case, route) {
                    let mut longer = remedy.clone();
                    longer.steps.push(change.step);
                    queue.push_back((longer, change.scenario));
                }
            }
        });
        if found.len() == MOST_REMEDIES {
            break;
        }
        tried.push(remedy);
    }
    found
}
