//! Tries a fix before it is shown.

use crate::case::{Case, Scenario};
use crate::findings::{self, Finding, Proposal, Severity, Subject};

/// The scenario once the proposal has been carried out.
pub fn changed(scenario: &Scenario, proposal: &Proposal) -> Scenario {
    let mut after = scenario.clone();
    after.project.spec =
        scenario.project.spec.as_deref().map(|bytes| findings::apply(bytes, &proposal.edits));
    if let Some(rename) = &proposal.rename {
        let versions = after.project.versions.iter_mut().flatten();
        let in_versions = versions.map(|version| &mut version.plan_class);
        let variants =
            after.project.buda_apps.iter_mut().flatten().flat_map(|app| &mut app.variants);
        let in_variants = variants.map(|variant| &mut variant.class);
        for name in in_versions.chain(in_variants).chain(&mut after.project.classes) {
            if *name == rename.old {
                name.clone_from(&rename.new);
            }
        }
    }
    after
}

/// How many fixes can be tried in a time that stays linear in the input.
pub fn budget(case: &Case) -> usize {
    // Work is counted in bytes of spec that take as long to analyse.
    const TOTAL_WORK: usize = 4 << 20;
    const PER_VERSION: usize = 100;
    const PER_GPU: usize = 2000;
    let spec = case.project.spec.as_ref().map_or(0, Vec::len);
    let versions = case.project.versions.as_ref().map_or(0, Vec::len);
    let one_trial = spec + PER_VERSION * versions + PER_GPU * case.host.gpus.len();
    (TOTAL_WORK / one_trial.max(1)).clamp(2, 200)
}

/// Applies the finding's edit and analyses again. The finding must be gone and no harm done; then
/// `look` sees the new case.
pub fn verify<T>(
    case: &Case,
    all: &[Finding],
    finding: &Finding,
    look: impl FnOnce(&Case, &[Finding]) -> T,
) -> Option<T> {
    let proposal = finding.proposal.as_ref()?;
    let verdict = changed(case.scenario, proposal).decide(|after| {
        let now = findings::check(after);
        let does_harm = if proposal.is_automatic {
            becomes_refused(case, after)
        } else {
            adds_error(all, &now)
        };
        (is_gone(finding, proposal, &now) && !does_harm).then(|| look(after, &now))
    });
    verdict.ok().flatten()
}

/// A finding does not go away because its class is renamed.
fn is_gone(finding: &Finding, proposal: &Proposal, now: &[Finding]) -> bool {
    let mut renamed = finding.clone();
    if let Subject::Class(class) = &mut renamed.subject {
        *class = proposal.name_after(class).to_owned();
    }
    !now.iter().any(|other| other.is_same_as(finding) || other.is_same_as(&renamed))
}

pub fn is_refused(case: &Case) -> bool {
    case.spec.is_some_and(|spec| spec.refusal().is_some())
}

/// The one harm that an automatic edit can do. It only restores what the file says, so any other
/// error behind it was there all along.
pub fn becomes_refused(before: &Case, after: &Case) -> bool {
    is_refused(after) && !is_refused(before)
}

fn adds_error(before: &[Finding], now: &[Finding]) -> bool {
    let errors = |list: &[Finding], code: &str| {
        list.iter().filter(|one| one.severity == Severity::Error && one.rule.code == code).count()
    };
    findings::RULES.iter().any(|rule| errors(now, rule.code) > errors(before, rule.code))
}

#[test]
fn an_edit_that_only_rewords_its_finding_is_no_fix() {
    let spec = crate::fixtures::data("faults/cpu-frac-150.xml");
    let counts = |case: &Case, value: &str| {
        let all = findings::check(case);
        let mut finding = all.iter().find(|one| one.rule.code == "wrong-unit").unwrap().clone();
        let field = case.spec.unwrap().classes[0].field(crate::plan::spec::Tag::CpuFrac).unwrap();
        finding.proposal = Some(Proposal::set_value(field, value));
        verify(case, &all, &finding, |_, _| ()).is_some()
    };
    let (scenario, _) = crate::case::Input::new().spec(spec).read().unwrap();
    let outcomes = scenario.decide(|case| [counts(case, "1.5"), counts(case, "0.15")]);
    assert_eq!(outcomes.unwrap(), [false, true]);
}
