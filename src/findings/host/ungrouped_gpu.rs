use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "ungrouped-gpu",
    stage: Stage::Grouped,
    actor: Actor::Admin,
    title: "A GPU is in none of the four groups",
    explanation: "\
        A GPU whose vendor is not NVIDIA, AMD, Intel or Apple is reported under its model name. \
        A class can look for that exact name, or on master for a regex, but the job is always \
        booked on the CPU, and the class must not have <opencl/>.\n\n\
        Send the program as a CPU job, knowing that nothing reserves the GPU, or let the \
        volunteer use the anonymous platform.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in case.host.coprocs.iter().filter(|gpu| gpu.group == Group::Other && !gpu.is_apple()) {
        out.add(Warning, format!("\"{}\" is in none of the four GPU groups, so no server can book it.", gpu.type_name))
            .seen(gpu.at, format!("type {}", gpu.type_name))
            .advice("Use the anonymous platform, or a class with this exact gpu_type and no <opencl/>, whose jobs are booked on the CPU.");
    }
}

#[test]
fn cases() {
    RULE.fires(paste("android-mali"), "Mali-G78");
    RULE.spares(paste("xml-bare-coproc-m1max"));
}
