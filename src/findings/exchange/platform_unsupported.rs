use crate::dispatch::Gate;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "platform-unsupported",
    actor: Actor::Admin,
    title: "The project has nothing for this platform",
    explanation: "\
        The server turns a host away if none of its platforms is in the project's platform \
        table. An app version, too, must be for the host's primary platform or one of its \
        alternates. An Apple Silicon Mac offers x86_64-apple-darwin only if Rosetta 2 is \
        installed.\n\n\
        Add the platform to project.xml, run xadd, and publish an app version for it. Until \
        then, the owner of an Apple Silicon Mac can install Rosetta 2 and restart BOINC.",
    example: Example {
        wrong: "\
            Scheduler request completed: got 0 new tasks\n\
            This project doesn't support computers of type arm64-apple-darwin",
        right: "\
            Requesting new tasks for Apple GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "process_request in sched/handle_request.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    if let Some(name) = host.machine.platform.text()
        && has_no_version_for_host(case)
    {
        let project = Subject::Project(case.scenario.attachments.bound().unwrap_or_default());
        out.raise(Error, project, format!("The project has no app version for platform {name}."))
            .seen(host.machine.platform.span(), name)
            .advice(format!("Publish one for {name}."));
    }
    if let Some(event) = host.event(&HostEvent::NoRosetta) {
        out.raise(Note, Subject::Host, "This Mac has no Rosetta 2, so it can run only arm64 apps.")
            .seen(event.at, "Rosetta 2 is missing")
            .advice(
                "If the project has only apps for Intel Macs, \
                 run \"softwareupdate --install-rosetta\" and restart BOINC.",
            )
            .by(Actor::Volunteer);
    }
    if let Some(event) = host.event(&HostEvent::RosettaCheckFailed) {
        let message = "BOINC could not run its test for Rosetta 2, so it asks only for arm64 apps.";
        out.raise(Note, Subject::Host, message)
            .seen(event.at, "the test for an emulated CPU failed")
            .advice(
                "If the project has only apps for Intel Macs, run \"softwareupdate --install-rosetta\" \
                 and restart BOINC. If Rosetta 2 is there already, reinstall BOINC.",
            )
            .by(Actor::Volunteer);
    }
    if let Some(event) = host.event(&HostEvent::UnderRosetta) {
        out.raise(
            Note,
            Subject::Input("probe"),
            "The probe ran under Rosetta 2. A native client reports arm64-apple-darwin.",
        )
        .seen(event.at, "translated process")
        .advice("Use the Apple Silicon build of schedlens.")
        .by(Actor::Volunteer);
    }
}

/// All of the project's versions are known, and none gets past the gate of the platform.
fn has_no_version_for_host(case: &Case) -> bool {
    let Some(dispatch) = &case.dispatch else { return false };
    if case.host.is_anonymous() || case.project.lacks_some_apps() || dispatch.rows.is_empty() {
        return false;
    }
    dispatch.rows.iter().all(|row| row.stopped.is_some_and(|gate| gate <= Gate::Platform))
}

#[test]
fn names_the_platform_that_the_server_refused() {
    RULE.fires(paste("apple-no-rosetta-platform"), "arm64-apple-darwin");
}

#[test]
fn intel_versions_reach_a_mac_only_with_rosetta() {
    let request = |name: &str| {
        text(&data(&format!("dispatch/requests/{name}.xml"))).app_versions(versions("gpu-x86"))
    };
    RULE.fires(request("m2-8.0-norosetta-gpu"), "no app version");
    RULE.spares(request("m2-8.0-gpu"));
}
