//! The other XML files in a client's data directory.

use super::xml::{Element, stated};
use super::{Document, Kind, project_state, request};
use crate::error::Result;
use crate::host::{Activity, Fact, Host, HostEvent, Machine, Pause, PauseReason, Task};

/// The GPU types that the app versions ask for.
pub fn record_needed_types(parent: Element, host: &mut Host) {
    let needs = parent.all("app_version").filter_map(|version| version.child("coproc"));
    for name in needs.map(|need| need.text("type")) {
        if let Some(text) = name.text() {
            host.record(HostEvent::NeedsType(text.to_owned()), name.span());
        }
    }
}

/// These files describe the host as a request does, but ask for no work.
fn read_host_info(root: Element, host: &mut Host) -> Result<()> {
    if root.child("host_info").is_some() {
        request::host_info(root, host)?;
    }
    for coproc in &mut host.coprocs {
        coproc.wants_seconds = Fact::default();
        coproc.wants_instances = Fact::default();
    }
    Ok(())
}

pub fn client_state(state: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::ClientState, state);
    let host = &mut document.host;
    read_host_info(state, host)?;
    if state.child("core_client_major_version").is_some() {
        host.machine.client = request::version(state, request::CLIENT_VERSION_TAGS);
    }
    host.machine.platform = stated(state.text("platform_name"));
    if state.is_whole() {
        host.machine.alt_platforms = request::alt_platforms(state);
    }
    record_needed_types(state, host);
    record_activity_menu(state, host);
    // Only the running client gives its preferences with its state.
    if let Some(preferences) = state.child("global_preferences") {
        read_limits(preferences, &mut host.machine);
    }
    project_state::add_projects(state, &mut document)?;
    Ok(document)
}

/// `global_prefs.xml` or its override. Which venue of the former applies is not known.
pub fn computing_preferences(preferences: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::ComputingPreferences, preferences);
    if preferences.child("venue").is_none() {
        read_limits(preferences, &mut document.host.machine);
    }
    Ok(document)
}

fn read_limits(preferences: Element, machine: &mut Machine) {
    machine.max_cpus_percent = stated(preferences.real("max_ncpus_pct"));
    machine.ram_busy_percent = stated(preferences.real("ram_max_used_busy_pct"));
    machine.ram_idle_percent = stated(preferences.real("ram_max_used_idle_pct"));
}

fn record_activity_menu(state: Element, host: &mut Host) {
    const NEVER: i64 = 3;
    let switches = [
        ("user_run_request", Activity::Computing),
        ("user_gpu_request", Activity::Gpu),
        ("user_network_request", Activity::Network),
    ];
    for (tag, activity) in switches {
        let mode = state.integer(tag);
        if mode.value() == Some(NEVER) {
            host.record(
                HostEvent::Paused(Pause { activity, reason: PauseReason::UserRequest }),
                mode.span(),
            );
        }
    }
}

pub fn init_data(data: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::InitData, data);
    let host = &mut document.host;
    read_host_info(data, host)?;
    if data.child("major_version").is_some() {
        host.machine.client = request::version(data, ["major_version", "minor_version", "release"]);
    }
    let number = |tag| if data.child(tag).is_some() { data.integer(tag) } else { data.absent(-1) };
    host.task = Some(Task {
        gpu_type: data.text("gpu_type"),
        opencl_index: number("gpu_opencl_dev_index"),
        device_number: number("gpu_device_num"),
    });
    Ok(document)
}

pub fn app_info(info: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::AppInfo, info);
    let host = &mut document.host;
    record_needed_types(info, host);
    host.machine.platform = Fact::seen("anonymous".to_owned(), info.opening());
    host.work.own_versions = info.absent(request::own_versions(info));
    Ok(document)
}
