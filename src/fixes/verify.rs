//! Tries a fix before it is shown.

use crate::case::{Case, Scenario};
use crate::findings::{self, Finding, Proposal, Severity};

/// The scenario once the proposal has been carried out.
pub fn changed(scenario: &Scenario, proposal: &Proposal) -> Scenario {
    let mut after = scenario.clone();
    after.project.spec =
        scenario.project.spec.as_deref().map(|bytes| findings::apply(bytes, &proposal.edits));
    if let Some(rename) = &proposal.rename {
        let versions = after.project.versions.iter_mut().flatten();
        let in_versions = versions.map(|version| &mut version.plan_class);
        for name in in_versions.chain(&mut after.project.classes) {
            if *name == rename.old {
                name.clone_from(&rename.new);
            }
        }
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
