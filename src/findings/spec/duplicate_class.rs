use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "duplicate-class",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "Two classes have one name",
    explanation: "\
        The server takes the first class of a name and never looks at a later one. Two classes \
        of one name are not alternatives: give each its own name and app version.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let mut first_of = std::collections::BTreeMap::new();
    for class in classes(case).filter(|class| !class.name().is_empty()) {
        let first: &Class = first_of.entry(class.name()).or_insert(class);
        if first.opening != class.opening {
            let fix = class.closing.map(|end| {
                Proposal::review(
                    "Remove the later class",
                    [Edit::remove(spec_bytes(case), class.opening.to(end))],
                )
            });
            out.add(
                Warning,
                format!("{} is defined again, and only the first counts.", named(class)),
            )
            .at(class.name_at())
            .at(first.name_at())
            .advice("Remove or rename one of them.")
            .fix(fix);
        }
    }
}

#[test]
fn cases() {
    RULE.fixes(edited("duplicate_class"), "<name>cpu_new</name>", "<max_threads>12</max_threads>");
    RULE.spares(edited("base"));
}
