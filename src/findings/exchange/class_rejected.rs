use crate::case::Route;
use crate::diagnosis::can_volunteer_meet;
use crate::findings::Finding;
use crate::findings::prelude::*;
use crate::host::Detail;
use crate::plan::{Decision, Verdict};

pub static RULE: Rule = Rule {
    code: "class-rejected",
    actor: Actor::Admin,
    title: "The plan classes for this GPU all reject it",
    explanation: "\
        Every class of the project whose name or gpu_type names this GPU's vendor or model \
        rejects it, or a scheduler log shows a rejection. The trace of each class gives the \
        failing check, with the required and the actual value. BOINC's usual built-in classes, \
        which stand in when no class is named, raise no finding.",
    example: Example {
        wrong: "\
            OpenCL: Intel GPU 0: Intel(R) HD Graphics 4600 (driver version 20.19, device version OpenCL 1.2, 1630MB, 1630MB available, 80 GFLOPS peak)\n\
            <plan_class><name>opencl_intel_gpu</name> <gpu_type>intel_gpu</gpu_type> <opencl/>\n\
            <min_opencl_version>200</min_opencl_version></plan_class>",
        right: "\
            OpenCL: Intel GPU 0: Intel(R) HD Graphics 4600 (driver version 20.19, device version OpenCL 1.2, 1630MB, 1630MB available, 80 GFLOPS peak)\n\
            <plan_class><name>opencl_intel_gpu</name> <gpu_type>intel_gpu</gpu_type> <opencl/>\n\
            <min_opencl_version>102</min_opencl_version></plan_class>",
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

/// A rejection that stops the work is the diagnosis's to raise. These are the others.
fn check(case: &Case, out: &mut Findings) {
    if case.project.names_classes() && !case.host.is_anonymous() {
        for route in case.routes() {
            behind_another_cause(case, &route, out);
        }
    }
    for detail in last_details(case) {
        if let Detail::ClassRejected { class, reason } = &detail.what {
            out.explain(
                Note,
                Subject::Class(class.clone()),
                words::logged_rejection(class, reason),
                detail.at,
            );
        }
    }
}

fn behind_another_cause(case: &Case, route: &Route, out: &mut Findings) {
    let classes: Vec<_> = case.decisions_for(route.gpu).collect();
    if classes.iter().any(|decision| !matches!(decision.verdict, Verdict::Rejected(_))) {
        return;
    }
    let Some(decision) = route.decision.or(classes.first().map(|first| **first)) else { return };
    let why =
        words::class_rejects(case, &decision, &words::Terms::of_host(case.host, Some(route.gpu)));
    let is_volunteers =
        decision.deciding_check().is_some_and(|check| can_volunteer_meet(check, decision.device));
    let finding = out.raise(Note, Subject::Gpu(route.gpu.name().to_owned()), why.cause);
    if route.gpu.group == Group::Other || case.server.type_seen(route.gpu).is_none() {
        finding.advice("No change to the class can help, as the server cannot reserve this GPU.");
    } else {
        finding.advice(why.step).by(if is_volunteers { Actor::Volunteer } else { Actor::Admin });
    }
    point_at_check(finding, case, &decision);
}

/// The host's value, and the tag that it fails.
pub fn point_at_check(finding: &mut Finding, case: &Case, decision: &Decision) {
    let Some(check) = decision.deciding_check() else { return };
    let answer = case.view.answer(&check.test, decision.device);
    if let Some(at) = answer.span() {
        finding.seen(Some(at), words::actual(check, &answer, decision.device));
    }
    finding.at(check.at);
}

#[cfg(test)]
fn needs_doubles() -> String {
    spec("opencl_apple_gpu gpu_type=apple_gpu opencl double_precision_fp")
}

#[test]
fn names_the_check_that_fails() {
    let finding =
        RULE.fires(paste("xml-fenced-metal-zero").spec(needs_doubles()), "needs double precision");
    assert_eq!(finding.severity, Warning);
}

#[test]
fn a_scheduler_log_shows_a_rejection() {
    assert_eq!(
        RULE.fires(paste("scheduler-log-os-regex"), "does not match os_regex").severity,
        Warning
    );
    RULE.spares(text(&data("dispatch/logs/apple-8x-both.master.log")));
}

#[test]
fn an_undecided_class_and_another_vendors_class_are_no_rejection() {
    RULE.spares(paste("apple-m4-8211-healthy").spec(needs_doubles()));
    RULE.spares(host("win_rtx3080").spec(needs_doubles()));
}
