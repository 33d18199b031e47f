use crate::dispatch::{Gate, SERVING_ORDER, SharedLimit};
use crate::findings::prelude::*;
use crate::host::{LimitScope, TaskLimit};

pub static RULE: Rule = Rule {
    code: "room-taken",
    actor: Actor::Admin,
    title: "One resource uses up a limit that another shares",
    explanation: "\
        The scheduler serves Apple, Intel, AMD and NVIDIA GPUs in that order, and then the CPU. \
        They share a total_limit, the preference max_jobs, the disk space, and the tasks that one \
        reply may hold. So a small Intel GPU can leave nothing for a big NVIDIA card.\n\n\
        A gpu_limit counts each kind of GPU by itself. How many tasks the first GPU takes depends \
        on their size, which --set job_fpops gives.",
    example: Example {
        wrong: "\
<config><max_jobs_in_progress><project><total_limit><jobs>2</jobs></total_limit></project></max_jobs_in_progress></config>

app,platform,version_num,plan_class
sieve,windows_x86_64,100,opencl_intel_gpu_102
sieve,windows_x86_64,100,opencl_nvidia_102
",
        right: "\
<config><max_jobs_in_progress><project><gpu_limit><jobs>2</jobs></gpu_limit></project></max_jobs_in_progress></config>

app,platform,version_num,plan_class
sieve,windows_x86_64,100,opencl_intel_gpu_102
sieve,windows_x86_64,100,opencl_nvidia_102
",
    },
    source: "send_work_score in sched/sched_score.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if case.is_about_project() {
        in_project(case, out);
    }
    let Some(dispatch) = &case.dispatch else { return };
    for row in &dispatch.rows {
        let Some(gate @ Gate::RoomTaken { limit, .. }) = row.stopped.or(row.doubt) else {
            continue;
        };
        let verb = match (row.stopped, row.resource.group()) {
            (None, _) => "may get",
            (Some(_), None) => "gets",
            // The diagnosis tells of it.
            (Some(_), Some(_)) => continue,
        };
        let (resource, cause) = (row.resource.label(), words::gate(gate, row, dispatch));
        out.raise(
            Note,
            Subject::GpuType(resource.to_owned()),
            format!("The {resource} {verb} no task, as {cause}."),
        )
        .advice(words::make_room(limit));
    }
}

fn in_project(case: &Case, out: &mut Findings) {
    let context = case.view.context;
    let served = case.project.guessed_resources();
    let mut gpus =
        SERVING_ORDER.into_iter().filter(|own| own.group().is_some() && served.contains(own));
    let is_total = |limit: &&TaskLimit| limit.scope == LimitScope::Total && limit.tasks > 0;
    if let (Some(first), Some(last), Some(limit)) =
        (gpus.next(), gpus.next_back(), context.config.limits.iter().find(is_total))
    {
        let message = format!(
            "On a host with both, the {} can take all {} of total_limit, and leave none for the {}.",
            first.label(),
            words::count(limit.tasks as usize, "task"),
            last.label()
        );
        out.raise(Note, Subject::Input("total_limit"), message)
            .in_file("config_aux.xml", None)
            .advice(words::make_room(SharedLimit::Total));
    }
}
