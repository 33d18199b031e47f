use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "unequal-gpus",
    actor: Actor::Volunteer,
    title: "Unlike cards count as the best one",
    explanation: "\
        A request describes only the best GPU of a vendor, with a count. When unlike cards \
        count, the server takes each for the best one, and may send jobs that the lesser card \
        cannot run or finish in time.\n\n\
        If tasks fail on the lesser card, exclude it for that app.",
    example: Example {
        wrong: "\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            CUDA: NVIDIA GPU 1: GeForce GTX 1650 (driver version 555.99, CUDA version 12.5, compute capability 7.5, 4096MB, 4096MB available, 2984 GFLOPS peak)",
        right: "\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            CUDA: NVIDIA GPU 1: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "COPROC_NVIDIA::correlate in client/gpu_nvidia.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for best in case.host.coprocs.iter().filter(|best| best.group != Group::Other) {
        let used =
            case.host.gpus.iter().filter(|gpu| gpu.is_used() && gpu.card.group == best.group);
        let cards: Vec<_> = used.map(|gpu| &gpu.card).collect();
        if cards.len() < 2 {
            continue;
        }
        let Some(lesser) = cards.iter().find(|card| !best.name().starts_with(card.name())) else {
            continue;
        };
        let message = format!("The server takes {} for another {}.", lesser.name(), best.name());
        out.raise(Warning, Subject::Gpu(lesser.name().to_owned()), message)
            .seen(best.at, best.name())
            .seen(lesser.at, lesser.name())
            .advice(
                "If tasks fail on the lesser card, exclude it with <exclude_gpu> in cc_config.xml, \
                 and restart BOINC.",
            );
    }
}

#[test]
fn names_both_cards() {
    RULE.fires(
        paste("boinctasks-reversed-mixed-nvidia"),
        "GTX 1660 SUPER for another NVIDIA GeForce RTX 3070",
    );
}

#[test]
fn an_unused_card_and_twins_are_no_fault() {
    RULE.spares(paste("nvidia-4gb-cap-second-unused"));
    RULE.spares(host("linux_2x_rtx4090_docker"));
}
