use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-opencl",
    actor: Actor::Volunteer,
    title: "The GPU has no OpenCL",
    explanation: "\
        The client found this GPU through CUDA, CAL or Metal but not through OpenCL, so every \
        class with <opencl/> rejects it.\n\n\
        Install the vendor's OpenCL driver, and check that no_opencl is not set in \
        cc_config.xml.",
    example: Example {
        wrong: "\
            Starting BOINC client version 8.0.2 for windows_x86_64\n\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            Host name: pc",
        right: "\
            Starting BOINC client version 8.0.2 for windows_x86_64\n\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            Host name: pc",
    },
    source: "COPROCS::correlate_opencl in client/gpu_opencl.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in case
        .host
        .coprocs
        .iter()
        .filter(|gpu| gpu.group != Group::Other && gpu.has_opencl.is_false())
    {
        // Many projects need only CUDA.
        let severity =
            if gpu.cuda.present.is_true() || gpu.cal.present.is_true() { Note } else { Warning };
        out.raise(severity, Subject::Gpu(gpu.name().to_owned()), format!("{} is reported without OpenCL, so OpenCL classes reject it.", gpu.name()))
            .seen(gpu.has_opencl.span().or(gpu.at), "have_opencl 0")
            .advice("Install the vendor's OpenCL driver, and check that cc_config.xml does not set no_opencl.");
    }
}

#[test]
fn a_gpu_with_only_metal_lacks_it() {
    RULE.fires(host("mac_m2_c8_0_metal_only"), "without OpenCL");
}

#[test]
fn a_cut_off_element_does_not_tell() {
    RULE.spares(paste("xml-cut-off-mid-tag"));
}
