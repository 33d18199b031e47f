use crate::findings::prelude::*;
use crate::host::GB;

pub static RULE: Rule = Rule {
    code: "cuda-memory-cap",
    actor: Actor::Volunteer,
    title: "CUDA memory is capped at 4 GB",
    explanation: "\
        Clients before 7.20 ask CUDA for the memory through a 32-bit call, so a larger card \
        reports 4096 MB. A class without <opencl/> compares min_gpu_ram_mb with that figure.\n\n\
        Upgrade the client.",
    example: Example {
        wrong: "\
            CUDA: NVIDIA GPU 0: GeForce GTX 1080 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 4096MB, 4096MB available, 15114 GFLOPS peak)\n\
            OpenCL: NVIDIA GPU 0: GeForce GTX 1080 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
        right: "\
            CUDA: NVIDIA GPU 0: GeForce GTX 1080 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            OpenCL: NVIDIA GPU 0: GeForce GTX 1080 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "COPROC_NVIDIA::get in client/gpu_nvidia.cpp",
    check,
};

const CAP: f64 = 4.0 * GB;
/// CUDA and OpenCL differ a little on any card, so only this much shows a larger one.
const CLEARLY_ABOVE_CAP: f64 = 4.2 * GB;

fn check(case: &Case, out: &mut Findings) {
    for card in case.host.gpus.iter().map(|gpu| &gpu.card) {
        let Some(total) = card.cuda.total_memory.value() else { continue };
        let real = card.opencl.global_memory.amount().filter(|&real| real > CLEARLY_ABOVE_CAP);
        let is_at_cap = (total.value - CAP).abs() <= total.margin + 1.0;
        let is_largest_32_bit_number = total.value == CAP - 1.0;
        if is_at_cap && (real.is_some() || is_largest_32_bit_number) {
            let real = real.map_or("more".to_owned(), words::megabytes);
            let message = format!("{} reports 4096 MB through CUDA but has {real}.", card.name());
            out.raise(Warning, Subject::Gpu(card.name().to_owned()), message)
                .seen(card.cuda.total_memory.span(), "CUDA memory 4096 MB")
                .advice("Upgrade the client to 7.20 or later.");
        }
    }
}

#[test]
fn gives_the_real_amount() {
    RULE.fires(paste("xml-bbcode-cuda-4gb"), "11178 MB");
}

#[test]
fn a_real_4_gb_card_is_not_capped() {
    RULE.spares(text(&data("pastes/german-driver-too-old.txt").replace("2048MB", "4096MB")));
}
