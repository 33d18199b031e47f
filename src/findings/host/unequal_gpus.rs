use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "unequal-gpus",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "Unlike cards count as the best one",
    explanation: "\
        A request describes only the best GPU of a vendor, with a count. When unlike cards \
        count, the server takes each for the best one, and may send jobs that the lesser card \
        cannot run or finish in time.\n\n\
        If tasks fail on the lesser card, exclude it for that app.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for best in case.host.coprocs.iter().filter(|best| best.group != Group::Other) {
        let mut used = case
            .host
            .gpus
            .iter()
            .filter(|gpu| gpu.is_used() && gpu.card.group == best.group)
            .map(|gpu| &gpu.card);
        let is_unlike = |card: &&Coproc| !best.name().starts_with(card.name());
        if let Some(lesser) = used.clone().find(is_unlike).filter(|_| used.nth(1).is_some()) {
            out.add(
                Warning,
                format!("The server takes {} for another {}.", lesser.name(), best.name()),
            )
            .seen(best.at, best.name())
            .seen(lesser.at, lesser.name())
            .advice(
                "If tasks fail on the lesser card, exclude it with <exclude_gpu> in cc_config.xml.",
            );
        }
    }
}

#[test]
fn cases() {
    RULE.fires(
        paste("boinctasks-reversed-mixed-nvidia"),
        "GTX 1660 SUPER for another NVIDIA GeForce RTX 3070",
    );
    RULE.spares(paste("nvidia-4gb-cap-second-unused"));
    RULE.spares(host("linux_2x_rtx4090_docker"));
}
