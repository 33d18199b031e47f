use crate::case::Prospect;
use crate::dispatch::Gate;
use crate::findings::prelude::*;
use crate::host::Notice;

pub static RULE: Rule = Rule {
    code: "no-work-sent",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "The server sent nothing",
    explanation: "\
        The client asked and got no task, or the app versions show that it would get none. The \
        server seldom says why: it explains a refusal only when CPU work was requested too. The \
        job cache may also simply be empty.\n\n\
        With the host's request, the spec and the app versions, schedlens names the first gate \
        that stops the work.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    logged(case, out);
    let Some(dispatch) = &case.dispatch else { return };
    for route in case.routes().into_iter().filter(|route| route.prospect == Prospect::Nothing) {
        // Earlier gates, and a request for nothing, have findings of their own.
        let Some((row, gate)) = route.row.and_then(|row| Some((row, row.stopped?))) else {
            continue;
        };
        let is_covered = matches!(gate, Gate::PlanClass | Gate::NotRequested)
            && row.resource.group().is_some()
            || gate == Gate::PlanClass;
        if is_covered
            || gate == Gate::Platform
                && route.row.is_some_and(|row| {
                    crate::host::Os::named_in(&row.version.platform) != case.host.os()
                })
        {
            continue;
        }
        let is_volunteers = matches!(gate, Gate::Preference(_) | Gate::ClientTooOld);
        let finding = out.add(
            Warning,
            format!(
                "No job would be sent for {}: {}.",
                route.gpu.name(),
                words::gate(gate, row, dispatch).1
            ),
        );
        finding.advice(
            "See the row for each app version, and the changes that would make the host eligible.",
        );
        finding.by(if is_volunteers { Actor::Volunteer } else { Actor::Admin });
        finding.at(row.version.at);
    }
}

fn logged(case: &Case, out: &mut Findings) {
    let got_work = case.host.saw(&HostEvent::TasksSent);
    let for_gpu = case.host.event(&HostEvent::NothingSent(true));
    let Some(event) = for_gpu.or(case.host.event(&HostEvent::NothingSent(false))) else { return };
    let notices = events(case).filter_map(|(what, at)| {
        if let HostEvent::ServerSaid(notice) = what { Some((*notice, at)) } else { None }
    });
    let notice = notices.min_by_key(|&(notice, _)| notice == Notice::Unrecognised);
    let (why, actor, advice) = match notice.map(|(notice, _)| notice) {
        Some(Notice::UpgradeDriver) => {
            ("asked for a newer GPU driver", Actor::Volunteer, "Update the GPU driver.")
        }
        Some(Notice::UpgradeClient) => {
            ("asked for a newer client", Actor::Volunteer, "Upgrade the BOINC client.")
        }
        Some(Notice::Preferences) => (
            "pointed to the volunteer's preferences",
            Actor::Volunteer,
            "Allow the GPU and its apps in the project preferences.",
        ),
        Some(Notice::Limit) => (
            "pointed to a limit or quota",
            Actor::Nobody,
            "Wait; the limit lifts as tasks are returned.",
        ),
        Some(Notice::NoTasksAvailable) => {
            ("said that it has none", Actor::Admin, "Check that the project has unsent jobs.")
        }
        Some(Notice::GpuRequired) => (
            "said that another GPU is needed",
            Actor::Admin,
            "The server guesses that from class names; lint the spec with the app versions.",
        ),
        Some(Notice::Unrecognised) => (
            "added a message of its own",
            Actor::Admin,
            "Read that message in the log; add the spec and app versions to find the gate.",
        ),
        None => (
            "gave no reason",
            Actor::Admin,
            "With the request, the spec and the app versions, the report names the gate; if none stops the work, check that jobs are queued.",
        ),
    };
    let is_minor = got_work && for_gpu.is_none();
    let finding = out
        .add(if is_minor { Note } else { Warning }, format!("The server sent no task and {why}."));
    finding.seen(event.at, "0 new tasks").advice(advice).by(actor);
    if let Some((_, at)) = notice {
        finding.seen(at, "the server's message");
    }
}

#[test]
fn cases() {
    RULE.fires(paste("german-driver-too-old"), "newer GPU driver");
    RULE.fires(paste("apple-m2-7x-no-work"), "gave no reason");
    let request = || text(&data("dispatch/requests/m2-8.0-gpu.xml"));
    RULE.fires(request().app_versions(versions("newer-beta")), "is beta");
    RULE.spares(request().app_versions(versions("gpu")));
    RULE.spares(paste("quoted-amd-healthy"));
}
