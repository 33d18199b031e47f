use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "detection-failed",
    actor: Actor::Volunteer,
    title: "GPU detection crashed or hung",
    explanation: "\
        The client looks for GPUs in a child process at start. When a driver crashes or hangs \
        there, the client goes on with no GPU at all, and no plan class is ever tried. A probe \
        reports the same of its own queries.\n\n\
        Update or remove the driver at fault, and restart BOINC. The log flag coproc_debug shows \
        how far detection gets.",
    example: Example {
        wrong: "GPU detection failed: process was terminated by signal 11",
        right: "OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "COPROCS::launch_child_process_to_detect_gpus in client/gpu_detect.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    out.own_host_stops(Error, case);
    for (what, at) in events(case) {
        if let HostEvent::InterfaceCrashed(interface) = what {
            let message = format!(
                "The {interface} driver crashed while BOINC looked for GPUs, \
                 so BOINC goes on without {interface}."
            );
            out.raise(Warning, Subject::GpuType(interface.to_string()), message)
                .seen(at, format!("{interface} detection crashed"))
                .advice("Update or reinstall the GPU driver, then restart BOINC.");
        }
    }
}

#[test]
fn a_crash_is_an_error() {
    assert_eq!(RULE.fires(paste("arc-detection-crash"), "crashed").severity, Error);
}

#[test]
fn finding_no_device_is_no_crash() {
    RULE.spares(paste("journald-no-opencl-devices"));
}
