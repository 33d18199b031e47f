use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "detection-failed",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "GPU detection crashed or hung",
    explanation: "\
        The client looks for GPUs in a child process at start. When a driver crashes or hangs \
        there, the client goes on with no GPU at all, and no plan class is ever tried. A probe \
        reports the same of its own queries.\n\n\
        Update or remove the driver at fault, and restart BOINC. The log flag coproc_debug shows \
        how far detection gets.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        let (message, seen) = match what {
            HostEvent::DetectionFailed => (
                "The client's GPU detection crashed, so it uses no GPU.".to_owned(),
                "GPU detection failed",
            ),
            HostEvent::DriverCrashed(query) => (
                format!("An OpenCL driver crashed during {query}, as it would under BOINC."),
                "the probe's child process died",
            ),
            HostEvent::DriverHung(query) => (
                format!("An OpenCL driver hung during {query}, as it would under BOINC."),
                "the probe's time limit passed",
            ),
            _ => continue,
        };
        out.add(Error, message)
            .seen(at, seen)
            .stops_work(true)
            .advice("Update or remove the GPU driver, turn on coproc_debug, and restart BOINC.");
    }
}

#[test]
fn cases() {
    RULE.fires(paste("arc-detection-crash"), "crashed");
    RULE.spares(paste("journald-no-opencl-devices"));
}
