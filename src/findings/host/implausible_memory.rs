use crate::findings::prelude::*;
use crate::host::GB;

pub static RULE: Rule = Rule {
    code: "implausible-memory",
    actor: Actor::Volunteer,
    title: "The reported GPU memory is impossible",
    explanation: "\
        The client reports more memory for the GPU than any has. Some old clients misread what \
        the driver returns. Every minimum in a plan class then passes, so the host can get tasks \
        that do not fit and fail.\n\n\
        Upgrade BOINC and the GPU driver.",
    example: Example {
        wrong: "CUDA: NVIDIA GPU 0: GeForce GT 640 (driver version 555.99, CUDA version 12.5, compute capability 3.0, 134214656MB, 134214656MB available, 692 GFLOPS peak)",
        right: "CUDA: NVIDIA GPU 0: GeForce GT 640 (driver version 555.99, CUDA version 12.5, compute capability 3.0, 1024MB, 1024MB available, 692 GFLOPS peak)",
    },
    source: "COPROC_NVIDIA::get and get_available_nvidia_ram in client/gpu_nvidia.cpp",
    check,
};

/// Above the largest unified memory of any Mac or accelerator.
const MOST_BYTES: f64 = 2048.0 * GB;

fn check(case: &Case, out: &mut Findings) {
    for gpu in &case.host.coprocs {
        let figures = [&gpu.available_ram, &gpu.cuda.total_memory, &gpu.opencl.global_memory];
        for figure in figures {
            if let Some(bytes) = figure.amount().filter(|&bytes| bytes > MOST_BYTES) {
                let (name, amount) = (gpu.name(), words::megabytes(bytes));
                let message = format!(
                    "BOINC reports {amount} of memory for {name}, which no GPU has. \
                     Memory limits in plan classes do not protect it."
                );
                out.raise(Warning, Subject::Gpu(name.to_owned()), message)
                    .seen(figure.span(), amount)
                    .advice("Upgrade BOINC and the GPU driver.");
            }
        }
    }
}

#[test]
fn the_largest_real_gpu_is_plausible() {
    RULE.fires(text(RULE.example.wrong), "which no GPU has");
    RULE.spares(text(&data("h200/sched_request.xml")));
}
