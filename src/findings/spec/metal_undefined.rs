use super::example::one_class;
use super::subjects::tag_in;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "metal-undefined",
    actor: Actor::Admin,
    title: "min_metal_support has no default",
    explanation: "\
        A class with gpu_type apple and no min_metal_support may reject Macs that could run it. \
        The server never resets that value. The class inherits the last one given earlier in the \
        file. If there is none, the server reads leftover memory. One 1.6 build read 1089797888 \
        and rejected an M1. schedlens starts the value at 0 and lets it carry over.\n\n\
        Write gpu_type apple_gpu, or give min_metal_support in every such class.",
    example: Example {
        wrong: one_class!("<name>metal_apple_gpu</name>", "<gpu_type>apple</gpu_type>"),
        right: one_class!("<name>metal_apple_gpu</name>", "<gpu_type>apple_gpu</gpu_type>"),
    },
    source: "PLAN_CLASS_SPEC::PLAN_CLASS_SPEC in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        if vendor(case, class) != Some(Group::AppleGpu) || class.field(Tag::MinMetal).is_some() {
            continue;
        }
        let Some(gpu_type) = class.field(Tag::GpuType) else { continue };
        let name = named(class);
        let message = match class.inherited_metal {
            Some(metal) => format!(
                "{name} has no min_metal_support. It inherits {} from an earlier class.",
                metal.level
            ),
            None => format!(
                "{name} may reject every Mac. \
                 It has no min_metal_support, so the server reads leftover memory."
            ),
        };
        let edit =
            Edit::before(spec_bytes(case), gpu_type.at, "<min_metal_support>0</min_metal_support>");
        out.raise(Warning, tag_in(class, Tag::MinMetal), message)
            .at(gpu_type.at)
            .at(class.inherited_metal.map(|metal| metal.at))
            .advice("Write gpu_type apple_gpu, or add min_metal_support.")
            .fix(Proposal::review("Add min_metal_support", [edit]));
    }
}

#[test]
fn a_missing_level_is_set_to_zero() {
    RULE.fixes(class("x gpu_type=apple"), "<gpu_type>apple</gpu_type>", "<min_metal_support>0<");
}

#[test]
fn a_level_carries_over_from_an_earlier_class() {
    RULE.fires(Input::new().spec(data("plan-classes/specs/apple_metal_carry.xml")), "inherits 4");
}

#[test]
fn a_level_of_zero_counts_as_given() {
    RULE.spares(class("x gpu_type=apple min_metal_support=0"));
}
