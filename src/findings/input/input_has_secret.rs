use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "input-has-secret",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The paste holds an account key",
    explanation: "\
        Every scheduler request, and init_data.xml, holds the volunteer's account key, which \
        gives access to the account. client_state.xml can hold a proxy password. schedlens puts \
        neither into any report or link.\n\n\
        Share the report or a link, not the file. If the file was posted in public, treat the \
        account as exposed.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    if let Some(at) = case.scenario.notes.secret {
        out.add(Note, "The input holds an account key or password; no report or link does.")
            .seen(Some(at), "(not shown)")
            .advice("Do not post the file itself. Share the report instead.");
    }
}

#[test]
fn cases() {
    RULE.fires(host("win_rtx3080"), "account key");
    RULE.spares(paste("xml-request-m3-healthy"));
}
