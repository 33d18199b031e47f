use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "project-has-no-apps",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "The project says that it has no apps for this GPU",
    explanation: "\
        The server guesses from plan class names which resources the project has apps for, and \
        tells the client about the others. The client then stops asking for them.\n\n\
        If the project does have such a version, its class name lacks the resource's word: cuda \
        or nvidia, ati or amd, intel_gpu, apple_gpu. After a fix, the volunteer must update the \
        project.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        if let HostEvent::ProjectLacksApps(name) = what {
            out.add(Warning, format!("The project told the client that it has no apps for {name}, so the client no longer asks."))
                .seen(at, format!("{name}: no applications"))
                .advice("Publish a version whose class name holds the resource's word (cuda, amd, intel_gpu or apple_gpu), then have the volunteer update the project.")
                .stops_work(case.host.coprocs.len() <= 1 && !case.host.saw(&HostEvent::TasksSent));
        }
    }
}

#[test]
fn cases() {
    RULE.fires(paste("apple-project-has-no-apps"), "Apple GPU");
    RULE.fires(text(&data("dispatch/replies/apple_gpu-native-8x-gpu.master.xml")), "Apple GPU");
    RULE.spares(text(
        "Not requesting tasks: don't need (CPU: no applications; Apple GPU: job cache full)",
    ));
}
