use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "project-has-no-apps",
    actor: Actor::Admin,
    title: "The project has no app for this GPU",
    explanation: "\
        The server guesses from the names of plan classes which processors the project has apps \
        for, and tells the client about the others. The client then stops asking for them. While \
        another project keeps the GPU busy, this is only a note.\n\n\
        If the project does have such an app, its class name lacks the vendor's word: cuda or \
        nvidia, ati or amd, intel_gpu, apple_gpu. After a fix, the volunteer must update the \
        project.",
    example: Example {
        wrong: "Not requesting tasks: don't need (CPU: job cache full; Apple GPU: no applications)",
        right: "\
            Requesting new tasks for Apple GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "SCHED_SHMEM::scan_tables in sched/sched_shmem.cpp",
    check: from_diagnosis,
};

#[test]
fn a_log_or_a_reply_shows_it() {
    RULE.fires(paste("apple-project-has-no-apps"), "no app for");
    RULE.fires(text(&data("dispatch/replies/apple_gpu-native-8x-gpu.master.xml")), "no app for");
}

#[test]
fn a_lack_of_cpu_apps_is_none_of_it() {
    RULE.spares(text(
        "Not requesting tasks: don't need (CPU: no applications; Apple GPU: job cache full)",
    ));
}
