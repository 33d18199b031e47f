use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "input-cut-off",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The text is cut off",
    explanation: "\
        A document ends early or has a part missing. What it does hold is used, and the rest is \
        unknown: a missing tag gets BOINC's default only in a whole element.\n\n\
        Paste the whole file, or attach it.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (kind, at) in &case.scenario.notes.cuts {
        out.add(
            Warning,
            format!("The {} is cut off or damaged, so what it lacks is unknown.", kind.name()),
        )
        .seen(Some(*at), "the damage is here")
        .advice("Paste or attach the whole file.");
    }
}

#[test]
fn cases() {
    RULE.fires(paste("xml-cut-off-mid-tag"), "scheduler request");
    RULE.spares(paste("xml-bare-coproc-m1max"));
}
