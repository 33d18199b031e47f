use super::one_variant;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "scheduler-crashes",
    actor: Actor::Admin,
    title: "The scheduler dies on every request",
    explanation: "\
        The scheduler reads buda_apps/ before each request. Server 1.6 crashes there if any \
        variant has a plan class, so it cannot ship a Docker app for a GPU. Master is mended. Both \
        abort on a field of the wrong type, such as a class of null.\n\n\
        No host gets a task of any app, or can report one, and scheduler.log stays empty.",
    example: Example {
        wrong: one_variant!({ r#""cpu_type": "intel", "plan_class": "docker_nvidia_cuda""# }),
        right: one_variant!({ r#""cpu_type": "intel", "plan_class": """# }),
    },
    source: "buda_init in sched/buda.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if let Some(crash) = case.server.crash(case.view.buda_apps()) {
        let why = words::crash(crash);
        out.raise(Error, Subject::Input("buda_apps"), why.cause)
            .in_file(crash.file(), None)
            .advice(why.step);
    }
}

#[test]
fn master_takes_a_class_and_aborts_on_null() {
    RULE.spares(example(RULE.example.wrong).server(Server::Master));
    let null = example(one_variant!({ r#""cpu_type": "intel", "plan_class": null"# }));
    RULE.fires(null.clone().server(Server::Master), "plan_class has the wrong type");
    RULE.spares(null.server(Server::V1_4));
}

#[test]
fn a_variant_of_an_app_that_is_skipped_is_not_read() {
    RULE.spares(example(&RULE.example.wrong.replace("min_nsuccess", "other")));
}
