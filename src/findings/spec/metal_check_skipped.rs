use super::example::one_class;
use super::subjects::tag_in;
use crate::findings::prelude::*;
use crate::plan::compile::missing_prerequisite;

pub static RULE: Rule = Rule {
    code: "metal-check-skipped",
    actor: Actor::Admin,
    title: "min_metal_support is never checked",
    explanation: "\
        With gpu_type apple_gpu, the server accepts any Metal level. It checks min_metal_support \
        only with gpu_type apple, which sends CPU tasks. No class can both check Metal and \
        reserve the GPU.\n\n\
        Use min_os_version instead. 220000 is macOS 13, which brought Metal 3. 250000 is macOS \
        26, which brought Metal 4.",
    example: Example {
        wrong: one_class!(
            "<name>metal_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<min_metal_support>3</min_metal_support>"
        ),
        right: one_class!(
            "<name>metal_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<min_os_version>220000</min_os_version>"
        ),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        let Some(limit) = class.set(Tag::MinMetal) else { continue };
        if missing_prerequisite(class, &selector(case, class), limit.tag).is_none() {
            continue;
        }
        let fix = match first_darwin_with(limit.number) {
            Some(darwin) if !class.has(Tag::MinOsVersion) => Proposal::review(
                format!("Require OS version {darwin} instead"),
                [Edit::replace(limit.at, &format!("<min_os_version>{darwin}</min_os_version>"))],
            ),
            _ => Proposal::remove(spec_bytes(case), limit),
        };
        let message = format!(
            "{} accepts any Metal level. \
             The server checks min_metal_support only with gpu_type apple.",
            named(class)
        );
        out.raise(Warning, tag_in(class, limit.tag), message)
            .at(limit.at)
            .advice(
                "Use min_os_version instead. With gpu_type apple, the class would send CPU tasks.",
            )
            .fix(fix);
    }
}

fn first_darwin_with(metal_level: f64) -> Option<u32> {
    match metal_level {
        3.0 => Some(220_000),
        4.0 => Some(250_000),
        _ => None,
    }
}

#[test]
fn an_os_limit_stands_in_for_the_metal_level() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu min_metal_support=3"),
        "<min_metal_support>3</min_metal_support>",
        "<min_os_version>220000<",
    );
}

#[test]
fn gpu_type_apple_does_check_metal() {
    RULE.spares(class("apple_gpu gpu_type=apple min_metal_support=3"));
}
