use std::collections::BTreeMap;

use super::subjects::whole_class;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "duplicate-class",
    actor: Actor::Admin,
    title: "Two classes have one name",
    explanation: "\
        The server uses the first class of a name and never looks at a later one. Two classes \
        with one name are not alternatives. Give each its own name and its own app version.",
    example: Example {
        wrong: "\
<plan_classes>
  <plan_class>
    <name>simd</name>
    <cpu_feature>avx</cpu_feature>
  </plan_class>
  <plan_class>
    <name>simd</name>
    <cpu_feature>sse2</cpu_feature>
  </plan_class>
</plan_classes>
",
        right: "\
<plan_classes>
  <plan_class>
    <name>avx</name>
    <cpu_feature>avx</cpu_feature>
  </plan_class>
  <plan_class>
    <name>sse2</name>
    <cpu_feature>sse2</cpu_feature>
  </plan_class>
</plan_classes>
",
    },
    source: "PLAN_CLASS_SPECS::check in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let mut first_of = BTreeMap::new();
    for class in classes(case).filter(|class| !class.name().is_empty()) {
        let first: &Class = first_of.entry(class.name()).or_insert(class);
        if first.opening == class.opening {
            continue;
        }
        let fix = class.closing.map(|end| {
            let edit = Edit::remove(spec_bytes(case), class.opening.to(end));
            Proposal::review("Remove the later class", [edit])
        });
        let message = format!("{} is defined more than once. Only the first counts.", named(class));
        out.raise(Warning, whole_class(class), message)
            .at(class.name_at())
            .at(first.name_at())
            .advice("Remove the later one, or rename it.")
            .fix(fix);
    }
}

#[test]
fn the_later_class_of_a_name_is_removed() {
    RULE.fixes(edited("duplicate_class"), "<name>cpu_new</name>", "<max_threads>12</max_threads>");
}

#[test]
fn classes_with_their_own_names_are_left_alone() {
    RULE.spares(edited("base"));
}
