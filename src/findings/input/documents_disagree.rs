use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "documents-disagree",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The documents describe different states",
    explanation: "\
        Two documents in the input differ on the client version, the CPU or the GPUs. They may \
        be from different computers, or from before and after a change. A scheduler request is \
        believed first, then the state files, then a log.\n\n\
        Paste documents from one computer, saved since the client last started.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for disagreement in &case.scenario.notes.disagreements {
        let [(kind, value, at), (other_kind, other_value, other_at)] = &disagreement.accounts;
        let (name, other) = (kind.name(), other_kind.name());
        out.add(
            Warning,
            format!(
                "The {name} and the {other} disagree on {}; the former is used.",
                disagreement.about
            ),
        )
        .seen(*at, format!("{name}: {value}"))
        .seen(*other_at, format!("{other}: {other_value}"))
        .advice("Use documents from one computer, saved since the client last started.");
    }
}

#[test]
fn cases() {
    let with_log = |client: &str| {
        capture("8.2.15-apple/apple-m2/sched_request.xml")
            .document("log", data(&format!("client/captures/{client}/apple-m2/event_log.txt")))
    };
    RULE.fires(with_log("7.20.5"), "the client version");
    RULE.fires(with_log("7.20.5"), "the GPUs");
    RULE.spares(with_log("8.2.15-apple"));
}
