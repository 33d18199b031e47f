use crate::findings::prelude::*;
use crate::host::{Activity, Pause, PauseReason, Trouble};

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
    frequent_pauses(case, out);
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

/// Each is over in moments, so only the history shows them.
fn frequent_pauses(case: &Case, out: &mut Findings) {
    const FEWEST: i64 = 5;
    let pause = Pause { activity: Activity::Computing, reason: PauseReason::CpuBusy };
    let trouble = Trouble::Host(HostEvent::Paused(pause));
    let Some(episode) = case.host.history.episodes.iter().find(|one| one.trouble == trouble) else {
        return;
    };
    let times = episode.times;
    let hours = times
        .first
        .zip(times.last)
        .map_or(0, |(first, last)| last.duration_since(first).as_hours());
    if times.count >= FEWEST.max(hours) {
        let mut why = words::host_stop(HostStop::Paused(pause), case.host);
        why.cause =
            format!("BOINC suspended computing {} times, because the CPU was busy.", times.count);
        out.explain(Warning, Subject::setting("suspend_cpu_usage", ""), why, None);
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
