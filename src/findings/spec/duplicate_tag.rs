use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "duplicate-tag",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "A tag is given twice",
    explanation: "\
        A repeated tag overwrites the earlier one. Only cpu_feature and exclude_vbox_version add \
        up. A class cannot list two GPU types.",
    example: Example { wrong: "", right: "" },
    source: "",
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
            if let Some(overwritten) = earlier.first() {
                let edits: Vec<_> =
                    earlier.iter().map(|field| Edit::remove(spec_bytes(case), field.at)).collect();
                out.add(
                    Warning,
                    format!(
                        "{} has <{}> more than once, and only the last counts.",
                        named(class),
                        last.tag.name()
                    ),
                )
                .at(overwritten.at)
                .at(last.at)
                .advice("Keep the one that is meant.")
                .fix(Proposal::review("Remove the overwritten one", edits));
            }
        }
    }
}

#[test]
fn cases() {
    RULE.fixes(
        class("x max_threads=2 max_threads=3"),
        "<max_threads>2</max_threads>",
        "</name>\n  <max_threads>3",
    );
    RULE.spares(class("x cpu_feature=avx2 cpu_feature=fma"));
}
