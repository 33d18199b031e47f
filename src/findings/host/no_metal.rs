use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-metal",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The client found no Metal support",
    explanation: "\
        The client never calls Metal. It reads the line \"Metal Support: Metal N\" from \
        system_profiler, and macOS 12 and earlier word that line otherwise. The GPU has Metal \
        all the same, but is reported with level 0.\n\n\
        Upgrade to macOS 13 or later. This matters only to classes with gpu_type apple and \
        min_metal_support.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in case
        .host
        .coprocs
        .iter()
        .filter(|gpu| gpu.group == Group::AppleGpu && gpu.metal.present.is_false())
    {
        out.add(Warning, format!("{} is reported without Metal, so a class that checks Metal rejects it.", gpu.name()))
            .seen(gpu.metal.present.span().or(gpu.at), "have_metal 0")
            .advice("Upgrade to macOS 13 or later, whose system_profiler prints the line that the client looks for.");
    }
}

#[test]
fn cases() {
    RULE.fires(paste("xml-fenced-metal-zero"), "without Metal");
    RULE.spares(paste("apple-m4-8211-healthy"));
}
