//! Each class's trace and usage.

use super::places::Places;
use super::{Check, PlanClass, Usage};
use super::{CheckResult, ClassAnswer};
use crate::case::serves;
use crate::diagnosis::{Diagnosis, Doubt, Prediction};
use crate::plan::{Actual, Decision, Device, Selector, ServerView, Verdict};
use crate::words;

pub fn describe(diagnosis: &Diagnosis, places: &Places) -> Vec<PlanClass> {
    let case = diagnosis.case;
    if !case.has_host() {
        return Vec::new();
    }
    let describe = |decision: &Decision| PlanClass {
        aside: !bears_on_verdict(diagnosis, decision),
        ..class(decision, case.view, places)
    };
    case.decisions.iter().take(case.shown).map(describe).collect()
}

fn bears_on_verdict(diagnosis: &Diagnosis, decision: &Decision) -> bool {
    let case = diagnosis.case;
    let Some(lead) = diagnosis.lead() else { return false };
    let is_asked_for = !case.project.classes.is_empty();
    let leaves_it_open = !lead.is_seen()
        && matches!(
            lead.prediction,
            Some(Prediction::Open(Doubt::ClassUndecided(own))) if own.rules.name == decision.rules.name
        );
    // BOINC's built-in classes say little of a project whose own answers are in the text.
    let has_log = case.scenario.attachments.all.iter().any(|own| !own.exchanges.is_empty());
    let rests_on_classes = case.project.names_classes() || !lead.is_seen() && !has_log;
    is_asked_for || leaves_it_open || rests_on_classes && case.serves_a_gpu(decision)
}

/// For a simulated host, which has no text to point into.
#[cfg(feature = "workbench")]
pub fn class_without_places(decision: &Decision, view: &ServerView) -> PlanClass {
    class(decision, view, &Places::default())
}

fn class(decision: &Decision, view: &ServerView, places: &Places) -> PlanClass {
    let rules = decision.rules;
    let deciding = decision.deciding_check();
    let answer = match decision.verdict {
        Verdict::Accepted => ClassAnswer::Accepted,
        Verdict::Rejected(_) => ClassAnswer::Rejected,
        Verdict::Unknown(_) => ClassAnswer::Unknown,
    };
    PlanClass {
        name: rules.name.clone(),
        verdict: answer,
        stopped_at: deciding
            .filter(|_| answer == ClassAnswer::Rejected)
            .map(|check| check.id.to_owned()),
        reason: deciding.map(|check| words::short_reason(check).to_owned()),
        for_other_hosts: is_for_other_hosts(decision, view),
        books_gpu_as_cpu: rules.books_gpu_as_cpu(),
        checks: checks(decision, view, places),
        usage: (answer == ClassAnswer::Accepted).then(|| usage(decision.usage(view))),
        aside: false,
    }
}

/// The class wants a GPU, by its checks or by its name alone, and none of this host's is meant.
fn is_for_other_hosts(decision: &Decision, view: &ServerView) -> bool {
    let rules = decision.rules;
    let is_undefined = decision.deciding_check().is_some_and(|check| check.id == "unknown_class");
    let wants_gpu = !matches!(rules.selector, Selector::None)
        || is_undefined && view.server.guess(&rules.name).0.group().is_some();
    wants_gpu
        && !matches!(decision.device, Device::Found(_))
        && !view.host.coprocs.iter().any(|gpu| serves(decision, gpu, view.server))
}

fn checks(decision: &Decision, view: &ServerView, places: &Places) -> Vec<Check> {
    let (rules, device) = (decision.rules, decision.device);
    let is_absent = matches!(device, Device::Absent) && !matches!(rules.selector, Selector::None);
    let mut checks = Vec::new();
    for (check, answer) in rules.checks.iter().zip(decision.trace(view)) {
        let settle = answer.passes.is_none().then(|| words::what_settles(check, &answer, device));
        let result = match answer.passes {
            _ if answer.actual == Actual::Skipped => CheckResult::Skipped,
            Some(true) => CheckResult::Pass,
            Some(false) => CheckResult::Fail,
            None => CheckResult::Unknown,
        };
        checks.push(Check {
            id: check.id.to_owned(),
            required: words::requirement(check, &rules.selector),
            actual: words::actual(check, &answer, device),
            result,
            setting: settle.as_ref().and_then(|(_, key)| key.map(str::to_owned)),
            settled_by: settle.map(|(words, _)| words),
            spec_at: places.place(check.at),
            host_at: places.place(answer.span()),
        });
        // Without the device, there is nothing for the later checks to look at.
        if is_absent && ["no_gpu", "gpu_type_regex"].contains(&check.id) {
            break;
        }
    }
    checks
}

fn usage(usage: crate::plan::Usage) -> Usage {
    let known = |figure: f64| Some(figure).filter(|figure| figure.is_finite());
    Usage {
        resource: usage.resource.key().to_owned(),
        gpu_usage: known(usage.gpus),
        avg_ncpus: known(usage.cpus),
        gpu_ram: known(usage.gpu_ram),
        mem_usage: known(usage.memory),
        projected_flops: known(usage.projected_flops),
        peak_flops: known(usage.peak_flops),
        cmdline: usage.command_line,
    }
}
