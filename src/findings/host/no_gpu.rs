use crate::diagnosis::{Undetected, without_opencl_gpu};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-gpu",
    actor: Actor::Volunteer,
    title: "The client found no GPU",
    explanation: "\
        The client reports no GPU, so no GPU class can accept the host. The usual causes are a \
        driver without compute support, a snap, container or SELinux policy that hides the \
        device, and a client that starts before the driver. The client also drops a device \
        without a word if one query fails or an answer is too long.\n\n\
        Compare with clinfo, run as the user that BOINC runs as, then fix the driver or the \
        access and restart BOINC.",
    example: Example {
        wrong: "No usable GPUs found",
        right: "OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "COPROCS::get_opencl in client/gpu_opencl.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for dropped in Undetected::dropped_devices(case.host) {
        out.host_stop(Warning, case, HostStop::NoGpu(dropped.what), dropped.at);
    }
    // Behind a crash or a setting, the empty list is only the effect.
    out.own_host_stops(Note, case);
    if let Some(undetected) = without_opencl_gpu(case) {
        out.explain(Note, Subject::Host, words::no_opencl_gpu(undetected), None);
    }
}

#[test]
fn says_how_far_detection_got() {
    RULE.fires(paste("journald-no-opencl-devices"), "lists no GPU");
    assert_eq!(RULE.fires(host("win_no_gpu_no_wsl"), "no usable GPU").severity, Warning);
}

#[test]
fn a_text_that_does_not_list_all_gpus_proves_nothing() {
    RULE.spares(paste("scheduler-log-os-regex"));
    RULE.spares(capture("8.2.15-apple/apple-m2--no-opencl/event_log.txt"));
}
