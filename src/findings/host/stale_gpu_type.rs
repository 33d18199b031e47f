use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "stale-gpu-type",
    stage: Stage::Grouped,
    actor: Actor::Admin,
    title: "Work names a GPU type that this client lacks",
    explanation: "\
        GPU types must match exactly. \"Apple M2\" exists only on 7.x or off macOS, apple_gpu \
        only on a Mac with 8.x, and \"Apple\" on neither. A task that names another type is \
        aborted, discarded, or kept and never run.\n\n\
        After a client upgrade, reset the project to drop the old versions. In app_info.xml, or \
        in a version edited by hand, write the type that the client reports.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        let name = match what {
            HostEvent::MissingType(name) | HostEvent::DiscardedType(name)
                if has_type(case, name) != Some(true) =>
            {
                name
            }
            HostEvent::NeedsType(name) if has_type(case, name) == Some(false) => name,
            _ => continue,
        };
        let has_none = case.host.lists_all() && case.host.coprocs.is_empty();
        let advice = match has_none {
            true => "The tasks will run again once the client finds the GPU.".to_owned(),
            false => format!(
                "Reset the project to drop old versions, or correct the type in app_info.xml. This client has: {}.",
                own_types(case)
            ),
        };
        out.add(if has_none { Warning } else { Error }, format!("An app version needs GPU type \"{name}\", which this client does not have, so its tasks cannot run."))
            .seen(at, format!("missing GPU type {name}"))
            .advice(advice)
            .by(Actor::Volunteer);
    }
}

#[test]
fn cases() {
    RULE.fires(paste("apple-m1-800-missing-coproc"), "\"Apple M1\"");
    let with_app_info = |folder: &str| {
        capture(&format!("{folder}/sched_request.xml"))
            .document("app_info", data(&format!("client/captures/{folder}/app_info.xml")))
    };
    RULE.fires(with_app_info("8.2.15-apple/apple-m2--app-info-model-name"), "\"Apple M2\"");
    RULE.spares(with_app_info("8.2.15-apple/apple-m2--app-info-apple_gpu"));
}
