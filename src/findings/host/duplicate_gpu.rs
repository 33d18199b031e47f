use crate::findings::prelude::*;
use crate::host::Gpu;

pub static RULE: Rule = Rule {
    code: "duplicate-gpu",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "One card is probably listed twice",
    explanation: "\
        Two devices have the same name and memory but different OpenCL or driver versions. That \
        is usually one card behind two OpenCL drivers, such as Mesa's Clover and Rusticl. If \
        both count, two tasks share the card.\n\n\
        Remove one of the drivers. Two identical real cards on one driver are not flagged.",
    example: Example { wrong: "", right: "" },
    source: "",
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
            out.add(
                Warning,
                format!("{} is probably one card listed by two OpenCL drivers.", gpu.card.name()),
            )
            .seen(first.card.at, version(first))
            .seen(gpu.card.at, version(gpu))
            .advice("Remove one of the two OpenCL drivers.");
        }
    }
}

#[test]
fn cases() {
    RULE.fires(paste("mesa-same-card-twice"), "probably");
    RULE.spares(host("linux_2x_rtx4090_docker"));
}
