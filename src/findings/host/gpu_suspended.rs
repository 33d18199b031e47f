use crate::findings::prelude::*;
use crate::host::PauseReason;

pub static RULE: Rule = Rule {
    code: "gpu-suspended",
    actor: Actor::Volunteer,
    title: "Computing or the network is suspended",
    explanation: "\
        The client has paused GPU computing, all computing or the network, and has not resumed \
        by the end of the text. By default BOINC pauses the GPU whenever the computer is in use, \
        so it is paused while its owner reads the log. With only the GPU paused, the client \
        still asks for GPU tasks and gets them.\n\n\
        A pause by hand lasts until it is undone, and every other ends by itself. Do not choose \
        \"always\" in the Manager: that overrides all preferences, a data cap included. Pauses of a \
        few minutes, such as for benchmarks, raise no finding.",
    example: Example {
        wrong: "Suspending GPU computation - computer is in use",
        right: "\
            Suspending GPU computation - computer is in use\n\
            Resuming GPU computation",
    },
    source: "CLIENT_STATE::check_suspend_processing in client/cs_prefs.cpp",
    check,
};

/// A pause that is not the first thing to mend, and settings that will bring one.
fn check(case: &Case, out: &mut Findings) {
    out.own_host_stops(Note, case);
    if let Some(event) = case.host.event(&HostEvent::PausesGpu(PauseReason::ExclusiveApp)) {
        out.raise(
            Note,
            Subject::Host,
            "GPU tasks pause whenever an exclusive GPU application runs.",
        )
        .seen(event.at, "<exclusive_gpu_app>")
        .advice(format!(
            "If that is not intended, edit the list. {}",
            words::edit_exclusive_apps()
        ));
    }
}

#[test]
fn names_the_reason_and_the_menu() {
    let finding = RULE.fires(text("Suspending GPU computation - user request"), "by hand");
    assert_eq!(finding.severity, Warning);
    assert!(finding.advice.contains("Use GPU based on preferences"));
}

#[test]
fn benchmarks_are_no_fault() {
    RULE.spares(text("Suspending computation - CPU benchmarks in progress"));
}
