//! The findings, each with its evidence and its checked fix.

use super::places::Places;
use super::{Depth, Effect, Finding, Fix, FolderFile, Renaming, Replacement, verdict};
use crate::case::Case;
use crate::diagnosis::Diagnosis;
use crate::findings::{self, Edit};
use crate::fixes::{self, Flip};
use crate::source::Sorting;

pub fn describe(
    diagnosis: &Diagnosis,
    all: &[findings::Finding],
    places: &Places,
    depth: Depth,
) -> Vec<Finding> {
    let case = diagnosis.case;
    let behind =
        diagnosis.lead_project().and_then(|project| findings::behind_verdict(project, all));
    // A fault behind a stop is told in place of the stop's own finding.
    let has_root_cause = behind.is_some() && diagnosis.lead().is_some_and(|lead| lead.is_stopped());
    let is_in_verdict = |finding: &findings::Finding| {
        behind.is_some_and(|behind| behind.is_same_as(finding))
            || finding.is_in_verdict && !has_root_cause
    };
    let mut budget = if depth == Depth::Full { fixes::budget(case) } else { 0 };
    let mut described = Vec::new();
    for finding in all {
        let mut fix = None;
        if finding.proposal.is_some() && budget > 0 {
            budget -= 1;
            fix = checked_fix(case, all, finding);
        }
        described.push(Finding {
            code: finding.rule.code.to_owned(),
            severity: finding.severity,
            message: finding.message.clone(),
            advice: finding.advice.clone(),
            actor: finding.actor,
            evidence: finding.evidence.iter().map(|evidence| places.evidence(evidence)).collect(),
            file: finding.file.clone().map(|(path, line)| FolderFile { path, line }),
            fix,
            in_verdict: is_in_verdict(finding),
            aside: findings::is_aside(finding, case),
            accepted: finding.is_accepted,
        });
    }
    described.order_by_key(|finding| (finding.aside, !finding.counts(), !finding.in_verdict));
    described
}

fn checked_fix(case: &Case, all: &[findings::Finding], finding: &findings::Finding) -> Option<Fix> {
    let proposal = finding.proposal.as_ref()?;
    let (flips, verdict_after) = fixes::verify(case, all, finding, |after, found| {
        let verdict =
            after.has_host().then(|| verdict::describe(&Diagnosis::of(after), found).sentence);
        (fixes::flips(case, after, proposal), verdict)
    })?;
    Some(Fix {
        title: proposal.title.clone(),
        automatic: proposal.is_automatic,
        diff: fixes::diff(case.project.spec.as_deref()?, &proposal.edits),
        edits: proposal.edits.iter().map(replacement).collect(),
        effects: flips.into_iter().map(effect).collect(),
        verdict_after,
        renames: proposal
            .rename
            .clone()
            .map(|rename| Renaming { from: rename.old, to: rename.new }),
    })
}

fn replacement(edit: &Edit) -> Replacement {
    Replacement { start: edit.at.start, end: edit.at.end, text: edit.text.clone() }
}

fn effect(flip: Flip) -> Effect {
    Effect {
        host: flip.host,
        class: flip.class,
        before: flip.before.to_owned(),
        after: flip.after.to_owned(),
    }
}
