use super::gpu_type_unmatchable::unmatchable;
use crate::findings::exchange::logged;
use crate::findings::prelude::*;
use crate::plan::{Resource, compile};

pub static RULE: Rule = Rule {
    code: "booked-as-cpu",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "A GPU class books the CPU",
    explanation: "\
        Finding a GPU and booking it are separate steps that test gpu_type differently. \
        \"apple\", \"NVIDIA\", \"ATI\", a model name and gpu_type_regex all find the GPU, and \
        then book the job on the CPU. Nothing reserves the GPU, the job is sent only when the \
        client asks for CPU work, and since each task books part of a core, the client runs many \
        at once. It also displaces the real CPU version.\n\n\
        Only nvidia, amd, ati, intel... and apple_gpu book a GPU. A class with <cuda/> and no \
        gpu_type is a CPU class for every host.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in
        classes(case).filter(|class| compile::resource(class, case.server) == Resource::Cpu)
    {
        let name = named(class);
        if let Some(flag) = class.set(Tag::Cuda).filter(|_| !has_device(case, class)) {
            out.add(Error, format!("{name} is a CPU class that every host gets, because it has <cuda/> but no gpu_type."))
                .at(flag.at)
                .advice("Add gpu_type nvidia.")
                .fix(Proposal::review("Add gpu_type nvidia", [Edit::before(spec_bytes(case), flag.at, "<gpu_type>nvidia</gpu_type>")]));
        }
        let field = class.field(Tag::GpuType).or(class.field(Tag::GpuTypeRegex));
        let Some(field) =
            field.filter(|_| has_device(case, class) && unmatchable(case, class).is_none())
        else {
            continue;
        };
        let meant = [("apple", "apple_gpu"), ("NVIDIA", "nvidia"), ("ATI", "amd")]
            .into_iter()
            .find(|(typed, _)| *typed == class.text(Tag::GpuType));
        let message = format!(
            "{name} finds the GPU with {} \"{}\" but books the job on the CPU.",
            field.tag.name(),
            field.text
        );
        let finding = out.add(if meant.is_some() { Error } else { Warning }, message).at(field.at);
        match meant {
            Some((_, meant)) => finding.advice(format!("Write gpu_type {meant}.")).fix(Proposal::set_value(field, meant)),
            None => finding.advice("No class can book a GPU under its model name, which must match whole. Keep this only as a knowing CPU job, with avg_ncpus of 1 or more."),
        };
        let accepting = case
            .decisions
            .iter()
            .find(|decision| case.has_host() && decision.rules.name == class.name());
        if let Some(crate::plan::Device::Found(gpu)) = accepting.map(|decision| decision.device) {
            finding.seen(gpu.at, format!("{} as {}", gpu.name(), gpu.type_name));
        }
    }
    logged::booked_as_cpu(case, out);
}

#[test]
fn cases() {
    RULE.fixes(class("apple_gpu gpu_type=apple"), "<gpu_type>apple</gpu_type>", ">apple_gpu<");
    RULE.fixes(class("cuda cuda"), "<cuda/>", "<gpu_type>nvidia</gpu_type>\n  <cuda/>");
    RULE.fires(on_master("x gpu_type_regex=^Mali"), "gpu_type_regex");
    RULE.fires(text(&data("dispatch/logs/apple-8x-both.master.log")), "opencl_apple_gpu");
    RULE.spares(class("apple_gpu gpu_type=apple_gpu"));
}
