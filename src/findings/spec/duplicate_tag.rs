use super::example::one_class;
use super::subjects::tag_in;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "duplicate-tag",
    actor: Actor::Admin,
    title: "A tag is given twice",
    explanation: "\
        A repeated tag overwrites the earlier one, so only the last counts. For example, a class \
        cannot list two GPU types. Write a class for each. Only cpu_feature and \
        exclude_vbox_version add up.",
    example: Example {
        wrong: one_class!(
            "<name>opencl_nvidia</name>",
            "<gpu_type>amd</gpu_type>",
            "<gpu_type>nvidia</gpu_type>",
            "<opencl/>"
        ),
        right: one_class!("<name>opencl_nvidia</name>", "<gpu_type>nvidia</gpu_type>", "<opencl/>"),
    },
    source: "PLAN_CLASS_SPEC::parse in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        let mut seen = Vec::new();
        for last in class.fields.iter().rev().filter(|field| !field.tag.is_repeatable()) {
            if seen.contains(&last.tag) {
                continue;
            }
            seen.push(last.tag);
            let earlier: Vec<_> = class.all(last.tag).rev().skip(1).collect();
            let Some(overwritten) = earlier.first() else { continue };
            let edits: Vec<_> =
                earlier.iter().map(|field| Edit::remove(spec_bytes(case), field.at)).collect();
            let message = format!(
                "{} has <{}> more than once. Only the last counts.",
                named(class),
                last.tag.name()
            );
            out.raise(Warning, tag_in(class, last.tag), message)
                .at(overwritten.at)
                .at(last.at)
                .advice("Keep the one that you mean.")
                .fix(Proposal::review("Remove the overwritten one", edits));
        }
    }
}

#[test]
fn the_overwritten_tag_is_removed() {
    RULE.fixes(
        class("x max_threads=2 max_threads=3"),
        "<max_threads>2</max_threads>",
        "</name>\n  <max_threads>3",
    );
}

#[test]
fn cpu_features_add_up() {
    RULE.spares(class("x cpu_feature=avx2 cpu_feature=fma"));
}
