use super::{idle_tags, skipped_tags};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "tag-ignored",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "The server ignores a tag",
    explanation: "\
        The server is silent about whatever it skips in a class, and a skipped restriction lets \
        more hosts in. It skips a misspelt or upper-case tag, a tag that its version does not \
        know, a value that is not wholly a number, a flag written as \"true\" or as an empty \
        pair, and a value with the wrong end tag. An unclosed tag also swallows the next one.\n\n\
        Some tags are read and then have no effect: CUDA, OpenCL and VirtualBox limits without \
        their flag, driver limits on Intel, Apple and AMD without CAL, and thread or memory tags \
        in a GPU class. <metal/> is no tag at all.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    skipped_tags::check(case, out);
    idle_tags::check(case, out);
}

#[test]
fn cases() {
    RULE.fixes(edited("misspelt_tag"), "<max_thread>", "<max_threads>12</max_threads>");
    RULE.fixes(edited("uppercase_tag"), "<GPU_TYPE>", "<gpu_type>nvidia</gpu_type>");
    RULE.fixes(edited("bool_true"), "true", "<opencl>1</opencl>");
    RULE.fixes(edited("bool_empty_pair"), "<opencl></opencl>", "<opencl/>");
    RULE.fixes(edited("bool_unclosed"), "<opencl>", "<opencl/>");
    RULE.fixes(edited("int_dotted"), "7.20.2", ">72002<");
    RULE.fixes(edited("int_decimal"), "9.0", ">900<");
    RULE.fixes(edited("int_exponent"), "1e1", ">10<");
    RULE.fixes(edited("int_leading_zero_bad"), "080002", ">80002<");
    RULE.fixes(edited("value_with_unit"), "16 GB", ">16384<");
    RULE.fixes(edited("decimal_comma"), "0,05", ">0.05<");
    RULE.fixes(edited("misspelt_end_tag"), "<max_threads>12</max_thread>", "12</max_threads>");
    RULE.fixes(
        edited("missing_value_end_tag"),
        "<min_nvidia_compcap>500",
        "500</min_nvidia_compcap>\n",
    );
    RULE.fixes(edited("regex_raw_lt"), "<cpu_model_regex>\\", ">\\&lt;Ryzen</cpu_model_regex>");
    RULE.fixes(
        class("cuda gpu_type=nvidia min_cuda_version=11000"),
        "<min_cuda_version>11000</min_cuda_version>",
        "  <cuda/>\n  <min_cuda",
    );
    RULE.fixes(class("mt min_ncpus=4"), "<min_ncpus>4</min_ncpus>", "<max_threads>4</max_threads>");
    RULE.fixes(
        class("intel_gpu gpu_type=intel min_driver_version=99999"),
        "<min_driver_version>99999</min_driver_version>",
        "</gpu_type>\n</plan_class>",
    );
    RULE.fires(class("x gpu_type_regex=^Apple"), "server 1.6 does not know");
    RULE.fires(class("x metal"), "<metal>");
    RULE.fires(class("x mem_usage_base_mb=100"), "mem_usage_per_cpu_mb");
    RULE.spares(on_master("x gpu_type_regex=^Apple"));
    RULE.spares(edited("base"));
}
