use super::duplicate_gpu::is_double;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-not-used",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "A lesser GPU is left out",
    explanation: "\
        The client uses only the best GPU of a vendor and its equals. Without CUDA or CAL, best \
        means the highest OpenCL version and then the most memory, so an integrated GPU can beat \
        a fast card. The log says \"(not used)\" or \"(ignored by config)\", though no \
        configuration is involved. There is also room for only seven coprocessors.\n\n\
        Set use_all_gpus in cc_config.xml, or ignore the weaker device by its number.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    for gpu in host.gpus.iter().filter(|gpu| !gpu.is_used()) {
        let card = &gpu.card;
        let is_on_purpose = host.saw(&HostEvent::GpusSwitchedOff)
            || host.saw(&HostEvent::Ignored(card.group, gpu.number));
        if is_on_purpose || host.gpus.iter().any(|other| other.is_used() && is_double(other, gpu)) {
            continue;
        }
        let (reason, advice) = match host.coproc(card.group) {
            _ if card.group == Group::Other => (
                "the client has room for only seven coprocessors".to_owned(),
                "Remove OpenCL drivers that are not needed.",
            ),
            Some(best) => (
                format!("the client takes {} for the better one", best.name()),
                "Set <use_all_gpus>1</use_all_gpus> in cc_config.xml, or ignore the other device by its number.",
            ),
            None => (
                "the client has left it out".to_owned(),
                "Look for a \"Config: ignoring\" line in the whole log; without one, set use_all_gpus in cc_config.xml.",
            ),
        };
        out.add(Warning, format!("{} is not used, because {reason}.", card.name()))
            .seen(card.at, format!("{} {}: {}", card.group.log_name(), gpu.number, card.name()))
            .advice(advice);
    }
}

#[test]
fn cases() {
    RULE.fires(capture("8.2.15/intel-igpu-arc/event_log.txt"), "A770 Graphics is not used");
    RULE.fires(capture("8.2.15/intel-igpu-arc/coproc_info.xml"), "A770 Graphics is not used");
    RULE.spares(capture("8.2.15/nvidia-unequal--ignore-dev-1/event_log.txt"));
}
