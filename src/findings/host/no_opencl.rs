use crate::diagnosis::UnusableDriver;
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
    let unusable = UnusableDriver::all_on(case.host);
    for gpu in &case.host.coprocs {
        // driver-unusable tells of a driver that only lacks its registration.
        let is_explained = unusable.contains(&UnusableDriver::Unregistered(gpu.group));
        if gpu.group == Group::Other || !gpu.has_opencl.is_false() || is_explained {
            continue;
        }
        // Many projects need only CUDA.
        let severity =
            if gpu.cuda.present.is_true() || gpu.cal.present.is_true() { Note } else { Warning };
        let message =
            format!("{} is reported without OpenCL, so OpenCL classes reject it.", gpu.name());
        out.raise(severity, Subject::Gpu(gpu.name().to_owned()), message)
            .seen(gpu.has_opencl.span().or(gpu.at), "have_opencl 0")
            .advice(
                "Install the vendor's OpenCL driver, \
                 and check that cc_config.xml does not set no_opencl.",
            );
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

#[test]
fn nobody_is_told_to_install_a_driver_that_is_installed() {
    let card = "[cuda] [cuda_device] name = \"NVIDIA GeForce RTX 4060\"";
    RULE.fires(probe(card), "without OpenCL");
    RULE.spares(probe(&format!("{card} [unregistered] vendor = \"NVIDIA\"")));
}
