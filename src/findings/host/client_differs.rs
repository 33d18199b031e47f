use crate::case::Comparison;
use crate::findings::prelude::*;
use crate::source::prefix;

pub static RULE: Rule = Rule {
    code: "client-differs",
    actor: Actor::Volunteer,
    title: "The client's report differs from the hardware",
    explanation: "\
        The input has both what the client last reported and what the driver lists now. The \
        client looks for GPUs only when it starts, and may run as another user, in a snap or in \
        a container.\n\n\
        Restart BOINC. If the difference stays, run clinfo as the user that BOINC runs as, and \
        check that user's access to the device.",
    example: Example {
        wrong: "\
            Starting BOINC client version 8.0.2 for windows_x86_64\n\
            No usable GPUs found\n\
            Platform #0: NVIDIA CUDA\n\
            `-- Device #0: NVIDIA GeForce RTX 4060",
        right: "\
            Starting BOINC client version 8.0.2 for windows_x86_64\n\
            OpenCL: NVIDIA GPU 0: NVIDIA GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            Host name: pc\n\
            Platform #0: NVIDIA CUDA\n\
            `-- Device #0: NVIDIA GeForce RTX 4060",
    },
    source: "COPROCS::get in client/gpu_detect.cpp",
    check,
};

const ADVICE: &str = "Restart BOINC. If that changes nothing, \
                      check the BOINC user's access to the GPU and its driver.";

fn check(case: &Case, out: &mut Findings) {
    let Some(Comparison { reported, present }) = &case.resolved.comparison else { return };
    for now in present {
        if let Some(then) = reported.iter().find(|then| is_same_gpu(then, now)) {
            compare(then, now, out);
        } else {
            let message =
                format!("The driver lists {}, but the client did not report it.", now.name());
            on_one_side(now, message, out);
        }
    }
    if !case.host.inventory.as_ref().is_some_and(|inventory| inventory.is_whole) {
        return;
    }
    for then in reported {
        if then.has_opencl.is_true() && !present.iter().any(|now| is_same_gpu(then, now)) {
            let message =
                format!("The client reported {}, which the driver no longer lists.", then.name());
            on_one_side(then, message, out);
        }
    }
}

/// An Apple GPU's type depends on the client, so any two are taken for one.
fn is_same_gpu(a: &Coproc, b: &Coproc) -> bool {
    let is_same_type =
        a.group == b.group && (a.group != Group::Other || a.type_name == b.type_name);
    is_same_type || a.is_apple() && b.is_apple()
}

fn on_one_side(gpu: &Coproc, message: String, out: &mut Findings) {
    out.raise(Warning, Subject::Gpu(gpu.name().to_owned()), message)
        .seen(gpu.at, gpu.name())
        .advice(ADVICE);
}

fn compare(then: &Coproc, now: &Coproc, out: &mut Findings) {
    for ((property, old), (_, new)) in properties(then).into_iter().zip(properties(now)) {
        let (Some(old), Some(new)) = (old, new) else { continue };
        if old == new {
            continue;
        }
        let gpu = now.name().to_owned();
        let message = format!(
            "The client reported {property} \"{old}\" for {gpu}, \
             and the driver now gives \"{new}\"."
        );
        out.raise(Warning, Subject::GpuProperty { gpu, property }, message)
            .seen(then.at, old)
            .seen(now.at, new)
            .advice(ADVICE);
    }
}

fn properties(gpu: &Coproc) -> [(&'static str, Option<String>); 3] {
    // A client may have cut a longer text short.
    const COMPARED_BYTES: usize = 63;
    let start = |text: &str| prefix(text, COMPARED_BYTES).trim().to_owned();
    [
        ("name", gpu.opencl.name.text().map(start)),
        ("driver", gpu.opencl.driver_version.text().map(start)),
        ("count", gpu.count.value().map(|count| count.to_string())),
    ]
}

#[test]
fn the_driver_lists_a_gpu_that_the_client_missed() {
    RULE.fires(
        paste("journald-no-opencl-devices").document("clinfo", data("h200/clinfo.txt")),
        "did not find it",
    );
}

#[test]
fn the_driver_has_changed_since_the_report() {
    RULE.fires(
        host("win_rtx3080").document("clinfo", data("h200/clinfo.txt")),
        "driver now gives \"580.178.04\"",
    );
}

#[test]
fn a_real_clients_report_agrees_with_clinfo() {
    RULE.spares(text(&data("h200/sched_request.xml")).document("clinfo", data("h200/clinfo.txt")));
}
