use crate::diagnosis::{Undetected, UnusableDriver};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "driver-unusable",
    actor: Actor::Volunteer,
    title: "A driver is installed, but BOINC cannot use it",
    explanation: "\
        On Linux the client loads CUDA as libcuda.so, where other programs are content with \
        libcuda.so.1, and it sees an OpenCL driver only if a file in /etc/OpenCL/vendors names it. \
        Containers and hand-installed drivers often lack one or both. Only a probe shows this. \
        schedlens doctor also sees a card without its kernel driver, and a device file that the \
        account which runs BOINC may not open.\n\n\
        Add the link, the ICD file, the driver or the group, and restart BOINC.",
    example: Example {
        wrong: "\
            schedlens probe 1\n\
            [opencl] [cuda] library = \"only_versioned\"\n\
            [outcome] listing = \"whole\" [end]",
        right: "\
            schedlens probe 1\n\
            [opencl] [cuda] [cuda_device] name = \"NVIDIA GeForce RTX 4060\"\n\
            [outcome] listing = \"whole\" [end]",
    },
    source: "COPROC_NVIDIA::get in client/gpu_nvidia.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for driver in UnusableDriver::all_on(case.host) {
        out.host_stop(Warning, case, HostStop::NoGpu(Undetected::Unusable(driver)), None);
    }
}

#[test]
fn each_fault_comes_with_its_fix() {
    for (sections, words, fix) in [
        ("[cuda] library = \"only_versioned\"", "only as libcuda.so.1", "ln -s"),
        ("[cuda] cuInit = !error 803", "error 803", "restart"),
        ("[cuda] [unregistered] vendor = \"NVIDIA\"", "not registered", "nvidia.icd"),
    ] {
        assert!(RULE.fires(probe(sections), words).advice.contains(fix));
    }
}

#[test]
fn a_computer_without_cuda_has_no_fault() {
    RULE.spares(probe("[cuda] library = \"missing\""));
}
