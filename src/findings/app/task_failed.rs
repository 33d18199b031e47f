use crate::findings::prelude::*;
use crate::host::ProjectEvent;

pub static RULE: Rule = Rule {
    code: "task-failed",
    actor: Actor::Developer,
    title: "A task failed or was postponed",
    explanation: "\
        A task's stderr, or its page on the project's web site, shows that it ended with an \
        error or crashed. In an event log, an absent output file or a failed download shows it. \
        So does a task that is aborted at its limit on time, memory or disk space. A postponed \
        task has not failed yet, but its app could not go on. \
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
        let mut events: Vec<_> = project.events.iter().collect();
        // The first gives the words, and a failure says more than a delay.
        events.sort_by_key(|event| event.what == ProjectEvent::TaskPostponed);
        for event in events {
            if let Some(Mishap { message, evidence, advice }) = mishap(&event.what, name) {
                out.raise(Warning, Subject::Project(number), message)
                    .seen(event.at, evidence)
                    .by(Actor::Volunteer)
                    .advice(advice);
            }
        }
    }
}

/// What a log shows of a task. It does not say whether the task was for the GPU.
struct Mishap {
    message: String,
    evidence: &'static str,
    advice: String,
}

fn mishap(event: &ProjectEvent, project: &str) -> Option<Mishap> {
    let aborted = |why: &str| format!("BOINC aborted a task from {project}, because it {why}.");
    Some(match event {
        ProjectEvent::OutputAbsent => Mishap {
            message: format!(
                "Tasks from {project} end without their output, which means that they fail."
            ),
            evidence: "output file absent",
            advice: "Look at their errors on the project's web site, \
                     in the computer's list of tasks."
                .to_owned(),
        },
        ProjectEvent::DownloadFailed => Mishap {
            message: format!(
                "A download from {project} failed for good, \
                 so the tasks that need the file cannot run."
            ),
            evidence: "download given up",
            advice: "BOINC replaces those tasks by itself. If downloads keep failing, \
                     report it on the project's forum, as the file may be missing on the server."
                .to_owned(),
        },
        ProjectEvent::OverTimeLimit => Mishap {
            message: aborted("ran past its time limit"),
            evidence: "time limit exceeded",
            advice: "If that happens again, report it on the project's forum. \
                     Either the app hangs, or its speed is overrated."
                .to_owned(),
        },
        ProjectEvent::OverMemoryLimit => Mishap {
            message: aborted("used more memory than it may"),
            evidence: "memory limit exceeded",
            advice: format!(
                "{} If that does not help, report it on the project's forum.",
                words::in_computing_preferences("Allow more memory")
            ),
        },
        ProjectEvent::OverDiskLimit => Mishap {
            message: aborted("used more disk space than the project allows a task"),
            evidence: "disk limit exceeded",
            advice: "If that happens again, report it on the project's forum.".to_owned(),
        },
        ProjectEvent::TaskPostponed => Mishap {
            message: format!("A task from {project} could not go on, and was postponed."),
            evidence: "task postponed",
            advice: "BOINC starts it again later. \
                     If it is postponed again, read the app's reason in that line of the event log."
                .to_owned(),
        },
        ProjectEvent::TasksLackGpu
        | ProjectEvent::TasksLackVersion
        | ProjectEvent::ConcurrencyLimit(_) => return None,
    })
}

#[test]
fn gives_the_exit_code() {
    RULE.fires(text(RULE.example.wrong), "exit code 193");
}

#[test]
fn yields_to_a_more_exact_finding() {
    RULE.spares(text(&format!("{}\nOnly Nvidia and AMD GPUs are supported", RULE.example.wrong)));
}
