use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "input-cut-off",
    actor: Actor::Volunteer,
    title: "The text is cut off",
    explanation: "\
        A document ends early or has a part missing. What it does hold is used, and the rest is \
        unknown: a missing tag gets BOINC's default only in a whole element.\n\n\
        Give schedlens the whole text. A volunteer should not post a request or a state file, which \
        holds the account key, but can post schedlens's report or a link.",
    example: Example {
        wrong: "<coproc_apple_gpu><count>1</count> <model>Apple M1</model> <have_me",
        right: "\
            <coproc_apple_gpu><count>1</count> <model>Apple M1</model>\n\
            <have_metal>1</have_metal> <metal_support>3</metal_support> <have_opencl>1</have_opencl>\n\
            </coproc_apple_gpu>",
    },
    source: "none, as this is about the input",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (kind, at) in &case.scenario.notes.cuts {
        let message =
            format!("The {} is cut off or damaged, so what it lacks is unknown.", kind.name());
        out.raise(Warning, Subject::Input(kind.name()), message)
            .seen(*at, "the damage is here")
            .advice(
                "Give schedlens the whole text. \
                 Do not post a request or a state file, as it holds the account key.",
            );
    }
}

#[test]
fn names_the_document() {
    RULE.fires(paste("xml-cut-off-mid-tag"), "scheduler request");
}

#[test]
fn a_whole_element_alone_is_not_cut_off() {
    RULE.spares(paste("xml-bare-coproc-m1max"));
}
