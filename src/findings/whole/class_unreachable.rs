use super::trial::{closest_obstacle, simulated_views};
use crate::findings::prelude::*;
use crate::findings::spec::one_class;

pub static RULE: Rule = Rule {
    code: "class-unreachable",
    actor: Actor::Admin,
    title: "No simulated host passes a class",
    explanation: "\
        The class is valid, and rejects every simulated host: Macs from M1 to M5, and several \
        generations of NVIDIA, AMD and Intel GPUs. If a number is all that keeps them out, it is \
        probably a slip, and this is a warning. A class for hardware that is not simulated gets \
        a note.\n\n\
        Only check looks for this. If the class is meant for rare hosts, accept the finding with \
        --allow class-unreachable:CLASS.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_nvidia</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<opencl/>",
            "<min_gpu_ram_mb>102400</min_gpu_ram_mb>"
        ),
        right: one_class!(
            "<name>opencl_nvidia</name>",
            "<gpu_type>nvidia</gpu_type>",
            "<opencl/>",
            "<min_gpu_ram_mb>1024</min_gpu_ram_mb>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if !case.project.is_whole || case.spec.is_none_or(|spec| spec.refusal().is_some()) {
        return;
    }
    let views = simulated_views(case);
    let views: Vec<_> = views.iter().collect();
    for rules in
        case.decisions.iter().map(|decision| decision.rules).filter(|rules| !rules.is_undefined())
    {
        let Some(obstacle) = closest_obstacle(rules, &views) else { continue };
        let needs = words::requirement(obstacle.check, &rules.selector);
        let mut message =
            format!("No simulated host passes class {}. It needs {needs}", rules.name);
        if let Some(miss) = &obstacle.miss {
            message += &format!(", and the closest host has {}", miss.actual);
        }
        let (severity, advice) = if obstacle.miss.is_some() {
            (Warning, "Check the number and its unit.")
        } else {
            (Note, "If it is meant for other hardware, try it on your real hosts with --hosts.")
        };
        out.raise(severity, Subject::Class(rules.name.clone()), message + ".")
            .at(obstacle.check.at)
            .advice(advice);
    }
}

#[test]
fn a_driver_that_does_not_exist_is_a_warning() {
    let finding =
        RULE.fires(whole(class("cuda gpu_type=nvidia cuda min_driver_version=93000")), "595.79");
    assert_eq!(finding.severity, Warning);
}

#[test]
fn limits_that_contradict_each_other_are_a_warning() {
    let both = class("cuda gpu_type=nvidia cuda min_nvidia_compcap=806 max_nvidia_compcap=601");
    assert_eq!(RULE.fires(whole(both), "class cuda").severity, Warning);
}

#[test]
fn hardware_that_is_not_simulated_is_a_note() {
    assert_eq!(RULE.fires(whole(class("sve cpu_feature=sve2")), "sve2").severity, Note);
}

#[test]
fn demanding_classes_that_real_hosts_pass_are_left_alone() {
    for demanding in [
        "cuda gpu_type=nvidia cuda min_nvidia_compcap=1200 min_cuda_version=13000 min_gpu_ram_mb=24000",
        "apple_gpu gpu_type=apple_gpu opencl min_gpu_ram_mb=32000",
        "avx512 cpu_feature=avx512f min_ncpus=32",
        "vbox64 virtualbox is64bit min_vbox_version=70000",
        "docker docker",
        "tester user_id=42",
    ] {
        RULE.spares(whole(class(demanding)));
    }
}

#[test]
fn lint_does_not_ask() {
    RULE.spares(text(RULE.example.wrong));
}
