//! The edits that `lint --fix` makes.
//!
//! One fault can hide the next, so they are made in rounds, with a fresh analysis for each. A round
//! mends many classes at once, which keeps the time linear in the number of classes.

use std::collections::BTreeSet;

use super::diff::Original;
use super::verify::becomes_refused;
use super::{budget, changed};
use crate::case::{Case, Scenario};
use crate::error::Result;
use crate::findings::{self, Finding, Proposal, Subject};

/// An edit that has been made.
pub struct MadeEdit {
    pub title: String,
    pub diff: String,
}

/// A finding and its automatic fix.
type Candidate<'a> = (&'a Finding, &'a Proposal);

/// Makes the edits that restore the file's plain meaning. Returns the new spec, and the edits in
/// order.
pub fn fix_automatically(scenario: &Scenario) -> Result<(Vec<u8>, Vec<MadeEdit>)> {
    const MOST_ROUNDS: usize = 2000;
    let mut current = scenario.clone();
    let mut made = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let round = current.decide(|case| next_round(case, &findings::check(case)))?;
        if round.is_empty() {
            break;
        }
        let before = Original::new(current.project.spec.as_deref().unwrap_or_default());
        for proposal in &round {
            made.push(MadeEdit {
                title: proposal.title.clone(),
                diff: before.diff(&proposal.edits),
            });
        }
        current = changed(&current, &joined(&round));
    }
    Ok((current.project.spec.unwrap_or_default(), made))
}

/// A finding's rule and subject.
type Identity = (&'static str, Subject);

fn identity(finding: &Finding) -> Identity {
    (finding.rule.code, finding.subject.clone())
}

/// Applies many automatic edits and analyses once. Gives the findings that are left, or `None` if
/// the edits do harm.
fn try_together(case: &Case, edits: &Proposal) -> Option<BTreeSet<Identity>> {
    let left = changed(case.scenario, edits).decide(|after| {
        let does_harm = becomes_refused(case, after);
        (!does_harm).then(|| findings::check(after).iter().map(identity).collect())
    });
    left.ok().flatten()
}

/// Fixes that have been tried together, and work.
fn next_round(case: &Case, all: &[Finding]) -> Vec<Proposal> {
    let mut failed = BTreeSet::new();
    // Besides the usual budget, enough trials to halve the largest round down to one fix.
    let trials = budget(case) * (all.len().max(1).ilog2() as usize + 2);
    let mut round = independent(case, all, &failed);
    for _ in 0..trials {
        if round.is_empty() {
            break;
        }
        let proposals: Vec<_> = round.iter().map(|(_, proposal)| (*proposal).clone()).collect();
        match try_together(case, &joined(&proposals)) {
            Some(left) => {
                let stays = |(finding, _): &mut Candidate| left.contains(&identity(finding));
                failed.extend(round.extract_if(.., stays).map(|(finding, _)| identity(finding)));
                if round.len() == proposals.len() {
                    return proposals;
                }
            }
            // Nothing tells which fix did the harm. The other half gets its turn later.
            None if round.len() > 1 => round.truncate(round.len() / 2),
            None => failed.extend(round.drain(..).map(|(finding, _)| identity(finding))),
        }
        if round.is_empty() {
            round = independent(case, all, &failed);
        }
    }
    Vec::new()
}

/// Two rules, or two findings in one class, may each mend the same fault in their own way. So a
/// round takes the first rule's fixes, one for each class, and none that touch.
fn independent<'a>(
    case: &Case,
    all: &'a [Finding],
    failed: &BTreeSet<Identity>,
) -> Vec<Candidate<'a>> {
    let mut round = Vec::<Candidate>::new();
    let mut classes = BTreeSet::new();
    let mut is_edited = vec![false; case.project.spec.as_ref().map_or(0, Vec::len) + 1];
    for finding in all {
        let Some(proposal) = &finding.proposal else { continue };
        let is_other_rule =
            round.first().is_some_and(|(first, _)| first.rule.code != finding.rule.code);
        if !proposal.is_automatic || is_other_rule || failed.contains(&identity(finding)) {
            continue;
        }
        let ranges = proposal.edits.iter().map(|edit| edit.at.range().start..=edit.at.range().end);
        let is_free = ranges
            .clone()
            .all(|range| is_edited.get(range).is_some_and(|bytes| !bytes.contains(&true)));
        if is_free && classes.insert(finding.subject.class()) {
            for range in ranges {
                is_edited[range].fill(true);
            }
            round.push((finding, proposal));
        }
    }
    round
}

