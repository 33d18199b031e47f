use crate::dispatch::Gate;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "platform-unsupported",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "The project has no version for this platform",
    explanation: "\
        A version must be for the host's primary platform or one of its alternates. An Apple \
        Silicon Mac offers x86_64-apple-darwin only if Rosetta 2 is installed.\n\n\
        Publish an arm64-apple-darwin version, or have the volunteer install Rosetta 2 and \
        restart BOINC.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    let logged = events(case).find_map(|(what, at)| {
        if let HostEvent::PlatformRefused(name) = what { Some((name.as_str(), at)) } else { None }
    });
    let rows = case
        .dispatch
        .as_ref()
        .filter(|dispatch| !dispatch.is_anonymous)
        .map_or(&[][..], |dispatch| &dispatch.rows);
    let has_none = rows.iter().all(|row| row.stopped.is_some_and(|gate| gate <= Gate::Platform))
        && !rows.is_empty();
    let platform = &host.machine.platform;
    let predicted = platform.text().filter(|_| has_none).map(|name| (name, platform.span()));
    let no_rosetta = host.event(&HostEvent::NoRosetta);
    if let Some((name, at)) = logged.or(predicted) {
        let finding = out
            .add(Error, format!("The project has no app version for platform {name}."))
            .seen(at, name)
            .stops_work(true);
        finding.advice(format!("Publish a version for {name}."));
        if name == "arm64-apple-darwin" {
            finding.advice("Publish a version for arm64-apple-darwin. If the project has Intel Mac versions, the volunteer can install Rosetta 2 and restart BOINC.");
        }
        if let Some(event) = no_rosetta {
            finding.seen(event.at, "Rosetta 2 is missing");
        }
    } else if let Some(event) = no_rosetta {
        out.add(Note, "This Mac has no Rosetta 2, so it can run only arm64 versions.")
            .seen(event.at, "Rosetta 2 is missing")
            .advice("Install it with softwareupdate --install-rosetta if the project has only Intel Mac versions.")
            .by(Actor::Volunteer);
    }
    if let Some(event) = host.event(&HostEvent::UnderRosetta) {
        out.add(Note, "The probe ran under Rosetta 2; a native client reports arm64-apple-darwin.")
            .seen(event.at, "translated process")
            .advice("Use the Apple Silicon build of schedlens.")
            .by(Actor::Volunteer);
    }
}

#[test]
fn cases() {
    RULE.fires(paste("apple-no-rosetta-platform"), "arm64-apple-darwin");
    let request = |name: &str| {
        text(&data(&format!("dispatch/requests/{name}.xml"))).app_versions(versions("gpu-x86"))
    };
    RULE.fires(request("m2-8.0-norosetta-gpu"), "no app version");
    RULE.spares(request("m2-8.0-gpu"));
}
