use crate::findings::prelude::*;
use crate::host::dotted;

pub static RULE: Rule = Rule {
    code: "driver-version-garbled",
    actor: Actor::Volunteer,
    title: "The NVIDIA driver version is reported wrongly",
    explanation: "\
        The client packs the driver's minor version into two digits. Old clients cut 450.102 to \
        450.10, which looks older than 450.66. Newer ones cap it at 99. Classes compare \
        min_driver_version with the packed number.\n\n\
        Upgrade the client, and keep a limit's minor version at 99 or below.",
    example: Example {
        wrong: "\
            CUDA: NVIDIA GPU 0: GeForce GTX 1080 (driver version 450.10, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            OpenCL: NVIDIA GPU 0: GeForce GTX 1080 (driver version 450.102.04, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
        right: "\
            CUDA: NVIDIA GPU 0: GeForce GTX 1080 (driver version 460.91, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            OpenCL: NVIDIA GPU 0: GeForce GTX 1080 (driver version 460.91.03, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "nvidia_driver_version in client/gpu_nvidia.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in &case.host.coprocs {
        let Some(packed) = gpu.cuda.driver.value() else { continue };
        let Some(real) = gpu.opencl.driver_version.text() else { continue };
        if !is_garbled(real, packed) {
            continue;
        }
        let is_capped = packed % 100 == 99;
        let (severity, advice) = if is_capped {
            (Note, "That is harmless unless a class tells minor versions above 99 apart.")
        } else {
            (Warning, "Upgrade the client, which then reports minor version 99.")
        };
        let message =
            format!("Driver {real} is reported to the server as {}.", words::nvidia_driver(packed));
        out.raise(severity, Subject::Gpu(gpu.name().to_owned()), message)
            .seen(gpu.cuda.driver.span(), format!("drvVersion {packed}"))
            .seen(gpu.opencl.driver_version.span(), format!("OpenCL driver {real}"))
            .advice(advice);
    }
}

/// Both are of one driver, whose minor version does not fit in the packed number.
fn is_garbled(real: &str, packed: i64) -> bool {
    let Some([major, minor]) = dotted(real) else { return false };
    minor > 99.0 && packed > 0 && ((packed / 100) as f64 - major).abs() <= 1.0
}

#[test]
fn a_cut_minor_version_is_a_warning() {
    assert_eq!(RULE.fires(paste("nvidia-4gb-cap-second-unused"), "450.10").severity, Warning);
}

#[test]
fn a_capped_one_is_a_note() {
    assert_eq!(RULE.fires(text(&data("h200/sched_request.xml")), "580.99").severity, Note);
}

#[test]
fn two_digits_are_reported_rightly() {
    RULE.spares(paste("boinctasks-reversed-mixed-nvidia"));
}
