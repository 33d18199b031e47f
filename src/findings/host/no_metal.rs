use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-metal",
    actor: Actor::Volunteer,
    title: "The client found no Metal support",
    explanation: "\
        The client never calls Metal. It reads the line \"Metal Support: Metal N\" from \
        system_profiler, and macOS 12 and earlier word that line otherwise. The GPU has Metal \
        all the same, but is reported with level 0.\n\n\
        Upgrade to macOS 13 or later. This matters only to classes with gpu_type apple and \
        min_metal_support.",
    example: Example {
        wrong: "\
            <coproc_apple_gpu><count>1</count> <model>Apple M1</model>\n\
            <have_metal>0</have_metal> <metal_support>0</metal_support> <have_opencl>1</have_opencl>\n\
            </coproc_apple_gpu>",
        right: "\
            <coproc_apple_gpu><count>1</count> <model>Apple M1</model>\n\
            <have_metal>1</have_metal> <metal_support>3</metal_support> <have_opencl>1</have_opencl>\n\
            </coproc_apple_gpu>",
    },
    source: "COPROC_APPLE::get in client/gpu_detect.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let lacks_metal = |gpu: &&Coproc| gpu.group == Group::AppleGpu && gpu.metal.present.is_false();
    for gpu in case.host.coprocs.iter().filter(lacks_metal) {
        let name = gpu.name();
        let message =
            format!("{name} is reported without Metal, so a class that checks Metal rejects it.");
        out.raise(Warning, Subject::Gpu(name.to_owned()), message)
            .seen(gpu.metal.present.span().or(gpu.at), "have_metal 0")
            .advice(
                "Upgrade to macOS 13 or later, \
                 whose system_profiler prints the line that the client looks for.",
            );
    }
}

#[test]
fn a_request_shows_it() {
    RULE.fires(paste("xml-fenced-metal-zero"), "without Metal");
}

#[test]
fn a_log_does_not_tell() {
    RULE.spares(paste("apple-m4-8211-healthy"));
}
