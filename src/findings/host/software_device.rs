use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "software-device",
    actor: Actor::Volunteer,
    title: "A device is software, and no real GPU",
    explanation: "\
        Some OpenCL drivers offer a device that runs on the CPU: an FPGA emulator, Windows' basic \
        renderer, or Mesa's llvmpipe. The client lists it as a GPU and asks for tasks for it, \
        which then fail or crawl.\n\n\
        A real GPU needs the OpenCL driver of its own maker.",
    example: Example {
        wrong: "OpenCL: Intel GPU 0: Intel(R) FPGA Emulation Device (driver version 2024.17, device version OpenCL 1.2, 31870MB, 31870MB available, 200 GFLOPS peak)",
        right: "OpenCL: Intel GPU 0: Intel(R) UHD Graphics 730 (driver version 23.43, device version OpenCL 3.0, 13008MB, 13008MB available, 300 GFLOPS peak)",
    },
    source: "COPROCS::get_opencl in client/gpu_opencl.cpp",
    check,
};

const NAMES: [&str; 3] = ["FPGA Emulation", "Microsoft Basic Render", "llvmpipe"];

fn check(case: &Case, out: &mut Findings) {
    let is_software = |gpu: &&Coproc| NAMES.iter().any(|name| gpu.name().contains(name));
    let has_real_gpu = case.host.coprocs.iter().any(|gpu| !is_software(&gpu));
    for gpu in case.host.coprocs.iter().filter(is_software) {
        let message = format!("{} is software that runs on the CPU, and no real GPU.", gpu.name());
        out.raise(if has_real_gpu { Note } else { Warning }, Subject::Gpu(gpu.name().to_owned()), message)
            .seen(gpu.at, gpu.name())
            .advice("If a real GPU is missing from BOINC's list, install its maker's OpenCL driver, then restart BOINC.");
    }
}
