use crate::client::is_plausible;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "implausible-flops",
    actor: Actor::Volunteer,
    title: "The reported speed is absurd",
    explanation: "\
        The client multiplies compute units by the clock that the driver reports. A wrong clock \
        gives a speed of 0 or above a petaflop. Newer clients, and spec classes, replace that \
        with 100 GFLOPS. A speed that is far too high makes tasks abort for exceeding their time \
        limit.\n\n\
        Update the driver and return to default clocks. For Adreno GPUs, use client 8.2.10 or \
        later.",
    example: Example {
        wrong: "OpenCL: AMD/ATI GPU 0: Radeon RX 6600 (driver version 3617.0, device version OpenCL 2.0, 8176MB, 8176MB available, 43980464 GFLOPS peak)",
        right: "OpenCL: AMD/ATI GPU 0: Radeon RX 6600 (driver version 3617.0, device version OpenCL 2.0, 8176MB, 8176MB available, 7326 GFLOPS peak)",
    },
    source: "COPROC_ATI::set_peak_flops and its twins in lib/coproc.cpp",
    check,
};

/// What the client reports in place of an implausible speed.
const STAND_IN: f64 = 100e9;

fn check(case: &Case, out: &mut Findings) {
    for gpu in &case.host.coprocs {
        let Some(speed) = gpu.peak_flops.amount() else { continue };
        let name = gpu.name();
        let (severity, message) = if !is_plausible(speed) {
            (Warning, format!("{name} is rated at {}, which no GPU is.", words::flops(speed)))
        } else if speed == STAND_IN && gpu.has_opencl.is_true() {
            // A round 100 GFLOPS in a log can also be a true figure.
            let is_certain = gpu.peak_flops.value().is_some_and(|speed| speed.margin == 0.0)
                || case.host.saw(&HostEvent::BadFlopsReplaced);
            let message = format!(
                "{name} is rated at 100 GFLOPS, \
                 the client's stand-in for a speed that it cannot work out."
            );
            (if is_certain { Warning } else { Note }, message)
        } else {
            continue;
        };
        out.raise(severity, Subject::Gpu(name.to_owned()), message)
            .seen(gpu.peak_flops.span().or(gpu.at), words::flops(speed))
            .advice("Update the driver and the client, and return the GPU to its default clocks.");
    }
}

#[test]
fn a_speed_that_no_gpu_has() {
    RULE.fires(paste("amd-absurd-flops"), "no GPU is");
}

#[test]
fn the_clients_stand_in_counts_only_where_opencl_gave_the_speed() {
    RULE.fires(capture("8.2.15/absurd-clock/sched_request.xml"), "stand-in");
    RULE.spares(capture("8.2.15-apple/apple-m2--no-opencl/sched_request.xml"));
}
