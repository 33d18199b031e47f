use crate::findings::prelude::*;
use crate::host::Mishap;
use crate::source::Sorting;

pub static RULE: Rule = Rule {
    code: "task-failed",
    actor: Actor::Developer,
    title: "A task failed or was postponed",
    explanation: "\
        A task's stderr, or its page on the project's web site, shows that it ended with an \
        error or crashed. In an event log, an absent output file or a failed download shows it. \
        So does a task that is aborted at its limit on time, memory or disk space. A postponed \
        or restarted task has not failed yet, but its app could not go on. One such mishap is forgotten \
        once another task succeeds. \
        The scheduler did its part. Each failure also lowers the computer's daily quota by one, \
        so a host whose tasks keep failing soon gets a single one a day.\n\n\
        If the same job ran well on other computers, look at this one's driver. If it failed \
        there too, the fault is in the app or the job.",
    example: Example {
        wrong: "\
            <message>process exited with code 193 (0xc1, -63)</message>\n\
            <stderr_txt>SIGSEGV: segmentation violation</stderr_txt>",
        right: "\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "ACTIVE_TASK::handle_exited_app in client/app_control.cpp",
    check,
};

/// Also tasks that are not known to be a GPU's, and mishaps that have not come again.
fn check(case: &Case, out: &mut Findings) {
    out.own_task_faults(case);
    if let Some(event) = case.host.event(&HostEvent::TasksLackDocker) {
        out.raise(
            Warning,
            Subject::setting("docker", ""),
            "Some tasks need Docker or Podman, and BOINC found neither.",
        )
        .seen(event.at, "jobs are present")
        .advice(
            "Install Podman or Docker, let the account that runs BOINC use it, and restart BOINC.",
        )
        .by(Actor::Volunteer);
    }
    for (number, project) in attachments(case) {
        let mut setbacks: Vec<_> = project.setbacks().collect();
        setbacks.order_by_key(|setback| setback.what.mishap);
        for setback in setbacks {
            let mut why = words::setback(setback.what);
            why.cause = format!("At {}: {}", project.label().unwrap_or("the project"), why.cause);
            // Any task is restarted once when the client has been held up.
            let is_usual = setback.what.mishap == Mishap::Restarted && !setback.what.is_lasting();
            let severity = if is_usual { Note } else { Warning };
            out.explain(severity, Subject::Project(number), why, setback.at).by(Actor::Volunteer);
        }
    }
}

#[test]
fn gives_the_exit_code() {
    RULE.fires(text(RULE.example.wrong), "exit code 193");
}

#[test]
fn yields_to_a_more_exact_finding() {
    RULE.spares(text(&format!("{}\nOnly Nvidia and AMD GPUs are supported", RULE.example.wrong)));
}
