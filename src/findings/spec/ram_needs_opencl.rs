use super::example::one_class;
use super::subjects::tag_in;
use crate::findings::prelude::*;
use crate::plan::check::Memory;
use crate::plan::compile;
use crate::plan::spec::Field;

pub static RULE: Rule = Rule {
    code: "ram-needs-opencl",
    actor: Actor::Admin,
    title: "min_gpu_ram_mb compares with 0",
    explanation: "\
        The class rejects GPUs that have enough memory. The server looks up an Apple or Intel \
        GPU's memory only for a class with <opencl/>. Without that flag the memory counts as 0, \
        and any min_gpu_ram_mb rejects every host. An AMD card's memory always comes from \
        OpenCL, so a card with only CAL has 0 too.\n\n\
        Add <opencl/>. If the app does not use OpenCL, write gpu_ram_used_mb in place of \
        min_gpu_ram_mb. That reserves memory without checking it.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_intel_gpu</name>",
            "<gpu_type>intel_gpu</gpu_type>",
            "<min_gpu_ram_mb>1024</min_gpu_ram_mb>"
        ),
        right: one_class!(
            "<name>opencl_intel_gpu</name>",
            "<gpu_type>intel_gpu</gpu_type>",
            "<opencl/>",
            "<min_gpu_ram_mb>1024</min_gpu_ram_mb>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case).filter(|class| has_device(case, class) && !class.has(Tag::OpenCl)) {
        let Some(limit) = class.set(Tag::MinGpuRam).filter(|limit| limit.number > 0.0) else {
            continue;
        };
        let is_unread = compile::memory(class, &selector(case, class)) == Memory::Unread;
        let (severity, whom) = match vendor(case, class) {
            _ if is_unread => (Error, "every host"),
            Some(Group::Amd) if class.has(Tag::WithoutOpenCl) => (Error, "every host"),
            Some(Group::Amd) if class.asks_for_cal() => (Warning, "cards that have only CAL"),
            Some(Group::Amd) => (Note, "cards that have only CAL"),
            _ => continue,
        };
        let is_generic = Group::of_type(class.text(Tag::GpuType)) == Group::Other
            && vendor(case, class).is_none();
        let may_add_opencl = is_unread && !is_generic && !class.name().contains("metal");
        let (advice, fix) = remedy(spec_bytes(case), class, limit, may_add_opencl);
        let message = format!(
            "{} rejects {whom}. Without OpenCL, the GPU's memory counts as 0.",
            named(class)
        );
        out.raise(severity, tag_in(class, limit.tag), message).at(limit.at).advice(advice).fix(fix);
    }
}

/// The advice, and the edit that follows it.
fn remedy(
    bytes: &[u8],
    class: &Class,
    limit: &Field,
    may_add_opencl: bool,
) -> (&'static str, Proposal) {
    if may_add_opencl {
        (
            "Add <opencl/>. If the app does not use OpenCL, \
             write gpu_ram_used_mb in place of min_gpu_ram_mb.",
            Proposal::add_flag(bytes, class, Tag::OpenCl, limit.at),
        )
    } else if class.has(Tag::GpuRamUsed) {
        (
            "Remove min_gpu_ram_mb. gpu_ram_used_mb already reserves memory.",
            Proposal::remove(bytes, limit),
        )
    } else {
        let used = format!("<gpu_ram_used_mb>{}</gpu_ram_used_mb>", limit.text);
        (
            "Write gpu_ram_used_mb in place of min_gpu_ram_mb. \
             It reserves memory without checking it.",
            Proposal::review(
                "Write gpu_ram_used_mb in place of min_gpu_ram_mb",
                [Edit::replace(limit.at, &used)],
            ),
        )
    }
}

#[test]
fn only_a_class_that_may_use_opencl_gets_the_flag() {
    let limit = "<min_gpu_ram_mb>1024</min_gpu_ram_mb>";
    RULE.fixes(class("apple_gpu gpu_type=apple_gpu min_gpu_ram_mb=1024"), limit, "<opencl/>");
    RULE.fixes(
        class("metal_apple_gpu gpu_type=apple_gpu min_gpu_ram_mb=1024"),
        limit,
        "<gpu_ram_used_mb>1024</gpu_ram_used_mb>",
    );
}

#[test]
fn a_cal_card_has_no_memory_figure() {
    RULE.fires(class("ati gpu_type=amd cal min_gpu_ram_mb=256"), "only CAL");
}

#[test]
fn nvidia_memory_comes_from_cuda() {
    RULE.spares(class("cuda gpu_type=nvidia min_gpu_ram_mb=1024"));
}

#[test]
fn opencl_is_not_advised_where_it_would_reject_the_gpu() {
    let finding = RULE.fires(class("x gpu_type=Apple~M2 min_gpu_ram_mb=1024"), "every host");
    assert!(!finding.advice.contains("<opencl/>"));
}
