use crate::apps::apple_real_flops;
use crate::findings::prelude::*;
use crate::findings::spec::{one_class, tag_in};

pub static RULE: Rule = Rule {
    code: "apple-flops-underrated",
    actor: Actor::Admin,
    title: "BOINC underrates Apple GPUs",
    explanation: "\
        A min_gpu_peak_flops that suits other vendors rejects every Mac. Client 8.x rates an \
        Apple GPU at 8 GFLOPS a core, and 7.x at about 1. The real single-precision peak is over \
        300 a core. Leave FLOPS limits out of Apple classes.\n\n\
        The rating hardly affects the first run-time estimates, because the server bases them on \
        the CPU's speed. Raising gpu_peak_flops_scale to 45 shortened an M2's first estimate by \
        only 6%. The rating enters the estimate once the app version has run-time statistics.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<opencl/>",
            "<min_gpu_peak_flops>1e12</min_gpu_peak_flops>"
        ),
        right: one_class!(
            "<name>opencl_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<opencl/>"
        ),
    },
    source: "COPROC_APPLE::set_peak_flops in lib/coproc.cpp",
    check,
};

/// What an 8.x client makes of the largest chip, with 80 cores.
const HIGHEST_RATING: f64 = 640e9;

fn check(case: &Case, out: &mut Findings) {
    let apple = case.host.coprocs.iter().find(|gpu| gpu.is_apple());
    let rated = apple
        .and_then(|gpu| gpu.peak_flops.amount())
        .filter(|&rated| rated > 0.0 && rated <= HIGHEST_RATING);
    limits_above_rating(case, rated, out);
    if let (Some(gpu), Some(rated)) = (apple, rated) {
        real_peak(gpu, rated, out);
    }
}

/// `rated` is the host's own rating, if it is a Mac.
fn limits_above_rating(case: &Case, rated: Option<f64>, out: &mut Findings) {
    for class in classes(case).filter(|class| is_for_apple(class)) {
        if let Some(limit) = class.set(Tag::MinGpuFlops)
            && limit.number > rated.unwrap_or(HIGHEST_RATING)
        {
            let whom = if limit.number > HIGHEST_RATING { "every Mac" } else { "this Mac" };
            let message = format!(
                "{} rejects {whom} as slower than {}. \
                 Apple GPUs are at least 40 times as fast as BOINC rates them.",
                named(class),
                words::flops(limit.number)
            );
            out.raise(Warning, tag_in(class, limit.tag), message)
                .at(limit.at)
                .advice("Remove the limit, or choose chips with cpu_model_regex.")
                .fix(Proposal::remove(spec_bytes(case), limit));
        }
    }
}

fn real_peak(gpu: &Coproc, rated: f64, out: &mut Findings) {
    let real = match apple_real_flops(gpu) {
        Some(real) => format!("about {}, {:.0} times that", words::flops(real), real / rated),
        None => "at least 40 times that".to_owned(),
    };
    let message =
        format!("BOINC rates {} at {}. Its real peak is {real}.", gpu.name(), words::flops(rated));
    out.raise(Note, Subject::Spec("Apple FLOPS limits"), message)
        .seen(gpu.peak_flops.span().or(gpu.at), words::flops(rated))
        .advice("Keep min_gpu_peak_flops out of Apple classes.");
}

#[test]
fn a_macs_rating_is_compared_with_its_real_peak() {
    assert_eq!(RULE.fires(host("mac_m1_c8_0"), "41 times").severity, Note);
}

#[test]
fn a_flops_limit_is_taken_out_of_an_apple_class() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu min_gpu_peak_flops=1e12"),
        "<min_gpu_peak_flops>1e12</min_gpu_peak_flops>",
        "</gpu_type>\n</plan_class>",
    );
}

#[test]
fn other_vendors_keep_their_limits() {
    RULE.spares(host("win_rtx3080").spec(spec("cuda gpu_type=nvidia min_gpu_peak_flops=1e12")));
}
