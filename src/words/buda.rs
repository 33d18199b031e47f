//! What stops the variants of Docker apps.

use super::steps::{ANOTHER_PROJECT, TRIES_AGAIN};
use super::versions::gate_clause;
use super::{Terms, Why, limits, sentences};
use crate::case::Case;
use crate::dispatch::{Gate, Row};
use crate::host::{CpuType, Host, HostEvent, Os};
use crate::plan::{Crash, Resource};

pub fn crash(crash: Crash) -> Why {
    let file = crash.file();
    let (cause, step) = match crash {
        Crash::OnClass(..) => (
            format!("Server 1.6 cannot read a BUDA variant with a plan class, such as {file}."),
            "Move every variant with a class out of buda_apps/, or build the scheduler with \
             BOINC's commit 90ad85c092. For such a build, choose the server master."
                .to_owned(),
        ),
        Crash::OnField(.., field) => (
            format!("In {file}, {field} has the wrong type."),
            "Write a text in quotes, and a number without. For no class, write \"\" and not null."
                .to_owned(),
        ),
    };
    let effect = "The scheduler crashes on every request of every host, and logs nothing.";
    Why::new("the scheduler crashes", sentences(&[effect, &cause]), step)
        .for_volunteer(format!("The fault is on the server. {TRIES_AGAIN}"))
}

/// `None` where a variant fares as any version would.
pub fn stopped(case: &Case, row: &Row, gate: Gate, terms: &Terms) -> Option<Why> {
    let wrapper = row.judged(&case.dispatch.as_ref()?.rows);
    let platform = case.host.machine.platform.text().unwrap_or(&row.version.platform);
    let as_cpu_task = row.carried.is_some() && wrapper.resource == Resource::Cpu;
    let counts_as_cpu = "The server judges its Docker app for this GPU as a CPU app.";
    let why = |cause: String, step: String| Why::new(gate_clause(case, row, gate), cause, step);
    let of_project = |cause, step| why(cause, step).for_volunteer(ANOTHER_PROJECT);
    Some(match gate {
        Gate::OnlyCarries => of_project(
            "It has no variant of a Docker app for this GPU.".to_owned(),
            "Add one whose plan class is for this GPU.".to_owned(),
        ),
        Gate::NotFirstPlatform => of_project(
            format!(
                "Docker apps go only to a host's first platform, and their wrapper has no version for {platform}."
            ),
            format!("Publish a version of the app buda for {platform}."),
        ),
        Gate::CpuType => match CpuType::of_platform(platform) {
            CpuType::Other => of_project(
                format!(
                    "The server takes {platform} for neither intel nor arm, so no variant of a Docker app suits it."
                ),
                "Publish an ordinary app version for this platform.".to_owned(),
            ),
            own => of_project(
                format!("Its Docker app has no variant for this GPU with the CPU type {own}."),
                "Add one.".to_owned(),
            ),
        },
        Gate::Preference(_) if as_cpu_task => why(
            format!("{counts_as_cpu} The project preferences switch the CPU off."),
            terms.in_preferences("Switch \"Use CPU\" on"),
        ),
        Gate::InProgress { .. } | Gate::Deadline if as_cpu_task => {
            let (cause, step) = limits::cause_and_step(case, wrapper, gate, terms)?;
            why(sentences(&[counts_as_cpu, &cause]), step)
        }
        _ => return None,
    })
}

pub fn install_docker(host: &Host, terms: &Terms) -> String {
    let step = if host.saw(&HostEvent::DockerTestFailed) {
        "It is installed, but BOINC's test container failed. Let the account that runs BOINC use \
         it: for Docker, run `sudo usermod -aG docker boinc`."
    } else if host.os() == Some(Os::Windows) {
        "Install WSL 2 and BOINC's own distro, boinc-buda-runner."
    } else {
        "Install Podman, and BOINC 8.2 or later."
    };
    terms.setup.then_restart(step)
}
