use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "implausible-flops",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "The reported speed is absurd",
    explanation: "\
        The client multiplies compute units by the clock that the driver reports. A wrong clock \
        gives a speed of 0 or above a petaflop. Newer clients, and spec classes, replace that \
        with 100 GFLOPS. A speed that is far too high makes tasks abort for exceeding their time \
        limit.\n\n\
        Update the driver and return to default clocks. For Adreno GPUs, use client 8.2.10 or \
        later.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let advice = "Update the driver and the client, and return the GPU to its default clocks.";
    for gpu in &case.host.coprocs {
        let Some(speed) = gpu.peak_flops.amount() else { continue };
        let at = gpu.peak_flops.span().or(gpu.at);
        let is_replaced = speed == 1e11 && gpu.has_opencl.is_true();
        // A round 100 GFLOPS in a log can also be a true figure.
        let is_certain = gpu.peak_flops.value().is_some_and(|speed| speed.margin == 0.0)
            || case.host.saw(&HostEvent::BadFlopsReplaced);
        let (severity, message) = match crate::client::is_plausible(speed) {
            false => (
                Warning,
                format!("{} is rated at {}, which no GPU is.", gpu.name(), words::flops(speed)),
            ),
            true if is_replaced => (
                if is_certain { Warning } else { Note },
                format!(
                    "{} is rated at 100 GFLOPS, the client's stand-in for a speed that it cannot work out.",
                    gpu.name()
                ),
            ),
            true => continue,
        };
        out.add(severity, message).seen(at, words::flops(speed)).advice(advice);
    }
}

#[test]
fn cases() {
    RULE.fires(paste("amd-absurd-flops"), "no GPU is");
    RULE.fires(capture("8.2.15/absurd-clock/sched_request.xml"), "stand-in");
    RULE.spares(capture("8.2.15-apple/apple-m2--no-opencl/sched_request.xml"));
}
