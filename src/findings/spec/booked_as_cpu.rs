use super::example::one_class;
use super::gpu_type_unmatchable::unmatchable;
use super::subjects::tag_in;
use crate::findings::prelude::*;
use crate::host::Detail;
use crate::plan::{Device, Resource, compile};

pub static RULE: Rule = Rule {
    code: "booked-as-cpu",
    actor: Actor::Admin,
    title: "A GPU class sends CPU tasks",
    explanation: "\
        The class finds the GPU, but its tasks do not reserve it. The server sends them as CPU \
        tasks, and only when the client asks for CPU work. Each task reserves part of a core, so \
        the client runs many at once. They also replace the tasks of the real CPU app version.\n\n\
        Finding a GPU and reserving it are separate steps, which read gpu_type differently. \
        \"apple\", \"NVIDIA\", \"ATI\", a model name and gpu_type_regex only find it. To reserve \
        it, write nvidia, amd, ati, intel_gpu or apple_gpu. A class with <cuda/> and no gpu_type \
        is a CPU class for every host.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_apple_gpu</name>",
            "<gpu_type>apple</gpu_type>",
            "<opencl/>"
        ),
        right: one_class!(
            "<name>opencl_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<opencl/>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        if compile::resource(class, case.server) != Resource::Cpu {
            continue;
        }
        if !has_device(case, class) {
            cuda_without_type(case, class, out);
        } else if unmatchable(case, class).is_none() {
            found_and_not_reserved(case, class, out);
        }
    }
    in_last_exchanges(case, out);
}

/// A log or a state file can show the fault where the spec is not at hand.
fn in_last_exchanges(case: &Case, out: &mut Findings) {
    for detail in last_details(case) {
        if let Detail::ReservesNoGpu { class, gpu_type } = &detail.what {
            let why = words::reserves_no_gpu(class, gpu_type);
            out.explain(Error, Subject::Class(class.clone()), why, detail.at);
        }
    }
}

fn cuda_without_type(case: &Case, class: &Class, out: &mut Findings) {
    let Some(flag) = class.set(Tag::Cuda) else { return };
    let message =
        format!("{} sends CPU tasks to every host. It has <cuda/> but no gpu_type.", named(class));
    let edit = Edit::before(spec_bytes(case), flag.at, "<gpu_type>nvidia</gpu_type>");
    out.raise(Error, tag_in(class, Tag::GpuType), message)
        .at(flag.at)
        .advice("Add gpu_type nvidia.")
        .fix(Proposal::review("Add gpu_type nvidia", [edit]));
}

fn found_and_not_reserved(case: &Case, class: &Class, out: &mut Findings) {
    let Some(field) = class.field(Tag::GpuType).or(class.field(Tag::GpuTypeRegex)) else { return };
    let meant = match class.text(Tag::GpuType) {
        "apple" => Some("apple_gpu"),
        "NVIDIA" => Some("nvidia"),
        "ATI" => Some("amd"),
        _ => None,
    };
    let message = format!(
        "{} sends CPU tasks. Its {} \"{}\" finds the GPU but does not reserve it.",
        named(class),
        field.tag.name(),
        field.text
    );
    let severity = if meant.is_some() { Error } else { Warning };
    let finding = out.raise(severity, tag_in(class, field.tag), message).at(field.at);
    if let Some(meant) = meant {
        finding.advice(format!("Write gpu_type {meant}.")).fix(Proposal::set_value(field, meant));
    } else {
        finding.advice(
            "No class can reserve a GPU by its model name. \
             If CPU tasks are what you want, set avg_ncpus to 1 or more.",
        );
    }
    if case.has_host()
        && let Some(decision) =
            case.decisions.iter().find(|decision| decision.rules.name == class.name())
        && let Device::Found(gpu) = decision.device
    {
        finding.seen(gpu.at, format!("{} as {}", gpu.name(), gpu.type_name));
    }
}

#[test]
fn gpu_type_apple_becomes_apple_gpu() {
    RULE.fixes(class("apple_gpu gpu_type=apple"), "<gpu_type>apple</gpu_type>", ">apple_gpu<");
}

#[test]
fn cuda_alone_gets_a_gpu_type() {
    RULE.fixes(class("cuda cuda"), "<cuda/>", "<gpu_type>nvidia</gpu_type>\n  <cuda/>");
}

#[test]
fn a_regex_finds_a_gpu_and_reserves_none() {
    RULE.fires(on_master("x gpu_type_regex=^Mali"), "gpu_type_regex");
}

#[test]
fn the_schedulers_log_shows_it_without_a_spec() {
    RULE.fires(text(&data("dispatch/logs/apple-8x-both.master.log")), "opencl_apple_gpu");
}

#[test]
fn apple_gpu_reserves_the_gpu() {
    RULE.spares(class("apple_gpu gpu_type=apple_gpu"));
}
