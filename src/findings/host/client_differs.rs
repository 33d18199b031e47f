use crate::case::Comparison;
use crate::findings::prelude::*;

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

fn check(case: &Case, out: &mut Findings) {
    let Some(Comparison { reported, present }) = &case.resolved.comparison else { return };
    let is_twin = |a: &Coproc, b: &Coproc| {
        a.is_apple() && b.is_apple()
            || a.group == b.group && (a.group != Group::Other || a.type_name == b.type_name)
    };
    let advice = "Restart BOINC. If that changes nothing, check the BOINC user's access to the GPU and its driver.";
    for now in present {
        let Some(then) = reported.iter().find(|then| is_twin(then, now)) else {
            let message =
                format!("The driver lists {}, but the client did not report it.", now.name());
            out.raise(Warning, Subject::Gpu(now.name().to_owned()), message)
                .seen(now.at, now.name())
                .advice(advice);
            continue;
        };
        type Wording = fn(&Coproc) -> Option<String>;
        let facts: [(_, Wording); 3] = [
            ("name", |card| {
                card.opencl
                    .name
                    .text()
                    .map(|name| crate::source::prefix(name, 63).trim().to_owned())
            }),
            ("driver", |card| {
                card.opencl
                    .driver_version
                    .text()
                    .map(|name| crate::source::prefix(name, 63).trim().to_owned())
            }),
            ("count", |card| card.count.value().map(|count| count.to_string())),
        ];
        for (label, fact) in facts {
            if let (Some(old), Some(new)) = (fact(then), fact(now))
                && old != new
            {
                let message = format!(
                    "The client reported {label} \"{old}\" for {}, and the driver now gives \"{new}\".",
                    now.name()
                );
                out.raise(
                    Warning,
                    Subject::GpuProperty { gpu: now.name().to_owned(), property: label },
                    message,
                )
                .seen(then.at, old)
                .seen(now.at, new)
                .advice(advice);
            }
        }
    }
    let is_whole = case.host.inventory.as_ref().is_some_and(|inventory| inventory.is_whole);
    for then in reported.iter().filter(|then| {
        is_whole && then.has_opencl.is_true() && !present.iter().any(|now| is_twin(then, now))
    }) {
        out.raise(
            Warning,
            Subject::Gpu(then.name().to_owned()),
            format!("The client reported {}, which the driver no longer lists.", then.name()),
        )
        .seen(then.at, then.name())
        .advice(advice);
    }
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
