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

fn check(case: &Case, out: &mut Findings) {
    for card in case.host.gpus.iter().map(|gpu| &gpu.card) {
        let Some(total) = card.cuda.total_memory.value() else { continue };
        let real = card.opencl.global_memory.amount().filter(|&real| real > 4.2 * GB);
        if (total.value - 4.0 * GB).abs() <= total.margin + 1.0
            && (real.is_some() || total.value == 4.0 * GB - 1.0)
        {
            out.raise(
                Warning,
                Subject::Gpu(card.name().to_owned()),
                format!(
                    "{} reports 4096 MB through CUDA but has {}.",
                    card.name(),
                    real.map_or("more".to_owned(), words::megabytes)
                ),
            )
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
