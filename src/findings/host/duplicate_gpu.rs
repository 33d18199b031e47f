use crate::findings::prelude::*;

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

fn check(case: &Case, out: &mut Findings) {
    let gpus = &case.host.gpus;
    for (index, gpu) in gpus.iter().enumerate() {
        let Some(first) = gpus[..index].iter().find(|earlier| earlier.is_duplicate_of(gpu)) else {
            continue;
        };
        let name = gpu.card.name();
        let message = format!("{name} is probably one card listed by two OpenCL drivers.");
        let finding = out.raise(Warning, Subject::Gpu(name.to_owned()), message);
        finding.advice("Remove one of the two OpenCL drivers.");
        for card in [&first.card, &gpu.card] {
            finding.seen(card.at, card.opencl.device_version.text().unwrap_or_default());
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
