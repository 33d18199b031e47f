//! Changes that are tried before they are shown: edits to a spec, and ways to make a host eligible.

pub mod builder;
mod diff;
mod remedies;

pub use diff::diff;
pub use remedies::{Remedy, remedies};

use crate::case::{Case, Scenario, gallery::gallery};
use crate::error::Result;
use crate::findings::{self, Finding, Proposal, Severity};
use crate::host::Host;
use crate::plan::{Context, Rules, Server, ServerView};

/// A class's answer to a host that an edit changes.
pub struct Flip {
    pub host: String,
    pub class: String,
    pub before: &'static str,
    pub after: &'static str,
}

/// The scenario once the proposal has been carried out.
pub fn changed(scenario: &Scenario, proposal: &Proposal) -> Scenario {
    let mut after = scenario.clone();
    after.project.spec =
        scenario.project.spec.as_deref().map(|bytes| findings::apply(bytes, &proposal.edits));
    if let Some((old, new)) = &proposal.rename {
        let in_versions =
            after.project.versions.iter_mut().flatten().map(|version| &mut version.plan_class);
        in_versions
            .chain(&mut after.project.classes)
            .filter(|name| *name == old)
            .for_each(|name| name.clone_from(new));
    }
    after
}

/// How many fixes can be tried in a time that stays linear in the input.
pub fn budget(case: &Case) -> usize {
    let versions = case.project.versions.as_ref().map_or(0, Vec::len);
    let weight = case.project.spec.as_ref().map_or(0, Vec::len)
        + 100 * versions
        + 2000 * case.host.gpus.len();
    ((4 << 20) / weight.max(1)).clamp(2, 200)
}

/// Applies the finding's edit and analyses again. The finding must be gone and no new error
/// appear; then `look` sees the new case.
pub fn verify<T>(
    case: &Case,
    all: &[Finding],
    finding: &Finding,
    look: impl FnOnce(&Case, &[Finding]) -> T,
) -> Option<T> {
    let after = changed(case.scenario, finding.proposal.as_ref()?);
    let errors = |list: &[Finding], code: &str| {
        list.iter()
            .filter(|other| other.severity == Severity::Error && other.rule.code == code)
            .count()
    };
    let verdict = after.decide(|new_case| {
        let now = findings::check(new_case);
        let is_gone = now.iter().all(|other| other.message != finding.message);
        let adds_error =
            findings::RULES.iter().any(|rule| errors(&now, rule.code) > errors(all, rule.code));
        (is_gone && !adds_error).then(|| look(new_case, &now))
    });
    verdict.ok().flatten()
}

/// One word for what a class does with a host.
pub fn standing(rules: Option<&Rules>, view: &ServerView) -> &'static str {
    match rules.map(|rules| (rules.decide(view).verdict.accepts(), rules.booking.resource())) {
        Some((Some(true), resource)) => resource.key(),
        Some((None, _)) => "unknown",
        _ => "rejected",
    }
}

/// Who gains or loses a class: the pasted host, and the simulated ones.
pub fn flips(before: &Case, after: &Case, proposal: &Proposal) -> Vec<Flip> {
    const MOST: usize = 400;
    let renamed = |name: &'_ str| {
        proposal.rename.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new).to_owned()
    };
    let mut pairs = std::collections::BTreeMap::<String, [Option<&Rules>; 2]>::new();
    for decision in before.decisions {
        pairs.entry(renamed(&decision.rules.name)).or_default()[0] = Some(decision.rules);
    }
    for decision in after.decisions {
        pairs.entry(decision.rules.name.clone()).or_default()[1] = Some(decision.rules);
    }
    let context = Context::default();
    let own = before.has_host().then_some(("this host", before.host, before.view.context));
    let hosts = own.into_iter().chain(
        gallery().iter().map(|simulated| (simulated.name.as_str(), &simulated.host, &context)),
    );
    let on_host =
        |(name, host, context): (&str, &Host, &Context), server: Server, flips: &mut Vec<Flip>| {
            let view = ServerView::new(host, server, context);
            for (class, pair) in &pairs {
                let [before, after] = pair.map(|rules| standing(rules, &view));
                if before != after && flips.len() < MOST {
                    flips.push(Flip { host: name.to_owned(), class: class.clone(), before, after });
                }
            }
        };
    let mut flips = Vec::new();
    hosts.for_each(|host| on_host(host, before.server, &mut flips));
    flips
}

/// Makes the edits that restore the file's plain meaning, one checked edit at a time, since one
/// fault can hide the next. Returns the new spec, and each edit's title and diff.
pub fn fix_automatically(scenario: &Scenario) -> Result<(Vec<u8>, Vec<[String; 2]>)> {
    const MOST_EDITS: usize = 2000;
    let (mut current, mut log) = (scenario.clone(), Vec::new());
    while log.len() < MOST_EDITS {
        let next = current.decide(|case| {
            let all = findings::check(case);
            let is_automatic = |finding: &&Finding| {
                finding.proposal.as_ref().is_some_and(|proposal| proposal.is_automatic)
            };
            let mut candidates = all.iter().filter(is_automatic).take(budget(case));
            candidates
                .find(|finding| verify(case, &all, finding, |_, _| ()).is_some())?
                .proposal
                .clone()
        })?;
        let Some(proposal) = next else { break };
        log.push([
            proposal.title.clone(),
            diff(current.project.spec.as_deref().unwrap_or_default(), &proposal.edits),
        ]);
        current = changed(&current, &proposal);
    }
    Ok((current.project.spec.unwrap_or_default(), log))
}
