use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "ungrouped-gpu",
    actor: Actor::Admin,
    title: "A GPU is in none of the four groups",
    explanation: "\
        A GPU whose vendor is not NVIDIA, AMD, Intel or Apple is reported under its model name. \
        A class can look for that exact name, or on master for a regex. Its tasks are always CPU \
        tasks, and the class must not have <opencl/>.\n\n\
        Send the program as a CPU task, knowing that nothing reserves the GPU, or let the \
        volunteer use the anonymous platform.",
    example: Example {
        wrong: "OpenCL: Mali-G78 0: Mali-G78 (driver version 3.0, device version OpenCL 3.0, 7000MB, 7000MB available, 20 GFLOPS peak)",
        right: "OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "COPROCS::add_other_coproc_types in client/gpu_detect.cpp",
    check,
};

/// Where that is not the first thing to mend.
fn check(case: &Case, out: &mut Findings) {
    for gpu in case.host.coprocs.iter().filter(|gpu| !gpu.is_apple()) {
        out.note_if_ungrouped(case, gpu);
    }
}

#[test]
fn names_the_gpu() {
    assert_eq!(RULE.fires(paste("xml-quoted-mali"), "Mali").severity, Warning);
}

#[test]
fn an_apple_gpu_has_its_own_finding() {
    RULE.spares(paste("xml-bare-coproc-m1max"));
}
