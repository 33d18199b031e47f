use crate::apps::apple_real_flops;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "apple-flops-underrated",
    stage: Stage::Grouped,
    actor: Actor::Admin,
    title: "BOINC underrates Apple GPUs",
    explanation: "\
        Client 8.x rates an Apple GPU at 8 GFLOPS a core, and 7.x at about 1. The real \
        single-precision peak is over 300 a core. A min_gpu_peak_flops that suits other vendors \
        rejects every Mac, and first run-time estimates are far too long.\n\n\
        Leave FLOPS limits out of Apple classes, and raise gpu_peak_flops_scale if the estimates \
        matter.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

/// What an 8.x client makes of the largest chip, with 80 cores.
const HIGHEST_RATING: f64 = 640e9;

fn check(case: &Case, out: &mut Findings) {
    let apple = case.host.coprocs.iter().find(|gpu| gpu.is_apple());
    let rated = apple
        .and_then(|gpu| gpu.peak_flops.amount())
        .filter(|&rated| rated > 0.0 && rated <= HIGHEST_RATING);
    for class in classes(case).filter(|class| is_for_apple(class)) {
        if let Some(limit) = class
            .set(Tag::MinGpuFlops)
            .filter(|limit| limit.number > rated.unwrap_or(HIGHEST_RATING))
        {
            let whom = if limit.number > HIGHEST_RATING { "every Mac" } else { "this Mac" };
            out.add(Warning, format!("{} rejects {whom} as slower than {}, but BOINC underrates Apple GPUs at least 40-fold.", named(class), words::flops(limit.number)))
                .at(limit.at)
                .advice("Remove the limit, or choose chips with cpu_model_regex.")
                .fix(Proposal::remove(spec_bytes(case), limit));
        }
    }
    if let Some((gpu, rated)) = apple.zip(rated) {
        let real = apple_real_flops(gpu).map(|real| {
            format!("its real peak is about {}, {:.0} times that", words::flops(real), real / rated)
        });
        out.add(
            Note,
            format!(
                "BOINC rates {} at {}; {}.",
                gpu.name(),
                words::flops(rated),
                real.as_deref().unwrap_or("its real peak is at least 40 times that")
            ),
        )
        .seen(gpu.peak_flops.span().or(gpu.at), words::flops(rated))
        .advice("Keep min_gpu_peak_flops out of Apple classes.");
    }
}

#[test]
fn cases() {
    assert_eq!(RULE.fires(host("mac_m1_c8_0"), "41 times").severity, Note);
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu min_gpu_peak_flops=1e12"),
        "<min_gpu_peak_flops>1e12</min_gpu_peak_flops>",
        "</gpu_type>\n</plan_class>",
    );
    RULE.spares(host("win_rtx3080").spec(spec("cuda gpu_type=nvidia min_gpu_peak_flops=1e12")));
}
