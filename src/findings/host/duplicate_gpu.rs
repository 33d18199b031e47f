use crate::findings::prelude::*;
use crate::host::Gpu;

pub static RULE: Rule = Rule {
    code: "duplicate-gpu",
    actor: Actor::Volunteer,
    title: "One card is probably listed twice",
    explanation: "\
        Two devices have the same name and memory but different OpenCL or driver versions. That \
        is usually one card behind two OpenCL drivers, such as Mesa's Clover and Rusticl. If \
        both count, two tasks share the card.\n\n\
        Remove one of the drivers. Two identical real cards on one driver are not flagged.",
    example: Example {
        wrong: "\
            OpenCL: AMD/ATI GPU 0: Radeon RX 6600 (driver version 23.2.1, device version OpenCL 3.0, 8176MB, 8176MB available, 7326 GFLOPS peak)\n\
            OpenCL: AMD/ATI GPU 1: Radeon RX 6600 (driver version 23.2.1, device version OpenCL 1.1, 8176MB, 8176MB available, 7326 GFLOPS peak)",
        right: "OpenCL: AMD/ATI GPU 0: Radeon RX 6600 (driver version 23.2.1, device version OpenCL 3.0, 8176MB, 8176MB available, 7326 GFLOPS peak)",
    },
    source: "COPROCS::get_opencl in client/gpu_opencl.cpp",
    check,
};

pub fn is_double(a: &Gpu, b: &Gpu) -> bool {
    let (a, b) = (&a.card, &b.card);
    let differs = |x: Option<&str>, y: Option<&str>| x.zip(y).is_some_and(|(x, y)| x != y);
    let model = |card: &Coproc| card.name().split(" (").next().unwrap_or_default().to_owned();
    let is_same_size = a.memory().zip(b.memory()).is_some_and(|(x, y)| (x - y).abs() <= 0.01 * x);
    is_same_size
        && a.group == b.group
        && (differs(a.opencl.device_version.text(), b.opencl.device_version.text())
            || differs(a.opencl.driver_version.text(), b.opencl.driver_version.text()))
        && model(a) == model(b)
}

fn check(case: &Case, out: &mut Findings) {
    let gpus = &case.host.gpus;
    for (index, gpu) in gpus.iter().enumerate() {
        if let Some(first) = gpus[..index].iter().find(|earlier| is_double(earlier, gpu)) {
            let version =
                |gpu: &Gpu| gpu.card.opencl.device_version.text().unwrap_or_default().to_owned();
            out.raise(
                Warning,
                Subject::Gpu(gpu.card.name().to_owned()),
                format!("{} is probably one card listed by two OpenCL drivers.", gpu.card.name()),
            )
            .seen(first.card.at, version(first))
            .seen(gpu.card.at, version(gpu))
            .advice("Remove one of the two OpenCL drivers.");
        }
    }
}

#[test]
fn one_card_behind_two_drivers() {
    RULE.fires(paste("mesa-same-card-twice"), "probably");
}

#[test]
fn two_real_cards_share_their_driver() {
    RULE.spares(host("linux_2x_rtx4090_docker"));
}
