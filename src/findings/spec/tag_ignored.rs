use super::example::one_class;
use super::{idle_tags, skipped_tags};
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "tag-ignored",
    actor: Actor::Admin,
    title: "The server ignores a tag",
    explanation: "\
        A tag has no effect, and the server does not say so. If the tag is a limit, hosts get \
        tasks that they may not be able to run.\n\n\
        The server skips a tag that is misspelt, in upper case, or unknown to its version. It \
        skips a number with a unit, a flag written as \"true\" or as an empty pair, and a value \
        with the wrong end tag. An unclosed tag also swallows the next one. <metal/> is not a \
        tag.\n\n\
        Other tags are read and never used. CUDA, OpenCL and VirtualBox limits need their flag. \
        Driver limits apply only to NVIDIA, and to AMD with CAL. Thread and memory tags do \
        nothing in a GPU class.",
    example: Example {
        wrong: one_class!(
            "<name>cuda</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<min_cuda_version>12000</min_cuda_version>"
        ),
        right: one_class!(
            "<name>cuda</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<cuda/>",
            "<min_cuda_version>12000</min_cuda_version>"
        ),
    },
    source: "PLAN_CLASS_SPEC::parse in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    skipped_tags::check(case, out);
    idle_tags::check(case, out);
}

#[test]
fn a_misspelt_tag_gets_the_nearest_name() {
    RULE.fixes(edited("misspelt_tag"), "<max_thread>", "<max_threads>12</max_threads>");
    RULE.fixes(edited("uppercase_tag"), "<GPU_TYPE>", "<gpu_type>nvidia</gpu_type>");
}

#[test]
fn a_flag_is_rewritten_as_the_server_reads_it() {
    RULE.fixes(edited("bool_true"), "true", "<opencl>1</opencl>");
    RULE.fixes(edited("bool_empty_pair"), "<opencl></opencl>", "<opencl/>");
    RULE.fixes(edited("bool_unclosed"), "<opencl>", "<opencl/>");
}

#[test]
fn a_number_is_rewritten_as_the_server_reads_it() {
    RULE.fixes(edited("int_dotted"), "7.20.2", ">72002<");
    RULE.fixes(edited("int_decimal"), "9.0", ">900<");
    RULE.fixes(edited("int_exponent"), "1e1", ">10<");
    RULE.fixes(edited("int_leading_zero_bad"), "080002", ">80002<");
    RULE.fixes(edited("value_with_unit"), "16 GB", ">16384<");
    RULE.fixes(edited("decimal_comma"), "0,05", ">0.05<");
}

#[test]
fn a_packed_version_with_a_point_is_not_packed_again() {
    RULE.fixes(class("x min_core_client_version=80200.0"), "80200.0", ">80200<");
    RULE.fixes(class("x min_android_version=70100.0"), "70100.0", ">70100<");
}

#[test]
fn a_value_gets_its_end_tag() {
    RULE.fixes(edited("misspelt_end_tag"), "<max_threads>12</max_thread>", "12</max_threads>");
    RULE.fixes(
        edited("missing_value_end_tag"),
        "<min_nvidia_compcap>500",
        "500</min_nvidia_compcap>\n",
    );
}

#[test]
fn a_raw_less_than_sign_is_escaped() {
    RULE.fixes(edited("regex_raw_lt"), "<cpu_model_regex>\\", ">\\&lt;Ryzen</cpu_model_regex>");
}

#[test]
fn a_limit_gets_the_flag_that_it_needs() {
    RULE.fixes(
        class("cuda gpu_type=nvidia min_cuda_version=11000"),
        "<min_cuda_version>11000</min_cuda_version>",
        "  <cuda/>\n  <min_cuda",
    );
}

#[test]
fn min_ncpus_alone_gives_one_thread() {
    RULE.fixes(class("mt min_ncpus=4"), "<min_ncpus>4</min_ncpus>", "<max_threads>4</max_threads>");
}

#[test]
fn a_driver_limit_does_nothing_on_intel() {
    RULE.fixes(
        class("intel_gpu gpu_type=intel min_driver_version=99999"),
        "<min_driver_version>99999</min_driver_version>",
        "</gpu_type>\n</plan_class>",
    );
}

#[test]
fn server_1_6_lacks_gpu_type_regex() {
    RULE.fires(class("x gpu_type_regex=^Apple"), "Server 1.6 does not know");
}

#[test]
fn metal_is_not_a_tag() {
    RULE.fires(class("x metal"), "<metal>");
}

#[test]
fn base_memory_needs_memory_per_cpu() {
    RULE.fires(class("x mem_usage_base_mb=100"), "mem_usage_per_cpu_mb");
}

#[test]
fn tags_that_work_are_left_alone() {
    RULE.spares(on_master("x gpu_type_regex=^Apple"));
    RULE.spares(edited("base"));
}

#[test]
fn mending_a_value_may_uncover_that_the_tag_is_unused() {
    RULE.fixes(class("intel_gpu gpu_type=intel min_nvidia_compcap=7.5"), "7.5", ">705<");
    RULE.fixes(class("opencl opencl=true min_opencl_version=102"), "true", "<opencl>1</opencl>");
}

#[test]
fn no_tag_of_the_opposite_meaning_is_offered() {
    for tag in [
        "max_gpu_ram_mb",
        "max_ncpus",
        "maximum_gpu_ram_mb",
        "mx_ncpus",
        "MAX_NCPUS",
        "max_libc_version",
        "max_metal_support",
        "max_ngpus",
        "min_threads",
        "with_opencl",
        "no_opencl",
        "is32bit",
        "include_vbox_version",
    ] {
        let finding = RULE.fires(class(&format!("x {tag}=4")), tag);
        assert!(finding.proposal.is_none() && !finding.advice.contains("Did you mean"), "{tag}");
    }
    RULE.fixes(class("x max_opencl_verison=102"), "<max_opencl_verison>", "<max_opencl_version>");
    RULE.fixes(class("x mni_ncpus=1"), "<mni_ncpus>", "<min_ncpus>");
}

#[test]
fn no_tag_is_offered_that_would_be_a_new_fault() {
    let repeat = RULE.fires(class("x max_threads=4 max_thread=8"), "<max_thread>");
    assert!(repeat.proposal.is_none() && repeat.advice.contains("already"));
    let too_new = RULE.fires(class("x dockr").server(Server::V1_4), "<dockr>");
    assert!(too_new.proposal.is_none() && too_new.advice.contains("1.6"));
}
