use crate::apps::Release;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "app-refuses-gpu",
    actor: Actor::Admin,
    title: "The application refuses this GPU",
    explanation: "\
        Applications have checks of their own. MilkyWay@home's N-body takes only NVIDIA and AMD \
        GPUs with double precision. GROMACS 5.1 takes only NVIDIA and AMD; current GROMACS takes \
        Apple but not NVIDIA from Volta on. This is raised when a task's output shows a refusal, \
        or when the app versions name one of these apps.\n\n\
        Tighten the class so that such hosts get no tasks.",
    example: Example {
        wrong: "<stderr_txt>Only Nvidia and AMD GPUs are supported</stderr_txt>",
        right: "\
            <plan_class><name>opencl_nvidia</name> <gpu_type>nvidia</gpu_type> <opencl/>\n\
            <double_precision_fp/></plan_class>",
    },
    source: "none, as these checks are the application's own",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    out.own_task_faults(case);
    for route in case.routes() {
        let Some(row) = route.row.filter(|row| row.is_front_runner()) else { continue };
        let app = &row.version.app;
        let name = route.gpu.name();
        let Some(refusal) = refusal(case, &app.to_ascii_lowercase(), name) else { continue };
        let message = format!("App {app} would probably refuse {name}: {refusal}.");
        out.raise(Warning, Subject::Gpu(name.to_owned()), message)
            .seen(route.gpu.at, name)
            .advice("Tighten the plan class so that this GPU gets no such tasks.");
    }
}

/// What an app that is known by its name would say of the device.
fn refusal<'a>(case: &'a Case, app: &str, device: &str) -> Option<&'a str> {
    if let Some(release) = milkyway_release(case, app) {
        let mut rows = case.apps().milkyway.iter().chain(&case.apps().milkyway_older);
        rows.find(|row| row.release == release.name() && row.device == device)?.refusal.as_deref()
    } else if app.contains("gromacs") {
        let mut current = case.apps().gromacs.iter().filter(|row| row.release == "current");
        let refused = current
            .find(|row| row.compatible == Some(false) && row.device.as_deref() == Some(device))?;
        refused.status.as_deref()
    } else {
        None
    }
}

/// Anybody may write an N-body code, so the app or its project must carry MilkyWay's name.
fn milkyway_release(case: &Case, app: &str) -> Option<Release> {
    let attachments = &case.scenario.attachments;
    let project = attachments.bound().and_then(|index| attachments.all[index].label());
    let is_milkyway = app.contains("milkyway")
        || project.is_some_and(|name| name.to_ascii_lowercase().contains("milkyway"));
    if !is_milkyway {
        None
    } else if app.contains("nbody") {
        Some(Release::Nbody193)
    } else if app == "milkyway" || app.contains("separation") {
        Some(Release::Separation102)
    } else {
        None
    }
}

#[test]
fn a_tasks_output_shows_the_refusal() {
    RULE.fires(text("Only Nvidia and AMD GPUs are supported"), "refused the GPU");
}

#[test]
fn an_app_known_by_its_name_is_predicted() {
    let request = || text(&data("dispatch/requests/m2-8.0-gpu.xml"));
    RULE.fires(
        request().app_versions(versions("gpu").replace("sieve", "milkyway_nbody")),
        "Only Nvidia and AMD",
    );
    RULE.fires(
        request().app_versions(versions("gpu").replace("sieve", "milkyway")),
        "double precision",
    );
    RULE.spares(request().app_versions(versions("gpu").replace("sieve", "nbody")));
    RULE.spares(request().app_versions(versions("gpu")));
}
