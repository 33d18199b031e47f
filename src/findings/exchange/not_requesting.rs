use crate::findings::prelude::*;
use crate::host::Reluctance;

pub static RULE: Rule = Rule {
    code: "not-requesting",
    stage: Stage::Dispatched,
    actor: Actor::Volunteer,
    title: "The client did not ask for GPU work",
    explanation: "\
        The server sends work only for resources that the client asks for, so no plan class is \
        at fault. The client does not ask when its cache is full, when the project is suspended \
        or set to no new tasks, when a preference or exclusion forbids it, or while it backs \
        off.\n\n\
        The log flag work_fetch_debug shows the reason for each resource.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let mut is_explained = false;
    for (what, at) in events(case) {
        is_explained |= matches!(what, HostEvent::NotAsking(..) | HostEvent::ProjectLacksApps(_));
        let HostEvent::NotAsking(name, reason) = what else { continue };
        let (severity, why, advice) = match reason {
            Reluctance::CacheFull => {
                (Note, "it has enough tasks", "Nothing is wrong; it asks again when it runs low.")
            }
            Reluctance::OtherProjectFirst => (
                Note,
                "another project comes first",
                "Raise this project's resource share, or wait for its turn.",
            ),
            Reluctance::Waiting => (
                Note,
                "it is waiting before it tries again",
                "Update the project in the Manager to ask at once.",
            ),
            Reluctance::Unstated => (
                Note,
                "of a reason that the input does not give",
                "Turn on work_fetch_debug to see the reason.",
            ),
            Reluctance::NoNewTasks => (
                Warning,
                "the project is set to no new tasks",
                "Choose Allow new tasks in the Manager.",
            ),
            Reluctance::Suspended => (
                Warning,
                "the project or one of its tasks is suspended",
                "Resume it in the Manager.",
            ),
            Reluctance::Preferences => (
                Warning,
                "the volunteer's preferences forbid it",
                "Allow the GPU in the project's or account manager's preferences.",
            ),
            Reluctance::Configuration => {
                (Warning, "cc_config.xml excludes it", "Remove the exclusion and restart BOINC.")
            }
            Reluctance::GpusNotUsable => (
                Warning,
                "the GPU is not usable at present",
                "End any Remote Desktop session, and allow GPU use in the Manager.",
            ),
        };
        let work = if name.is_empty() { "work".to_owned() } else { format!("{name} work") };
        out.add(severity, format!("The client does not ask for {work}, because {why}."))
            .seen(at, "Not requesting tasks")
            .advice(advice)
            .stops_work(severity == Warning && (name.is_empty() || case.host.coprocs.len() <= 1));
    }
    for gpu in case.host.coprocs.iter().filter(|gpu| {
        !is_explained && gpu.wants_seconds.is_false() && gpu.wants_instances.is_false()
    }) {
        out.add(
            Note,
            format!(
                "This request asks for no work for {}, so no class is at fault if none comes.",
                gpu.name()
            ),
        )
        .seen(gpu.wants_seconds.span(), "no seconds and no instances requested")
        .advice("The event log gives the reason, with work_fetch_debug if need be.");
    }
}

#[test]
fn cases() {
    RULE.fires(
        text("Not requesting tasks: \"no new tasks\" requested via Manager"),
        "no new tasks",
    );
    assert_eq!(
        RULE.fires(
            text("Not requesting tasks: don't need (CPU: ; Apple M2: job cache full)"),
            "enough"
        )
        .severity,
        Note
    );
    RULE.fires(text(&data("dispatch/requests/m2-8.0-cpu.xml")), "asks for no work");
    RULE.spares(text(&data("dispatch/requests/m2-8.0-gpu.xml")));
}
