use crate::findings::prelude::*;
use crate::host::GB;

pub static RULE: Rule = Rule {
    code: "cuda-memory-cap",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "CUDA memory is capped at 4 GB",
    explanation: "\
        Clients before 7.20 ask CUDA for the memory through a 32-bit call, so a larger card \
        reports 4096 MB. A class without <opencl/> compares min_gpu_ram_mb with that figure.\n\n\
        Upgrade the client.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for card in case.host.gpus.iter().map(|gpu| &gpu.card) {
        let Some(total) = card.cuda.total_memory.value() else { continue };
        let real = card.opencl.global_memory.amount().filter(|&real| real > 4.2 * GB);
        if (total.value - 4.0 * GB).abs() <= total.margin + 1.0
            && (real.is_some() || total.value == 4.0 * GB - 1.0)
        {
            out.add(
                Warning,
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
fn cases() {
    RULE.fires(paste("xml-bbcode-cuda-4gb"), "11178 MB");
    RULE.spares(text(&data("pastes/german-driver-too-old.txt").replace("2048MB", "4096MB")));
}
