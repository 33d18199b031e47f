use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "documents-disagree",
    actor: Actor::Volunteer,
    title: "The documents describe different states",
    explanation: "\
        Two documents in the input differ on the client version, the CPU or the GPUs. They may \
        be from different computers, or from before and after a change. A scheduler request is \
        believed first, then the state files, then a log.\n\n\
        Paste documents from one computer, saved since the client last started.",
    example: Example {
        wrong: "\
            <scheduler_request>\n\
            <core_client_major_version>8</core_client_major_version>\n\
            <core_client_minor_version>0</core_client_minor_version>\n\
            <core_client_release>4</core_client_release>\n\
            </scheduler_request>\n\
            Starting BOINC client version 7.24.3 for arm64-apple-darwin",
        right: "\
            <scheduler_request>\n\
            <core_client_major_version>8</core_client_major_version>\n\
            <core_client_minor_version>0</core_client_minor_version>\n\
            <core_client_release>4</core_client_release>\n\
            </scheduler_request>\n\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin",
    },
    source: "none, as this is about the input",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for disagreement in &case.scenario.notes.disagreements {
        let [believed, other] = &disagreement.accounts;
        let (name, other_name) = (believed.kind.name(), other.kind.name());
        let message = format!(
            "The {name} and the {other_name} disagree on {}. The {name} is used.",
            disagreement.about
        );
        out.raise(Warning, Subject::Input(disagreement.about), message)
            .seen(believed.at, format!("{name}: {}", believed.value))
            .seen(other.at, format!("{other_name}: {}", other.value))
            .advice("Use documents from one computer, saved since the client last started.");
    }
}

#[test]
fn a_log_from_before_an_upgrade_differs_from_the_request() {
    let with_log = |client: &str| {
        capture("8.2.15-apple/apple-m2/sched_request.xml")
            .document("log", data(&format!("client/captures/{client}/apple-m2/event_log.txt")))
    };
    RULE.fires(with_log("7.20.5"), "the client version");
    RULE.fires(with_log("7.20.5"), "the GPUs");
    RULE.spares(with_log("8.2.15-apple"));
}
