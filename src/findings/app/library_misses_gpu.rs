use crate::diagnosis::library_misses;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "library-misses-gpu",
    actor: Actor::Developer,
    title: "The app's BOINC library cannot find the GPU",
    explanation: "\
        boinc_get_opencl_ids looks for the type that the client wrote into init_data.xml. For an \
        Apple GPU a 7.x client writes \"Apple\", which only libraries up to 8.0.4 find, and an \
        8.x Mac writes apple_gpu, which only libraries from 8.2.0 find. No released library \
        serves both. The task arrives and fails. Scheduling is not at fault.\n\n\
        Build the app with the library that fits the clients its class admits, or let the app \
        choose the device itself.",
    example: Example {
        wrong: "<stderr_txt>GPU not found: type=apple_gpu, opencl_device_index=0, device_num=-1</stderr_txt>",
        right: "\
            Requesting new tasks for Apple GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "boinc_get_opencl_ids in api/boinc_opencl.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    out.own_task_faults(case);
    for call in library_misses(case) {
        let subject = Subject::GpuType(call.gpu_type.clone().unwrap_or_default());
        let why = words::library_misses(case, call);
        out.raise(Error, subject, format!("Tasks would arrive and fail. {}", why.cause))
            .seen(None, call.stderr.as_deref().unwrap_or("the library prints nothing"))
            .advice(why.step);
    }
}

#[test]
fn no_library_serves_both_apple_types() {
    RULE.fires(host("mac_m1_c8_0").set("library", "8.0.4"), "apple_gpu");
    RULE.fires(host("mac_m2_c7_24").set("library", "8.2.0"), "\"Apple\"");
    RULE.spares(host("mac_m1_c8_0").set("library", "8.2.0"));
}

#[test]
fn a_tasks_output_shows_the_failed_lookup() {
    RULE.fires(text(RULE.example.wrong), "found no GPU of type \"apple_gpu\"");
}

#[test]
fn nothing_is_predicted_without_the_library() {
    RULE.spares(host("mac_m1_c8_0"));
}