fn joined(proposals: &[Proposal]) -> Proposal {
    let edits: Vec<_> = proposals.iter().flat_map(|proposal| proposal.edits.clone()).collect();
    Proposal::automatic("", edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Input;
    use crate::findings::Edit;
    use crate::fixes::verify;

    fn spec_of(bodies: &[&str]) -> Scenario {
        let mut spec = "<plan_classes>\n".to_owned();
        for (number, body) in bodies.iter().enumerate() {
            spec += &format!("<plan_class>\n<name>c{number}</name>\n{body}\n");
        }
        Input::new().spec(spec + "</plan_classes>\n").read().unwrap().0
    }

    fn one_at_a_time(mut scenario: Scenario) -> Vec<u8> {
        let first_that_works = |case: &Case| {
            let all = findings::check(case);
            let works = |finding: &&Finding| {
                finding.proposal.as_ref().is_some_and(|proposal| proposal.is_automatic)
                    && verify(case, &all, finding, |_, _| ()).is_some()
            };
            all.iter().find(works)?.proposal.clone()
        };
        while let Some(proposal) = scenario.decide(first_that_works).unwrap() {
            scenario = changed(&scenario, &proposal);
        }
        scenario.project.spec.unwrap()
    }

    const OCTAL: &str = "<max_threads>010</max_threads>\n</plan_class>";

    #[test]
    fn rounds_give_the_same_file_as_one_edit_at_a_time() {
        let bodies = [
            OCTAL,
            "<opencl>true</opencl>\n<MIN_NCPUS>02</MIN_NCPUS>\n</plan_class>",
            "<min_ncpus>2\n<max_threads>4\n<cuda>\n</plan_class>",
            "<min_ncpus>2</min_cpus>\n</plan_clas>",
            "<min_ncpus>2\n</plan_class>",
            "<opencl>\n</PLAN_CLASS>",
            "<cpu_frac>0,5</cpu_frac>",
            "</plan_class>",
        ];
        for first in bodies {
            for second in bodies {
                for third in bodies {
                    let scenario = spec_of(&[first, second, third]);
                    let in_rounds = fix_automatically(&scenario).unwrap().0;
                    assert_eq!(
                        String::from_utf8(in_rounds).unwrap(),
                        String::from_utf8(one_at_a_time(scenario)).unwrap()
                    );
                }
            }
        }
    }

    #[test]
    fn one_round_mends_the_same_fault_in_every_class() {
        let round = spec_of(&[OCTAL; 300]).decide(|case| next_round(case, &findings::check(case)));
        assert_eq!(round.unwrap().len(), 300);
    }

    #[test]
    fn thousands_of_edits_are_all_made() {
        let (_, edits) = fix_automatically(&spec_of(&[OCTAL; 2500])).unwrap();
        assert_eq!(edits.len(), 2500);
    }

    #[test]
    fn a_fix_that_fails_or_does_harm_does_not_hold_up_the_others() {
        for bad_text in ["011", "1</max_threads><!--"] {
            let round = spec_of(&[OCTAL; 5]).decide(|case| {
                let mut all = findings::check(case);
                let first = all.iter_mut().find_map(|finding| finding.proposal.as_mut()).unwrap();
                first.edits = vec![Edit::replace(first.edits[0].at, bad_text)];
                next_round(case, &all)
            });
            let texts: Vec<_> =
                round.unwrap().iter().map(|fix| fix.edits[0].text.clone()).collect();
            assert_eq!(texts, ["10"; 4], "{bad_text}");
        }
    }
}
