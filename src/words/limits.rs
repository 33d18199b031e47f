//! Why the project's configuration, an app's settings or a job's size stop the work.

use super::server_messages::server_message;
use super::steps::{
    FINISH_TASKS, INSTALL_BOINC, in_computing_preferences, in_database, mend_app_info,
};
use super::versions::gate_clause;
use super::{
    Redundancy, Terms, Why, app_version, buda, count, duration, figure, gates, megabytes,
    three_parts,
};
use crate::case::Case;
use crate::dispatch::{Gate, HostGate, Row, SharedLimit, disk_room, min_client, run_seconds};
use crate::host::ServerMessage;

pub fn turned_away(case: &Case, gate: HostGate, terms: &Terms) -> Why {
    let as_told = |message| server_message(&message, case.host, None, terms);
    let brief = gates::host_gate(gate);
    match gate {
        HostGate::BrokenConfig => Why::new(
            brief,
            "A configuration file of the server has no </config>, \
             so the scheduler stops on every request.",
            "Correct config.xml or config_aux.xml.",
        ),
        HostGate::Crashes => {
            case.server.crash(case.view.buda_apps()).map(buda::crash).unwrap_or_default()
        }
        HostGate::ClientTooOld => {
            let least = three_parts(min_client(&case.view.context.config).unwrap_or_default());
            Why::new(brief, format!("It needs BOINC {least} or later."), INSTALL_BOINC)
        }
        HostGate::OsBanned => as_told(ServerMessage::OsBanned),
        HostGate::CpuBanned => as_told(ServerMessage::CpuBanned),
        HostGate::SendsNoJobs => Why::new(
            brief,
            "It is set to send no tasks to anybody.",
            "Remove dont_send_jobs from config.xml.",
        ),
        HostGate::NoDiskRoom => {
            let free = megabytes(case.host.room.disk_free.value().unwrap_or_default());
            let cause = format!(
                "The server finds no disk space that BOINC may use. \
                 {} has {free} free, and a stock server leaves 1 GB untouched.",
                terms.computer.start
            );
            Why::new(brief, cause, in_computing_preferences("Free some space, or allow more"))
        }
    }
}

/// The cause and the step. `None` for the gates of the version itself.
pub fn cause_and_step(
    case: &Case,
    row: &Row,
    gate: Gate,
    terms: &Terms,
) -> Option<(String, String)> {
    let view = case.view;
    let app = &row.version.app;
    let computer = &terms.computer;
    let job = view.context.job;
    let amount = |bytes: Option<f64>| megabytes(bytes.unwrap_or(f64::NAN));
    let own_apps = mend_app_info("Correct app_info.xml");
    Some(match gate {
        Gate::UnknownApp => (
            format!("The app_info.xml file names the app {app}, which the project does not have."),
            own_apps,
        ),
        Gate::KeepsOneVersion => {
            (format!("It does not send {app} to computers with an app_info.xml."), own_apps)
        }
        Gate::BelowMinVersion => {
            let step = if case.host.is_anonymous() {
                own_apps
            } else {
                in_database("Publish a newer version for this GPU, or lower the app's min_version.")
            };
            (
                format!(
                    "The app {app} needs version {} or later, and this GPU's is {}.",
                    app_version(row.version.settings.min_version),
                    app_version(row.version.version_num)
                ),
                step,
            )
        }
        Gate::NoSpeed => (
            format!(
                "Plan class {} accepts the GPU but gives it no speed, \
                 and the server never picks such a version.",
                row.version.plan_class
            ),
            "Check the class's scale factors and ngpus, and the speed that the GPU reports."
                .to_owned(),
        ),
        Gate::Needs64Bit => (
            format!(
                "A task needs {} of memory, which a 32-bit version cannot use.",
                amount(job.memory)
            ),
            if case.host.is_anonymous() {
                mend_app_info("Give its version a 64-bit platform")
            } else {
                "Publish a 64-bit version.".to_owned()
            },
        ),
        Gate::RoomTaken { limit, .. } => (
            format!("It has a version for this GPU, but {}.", gate_clause(case, row, gate)),
            make_room(limit),
        ),
        Gate::BehindFaster(_) | Gate::WrapperNotRequested => (
            format!("It has a version for this GPU, but {}.", gate_clause(case, row, gate)),
            "Remove sched_old from config.xml.".to_owned(),
        ),
        Gate::InProgress { limit } => (
            format!(
                "{} has reached the limit of {} in progress.",
                computer.start,
                count(limit as usize, "task")
            ),
            FINISH_TASKS.to_owned(),
        ),
        Gate::BetaApp => {
            (format!("Its app for this GPU, {app}, is in beta test."), terms.allow_beta())
        }
        Gate::AppNotSelected => (
            format!("The project preferences do not select {app}, its app for this GPU."),
            terms.in_preferences("Select it"),
        ),
        Gate::Redundancy => (
            format!(
                "The app {app} uses homogeneous redundancy, which has no class for {computer}. \
                 It has none for any Apple Silicon Mac."
            ),
            Redundancy::of(&row.version, &view.context.config).step(),
        ),
        Gate::Memory => (
            format!(
                "A task needs {} of memory, and BOINC may use {}.",
                amount(job.memory),
                amount(view.usable_ram().value().map(|usable| usable.high))
            ),
            in_computing_preferences("Allow more memory"),
        ),
        Gate::Disk => (
            format!(
                "A task needs {} of disk space, and BOINC may use {}.",
                amount(job.disk),
                amount(disk_room(view))
            ),
            in_computing_preferences("Free some space, or allow more"),
        ),
        Gate::Bandwidth => {
            let kilobytes = |speed: Option<f64>| figure(speed.unwrap_or(f64::NAN) / 1024.0, 0);
            let measured = case.host.room.download_speed.value();
            (
                format!(
                    "A task needs a download speed of {} KB/s, and BOINC measured {} KB/s.",
                    kilobytes(job.bandwidth),
                    kilobytes(measured)
                ),
                in_computing_preferences("Remove any download limit"),
            )
        }
        Gate::Deadline => {
            let time = |seconds: Option<f64>| duration(seconds.unwrap_or_default() as i64);
            (
                format!(
                    "Until it has run times for this version, \
                     the server expects a task to be done in {}, and the deadline is {}.",
                    time(run_seconds(row, view)),
                    time(job.seconds)
                ),
                in_computing_preferences("Store fewer days of work"),
            )
        }
        _ => return None,
    })
}

pub fn make_room(limit: SharedLimit) -> String {
    match limit {
        SharedLimit::Total => {
            "In config_aux.xml, use gpu_limit and cpu_limit in place of total_limit. \
             Each kind of GPU then has its own."
                .to_owned()
        }
        SharedLimit::Preference => {
            "In the project preferences, raise \"Max # jobs\", or switch the slower GPU off."
                .to_owned()
        }
        SharedLimit::Disk => in_computing_preferences("Free some space, or allow more"),
        SharedLimit::Reply => {
            "A later request may bring tasks. If none does, raise max_wus_to_send in config.xml."
                .to_owned()
        }
    }
}
