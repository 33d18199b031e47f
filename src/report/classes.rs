//! Each class's trace and usage.

use super::places::Places;
use super::{Check, PlanClass, Usage};
use crate::case::{Case, serves};
use crate::plan::{Actual, Decision, Device, Selector, ServerView, Verdict};
use crate::words;

pub fn describe(case: &Case, places: &Places) -> Vec<PlanClass> {
    let shown = case.decisions.iter().take(if case.has_host() { case.shown } else { 0 });
    shown.map(|decision| class(decision, case.view, places)).collect()
}

/// For a simulated host, which has no text to point into.
pub fn class_without_places(decision: &Decision, view: &ServerView) -> PlanClass {
    class(decision, view, &Places::default())
}

fn class(decision: &Decision, view: &ServerView, places: &Places) -> PlanClass {
    let (rules, deciding) = (decision.rules, decision.deciding_check());
    let mut checks: Vec<_> = rules
        .checks
        .iter()
        .zip(decision.trace(view))
        .map(|(check, answer)| {
            let settle = answer
                .passes
                .is_none()
                .then(|| words::what_settles(check, &rules.selector, &answer, decision.device));
            let result = match answer.passes {
                _ if answer.actual == Actual::Skipped => "skipped",
                Some(true) => "pass",
                Some(false) => "fail",
                None => "unknown",
            };
            Check {
                id: check.id.to_owned(),
                required: words::requirement(check, &rules.selector),
                actual: words::actual(check, &answer, decision.device),
                result: result.to_owned(),
                setting: settle.as_ref().and_then(|(_, key)| key.map(str::to_owned)),
                settled_by: settle.map(|(words, _)| words),
                spec_at: places.place(check.at),
                host_at: places.place(answer.span()),
            }
        })
        .collect();
    let is_absent =
        matches!(decision.device, Device::Absent) && !matches!(rules.selector, Selector::None);
    // Without the device, there is nothing for the checks behind that one to look at.
    if let Some(missing) = checks
        .iter()
        .position(|check| is_absent && ["no_gpu", "gpu_type_regex"].contains(&&*check.id))
    {
        checks.truncate(missing + 1);
    }
    let is_void_gpu_name = deciding.is_some_and(|check| check.id == "unknown_class")
        && view.server.guess(&rules.name).0.group().is_some();
    let is_elsewhere = !matches!(decision.device, Device::Found(_))
        && (is_void_gpu_name || !matches!(rules.selector, Selector::None));
    let verdict = match decision.verdict {
        Verdict::Accepted => "accepted",
        Verdict::Rejected(_) => "rejected",
        Verdict::Unknown(_) => "unknown",
    };
    PlanClass {
        name: rules.name.clone(),
        verdict: verdict.to_owned(),
        stopped_at: deciding.filter(|_| verdict == "rejected").map(|check| check.id.to_owned()),
        reason: deciding.map(|check| words::short_reason(check).to_owned()),
        for_other_hosts: is_elsewhere && !view.host.coprocs.iter().any(|gpu| serves(decision, gpu)),
        books_gpu_as_cpu: rules.books_gpu_as_cpu(),
        checks,
        usage: (decision.verdict == Verdict::Accepted).then(|| usage(decision.usage(view))),
    }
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
