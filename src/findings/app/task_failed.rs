use crate::findings::prelude::*;
use crate::host::ProjectEvent;

pub static RULE: Rule = Rule {
    code: "task-failed",
    actor: Actor::Developer,
    title: "A task arrived and failed",
    explanation: "\
        A task's stderr, or its page on the project's web site, shows that it ended with an \
        error or crashed. In an event log, an absent output file or a failed download shows it. \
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

fn check(case: &Case, out: &mut Findings) {
    out.own_task_faults(case);
    for (number, project) in attachments(case) {
        let name = project.label().unwrap_or("the project");
        for event in &project.events {
            let (message, evidence, advice) = match event.what {
                ProjectEvent::OutputAbsent => (
                    format!(
                        "Tasks from {name} end without their output, which means that they fail."
                    ),
                    "output file absent",
                    "Look at their errors on the project's web site, \
                     in the computer's list of tasks.",
                ),
                ProjectEvent::DownloadFailed => (
                    format!(
                        "A download from {name} failed for good, \
                         so the tasks that need the file cannot run."
                    ),
                    "download given up",
                    "Reset the project in BOINC Manager. \
                     If downloads fail again, the file is missing on the server.",
                ),
                _ => continue,
            };
            out.raise(Warning, Subject::Project(number), message)
                .seen(event.at, evidence)
                .by(Actor::Volunteer)
                .advice(advice);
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
