use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "metal-undefined",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "min_metal_support has no default",
    explanation: "\
        The server never resets min_metal_support. A class with gpu_type apple that lacks the \
        tag inherits the last value given earlier in the file, and before the first one it reads \
        leftover memory: one 1.6 build read 1089797888 and rejected an M1. Verdicts here start \
        it at 0 and let it carry over.\n\n\
        Write gpu_type apple_gpu, or give the tag in every such class.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case).filter(|class| {
        vendor(case, class) == Some(Group::AppleGpu) && class.field(Tag::MinMetal).is_none()
    }) {
        let Some(gpu_type) = class.field(Tag::GpuType) else { continue };
        let source = class
            .inherited_metal
            .map_or("reads leftover memory, and may reject every Mac".to_owned(), |metal| {
                format!("inherits {} from an earlier class", metal.level)
            });
        let finding = out.add(
            Warning,
            format!("{} has no min_metal_support, so the server {source}.", named(class)),
        );
        finding.at(gpu_type.at).advice("Write gpu_type apple_gpu, or give the tag.");
        finding.fix(Proposal::review(
            "Give min_metal_support",
            [Edit::before(
                spec_bytes(case),
                gpu_type.at,
                "<min_metal_support>0</min_metal_support>",
            )],
        ));
        finding.at(class.inherited_metal.map(|metal| metal.at));
    }
}

#[test]
fn cases() {
    RULE.fixes(class("x gpu_type=apple"), "<gpu_type>apple</gpu_type>", "<min_metal_support>0<");
    RULE.fires(Input::new().spec(data("plan-classes/specs/apple_metal_carry.xml")), "inherits 4");
    RULE.spares(class("x gpu_type=apple min_metal_support=0"));
}
