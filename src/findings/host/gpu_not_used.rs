use crate::diagnosis::{IdleCard, left_out};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-not-used",
    actor: Actor::Volunteer,
    title: "A lesser GPU is left out",
    explanation: "\
        The client uses only the best GPU of a vendor and its equals. Without CUDA or CAL, best \
        means the highest OpenCL version and then the most memory, so an integrated GPU can beat \
        a fast card. The log says \"(not used)\" or \"(ignored by config)\", though no \
        configuration is involved. There is also room for only seven coprocessors.\n\n\
        Set use_all_gpus in cc_config.xml, or ignore the weaker device by its number.",
    example: Example {
        wrong: "\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            CUDA: NVIDIA GPU 1 (not used): GeForce GTX 1650 (driver version 555.99, CUDA version 12.5, compute capability 7.5, 4096MB, 4096MB available, 2984 GFLOPS peak)",
        right: "<cc_config><options><use_all_gpus>1</use_all_gpus></options></cc_config>",
    },
    source: "COPROC_NVIDIA::correlate in client/gpu_nvidia.cpp, and COPROC::find_best_opencls in client/gpu_opencl.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in left_out(case.host) {
        let subject = Subject::device(gpu);
        out.explain(
            Warning,
            subject,
            words::idle_card(IdleCard::LeftOut(gpu), case.host),
            gpu.card.at,
        );
    }
}

#[test]
fn an_integrated_gpu_can_beat_a_fast_card() {
    RULE.fires(capture("8.2.15/intel-igpu-arc/event_log.txt"), "A770 Graphics is not used");
    RULE.fires(capture("8.2.15/intel-igpu-arc/coproc_info.xml"), "A770 Graphics is not used");
}

#[test]
fn a_gpu_that_is_ignored_on_purpose_is_not_left_out() {
    RULE.spares(capture("8.2.15/nvidia-unequal--ignore-dev-1/event_log.txt"));
}
