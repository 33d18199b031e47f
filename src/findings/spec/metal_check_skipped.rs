use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "metal-check-skipped",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "min_metal_support is never checked",
    explanation: "\
        The server checks min_metal_support only for gpu_type apple, which books the CPU. With \
        apple_gpu any value passes. No class both checks Metal and books the GPU.\n\n\
        min_os_version is the nearest stand-in: 220000 is macOS 13, which brought Metal 3, and \
        250000 is macOS 26 with Metal 4.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case).filter(|class| vendor(case, class) != Some(Group::AppleGpu)) {
        let Some(limit) = class.set(Tag::MinMetal) else { continue };
        let darwin = [(3.0, 220_000), (4.0, 250_000)]
            .into_iter()
            .find(|(level, _)| *level == limit.number && !class.has(Tag::MinOsVersion));
        let fix = match darwin {
            Some((_, darwin)) => Proposal::review(
                format!("Require OS version {darwin} instead"),
                [Edit::replace(limit.at, &format!("<min_os_version>{darwin}</min_os_version>"))],
            ),
            None => Proposal::remove(spec_bytes(case), limit),
        };
        out.add(Warning, format!("{} accepts any Metal level, because min_metal_support is checked only with gpu_type apple.", named(class)))
            .at(limit.at)
            .advice("Use min_os_version instead; gpu_type apple would book the CPU.")
            .fix(fix);
    }
}

#[test]
fn cases() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu min_metal_support=3"),
        "<min_metal_support>3</min_metal_support>",
        "<min_os_version>220000<",
    );
    RULE.spares(class("apple_gpu gpu_type=apple min_metal_support=3"));
}
