use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "request-failed",
    actor: Actor::Admin,
    title: "No scheduler answered",
    explanation: "\
        The last request to this project failed before any scheduler could answer it. The GPU \
        and the plan classes play no part. The client tries again, with longer and longer \
        pauses.\n\n\
        If the project's web site does not load on that computer either, look at the network, \
        the proxy and the computer's date. An HTTP error, or a reply that is no XML, comes from \
        the project's web server or from a scheduler that crashed.",
    example: Example {
        wrong: "\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request failed: Couldn't connect to server",
        right: "\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "SCHEDULER_OP::poll in client/scheduler_op.cpp",
    check: from_diagnosis,
};

#[test]
fn a_later_answer_ends_it() {
    let failure = "Scheduler request to https://example.org/cgi failed: HTTP service unavailable\n";
    assert_eq!(RULE.fires(text(failure), "HTTP error").severity, Warning);
    RULE.spares(text(&format!("{failure}Scheduler request completed: got 1 new tasks")));
}
