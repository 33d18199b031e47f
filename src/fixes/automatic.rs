//! The edits that `lint --fix` makes.

use super::{budget, changed, diff, verify};
use crate::case::{Case, Scenario};
use crate::error::Result;
use crate::findings::{self, Finding, Proposal};

/// An edit that has been made.
pub struct MadeEdit {
    pub title: String,
    pub diff: String,
}

/// Makes the edits that restore the file's plain meaning, one checked edit at a time, since one
/// fault can hide the next. Returns the new spec, and the edits in order.
pub fn fix_automatically(scenario: &Scenario) -> Result<(Vec<u8>, Vec<MadeEdit>)> {
    const MOST_EDITS: usize = 2000;
    let (mut current, mut log) = (scenario.clone(), Vec::new());
    while log.len() < MOST_EDITS {
        let Some(proposal) = current.decide(next_fix)? else { break };
        let before = current.project.spec.as_deref().unwrap_or_default();
        log.push(MadeEdit { title: proposal.title.clone(), diff: diff(before, &proposal.edits) });
        current = changed(&current, &proposal);
    }
    Ok((current.project.spec.unwrap_or_default(), log))
}

fn next_fix(case: &Case) -> Option<Proposal> {
    let all = findings::check(case);
    let is_automatic = |finding: &&Finding| {
        finding.proposal.as_ref().is_some_and(|proposal| proposal.is_automatic)
    };
    let mut candidates = all.iter().filter(is_automatic).take(budget(case));
    candidates.find(|finding| verify(case, &all, finding, |_, _| ()).is_some())?.proposal.clone()
}
