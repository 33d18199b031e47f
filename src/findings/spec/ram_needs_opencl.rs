use crate::findings::prelude::*;
use crate::plan::check::Memory;
use crate::plan::compile;

pub static RULE: Rule = Rule {
    code: "ram-needs-opencl",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "min_gpu_ram_mb compares with 0",
    explanation: "\
        The server looks up an Apple or Intel GPU's memory only for a class with <opencl/>. \
        Without it the memory counts as 0, and any min_gpu_ram_mb rejects every host. An AMD \
        card's memory is always OpenCL's, so a CAL-only card has none either.\n\n\
        Add <opencl/>, or write gpu_ram_used_mb, which reserves memory without testing for it.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case).filter(|class| has_device(case, class) && !class.has(Tag::OpenCl)) {
        let Some(limit) = class.set(Tag::MinGpuRam).filter(|limit| limit.number > 0.0) else {
            continue;
        };
        let is_unread = compile::memory(class, &selector(case, class)) == Memory::Unread;
        let is_for_cal =
            [Tag::Cal, Tag::NeedAtiLibs, Tag::NeedAmdLibs].iter().any(|&tag| class.has(tag));
        let (severity, whom) = match vendor(case, class) {
            _ if is_unread => (Error, "every host"),
            Some(Group::Amd) if class.has(Tag::WithoutOpenCl) => (Error, "every host"),
            Some(Group::Amd) => {
                (if is_for_cal { Warning } else { Note }, "cards that have only CAL")
            }
            _ => continue,
        };
        let may_use_opencl = is_unread
            && (Group::of_type(class.text(Tag::GpuType)) != Group::Other
                || vendor(case, class).is_some());
        let fix = if may_use_opencl && !class.name().contains("metal") {
            Proposal::add_flag(spec_bytes(case), class, Tag::OpenCl, limit.at)
        } else if class.has(Tag::GpuRamUsed) {
            Proposal::remove(spec_bytes(case), limit)
        } else {
            Proposal::review(
                "Write gpu_ram_used_mb",
                [Edit::replace(
                    limit.at,
                    &format!("<gpu_ram_used_mb>{}</gpu_ram_used_mb>", limit.text),
                )],
            )
        };
        out.add(
            severity,
            format!(
                "{} rejects {whom}: without OpenCL the GPU's memory counts as 0.",
                named(class)
            ),
        )
        .at(limit.at)
        .advice("Add <opencl/>, or write gpu_ram_used_mb instead.")
        .fix(fix);
    }
}

#[test]
fn cases() {
    let limit = "<min_gpu_ram_mb>1024</min_gpu_ram_mb>";
    RULE.fixes(class("apple_gpu gpu_type=apple_gpu min_gpu_ram_mb=1024"), limit, "<opencl/>");
    RULE.fixes(
        class("metal_apple_gpu gpu_type=apple_gpu min_gpu_ram_mb=1024"),
        limit,
        "<gpu_ram_used_mb>1024</gpu_ram_used_mb>",
    );
    RULE.fires(class("ati gpu_type=amd cal min_gpu_ram_mb=256"), "only CAL");
    RULE.spares(class("cuda gpu_type=nvidia min_gpu_ram_mb=1024"));
}
