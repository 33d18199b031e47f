use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "not-requesting",
    actor: Actor::Volunteer,
    title: "The client does not ask for GPU tasks",
    explanation: "\
        The server sends tasks only for the processors that the client asks for, so no plan \
        class is at fault. The client does not ask when it has enough tasks, when the project or \
        one of its tasks is suspended, when a preference or an exclusion forbids it, when \
        transfers are stuck, or while it backs off. Each of these holds for one project only.\n\n\
        The log flag work_fetch_debug shows the reason for each project and processor.",
    example: Example {
        wrong: "Not requesting tasks: \"no new tasks\" requested via Manager",
        right: "\
            work fetch resumed by user\n\
            Requesting new tasks for NVIDIA GPU\n\
            Scheduler request completed: got 2 new tasks",
    },
    source: "compute_project_reason and RSC_PROJECT_WORK_FETCH::compute_rsc_project_reason in client/work_fetch.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    asks_no_project(case, out);
    if attachments(case).all(|(_, attachment)| attachment.holds.is_empty()) {
        for gpu in &case.host.coprocs {
            not_in_request(gpu, out);
        }
    }
}

fn asks_no_project(case: &Case, out: &mut Findings) {
    // Whoever gives a project's files asks what would happen there.
    let is_unattached = attachments(case).next().is_none() && !case.project.names_classes();
    if let Some(event) = case.host.event(&HostEvent::NoProjects).filter(|_| is_unattached) {
        out.raise(Warning, Subject::Host, "BOINC has no project to ask for tasks.")
            .seen(event.at, "not attached to any projects")
            .advice("Add a project that has apps for this GPU: in BOINC Manager, choose Tools, Add project.");
    }
    if let Some(event) = case.host.event(&HostEvent::FetchesMinimalWork) {
        let message = "BOINC takes one task for each device, and then asks for no more.";
        out.raise(Warning, Subject::setting("fetch_minimal_work", 1), message)
            .seen(event.at, "<fetch_minimal_work>")
            .advice("If that is not intended, remove <fetch_minimal_work> from cc_config.xml, then restart BOINC.");
    }
}

fn not_in_request(gpu: &Coproc, out: &mut Findings) {
    if gpu.wants_seconds.is_false() && gpu.wants_instances.is_false() {
        let name = gpu.name();
        let message = format!(
            "The request asks for no tasks for {name}, so no plan class is at fault if none come."
        );
        out.raise(Note, Subject::Gpu(name.to_owned()), message)
            .seen(gpu.wants_seconds.span(), "no seconds and no instances requested")
            .advice(words::look_for_reason_not_to_ask());
    }
}

#[test]
fn a_switch_of_the_volunteers_is_a_warning() {
    let log = text("Not requesting tasks: \"no new tasks\" requested via Manager");
    assert_eq!(RULE.fires(log, "No new tasks").severity, Warning);
}

#[test]
fn a_full_buffer_is_a_note() {
    let log = text("Not requesting tasks: don't need (CPU: ; Apple M2: job cache full)");
    assert_eq!(RULE.fires(log, "is full").severity, Note);
}

#[test]
fn a_request_shows_what_it_does_not_ask_for() {
    RULE.fires(text(&data("dispatch/requests/m2-8.0-cpu.xml")), "asks for no tasks");
    RULE.spares(text(&data("dispatch/requests/m2-8.0-gpu.xml")));
}
