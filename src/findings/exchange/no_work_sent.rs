use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-work-sent",
    actor: Actor::Admin,
    title: "The server sends no GPU tasks",
    explanation: "\
        The client asked and got no GPU task, or the project's files show that it would get \
        none. The finding gives the server's own reason where there is one. Of several messages, \
        a refusal of the host counts first, then limits and resources, then preferences, and \
        last \"no tasks\".\n\n\
        A stock server explains itself only if CPU tasks were requested too, and only if it sent \
        nothing at all. Otherwise the reason is in the project's scheduler.log. With the host's \
        request, the spec and the app versions, schedlens names the first gate that stops the \
        work.",
    example: Example {
        wrong: "\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request completed: got 0 new tasks\n\
            This computer has finished a daily quota of 1 tasks",
        right: "\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "send_user_messages in sched/sched_send.cpp",
    check,
};

/// An empty reply that is not what keeps the GPU from work.
fn check(case: &Case, out: &mut Findings) {
    for (number, attachment) in attachments(case) {
        let last = attachment.exchanges.iter().rfind(|exchange| exchange.tasks().is_some());
        if let Some(empty) = last.filter(|exchange| exchange.tasks() == Some(0)) {
            let project = words::Terms::of_project(case.host, attachment, None).project;
            let message = format!("The last request to {project} brought no task.");
            out.raise(Note, Subject::Project(number), message)
                .seen(empty.at, "0 new tasks")
                .advice(
                    "If that goes on once any other cause is mended, \
                     read the server's messages in the event log.",
                )
                .by(Actor::Volunteer);
        }
    }
}

#[test]
fn gives_the_reason_of_a_translated_message() {
    assert_eq!(RULE.fires(paste("german-driver-too-old"), "too old").severity, Warning);
}

#[test]
fn names_the_gate_that_the_app_versions_show() {
    let request = || text(&data("dispatch/requests/m2-8.0-gpu.xml"));
    RULE.fires(request().app_versions(versions("newer-beta")), "is a beta version");
    RULE.spares(request().app_versions(versions("gpu")));
}

#[test]
fn an_empty_reply_behind_another_cause_is_a_note() {
    assert_eq!(RULE.fires(paste("apple-m2-7x-no-work"), "brought no task").severity, Note);
    RULE.spares(paste("quoted-amd-healthy"));
}
