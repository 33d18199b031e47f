//! The other XML files in a client's data directory.

use super::xml::Element;
use super::{Document, Kind, event_log, request};
use crate::error::Result;
use crate::host::{Fact, Group, Host, HostEvent, Task};

fn document(kind: Kind, root: Element) -> Document {
    Document { cut_at: root.cut_at(), ..Document::new(kind, root.span()) }
}

fn record_needed_types(parent: Element, host: &mut Host) {
    let needs = parent.all("app_version").filter_map(|version| version.child("coproc"));
    for name in needs.map(|need| need.text("type")) {
        if let Some(text) = name.text() {
            host.record(HostEvent::NeedsType(text.to_owned()), name.span());
        }
    }
}

/// Unlike a request, these files do not settle what they leave out.
fn stated<T>(fact: Fact<T>) -> Fact<T> {
    if matches!(fact.origin, crate::host::Origin::Seen(_)) { fact } else { Fact::default() }
}

pub fn client_state(state: Element) -> Result<Document> {
    let mut document = document(Kind::ClientState, state);
    let host = &mut document.host;
    if state.child("host_info").is_some() {
        request::host_info(state, host)?;
    }
    for coproc in &mut host.coprocs {
        (coproc.wants_seconds, coproc.wants_instances) = Default::default();
    }
    if state.child("core_client_major_version").is_some() {
        let tags =
            ["core_client_major_version", "core_client_minor_version", "core_client_release"];
        host.machine.client = request::version(state, tags);
    }
    host.machine.platform = stated(state.text("platform_name"));
    if state.is_whole() {
        host.machine.alt_platforms = request::alt_platforms(state);
    }
    record_needed_types(state, host);
    Ok(document)
}

pub fn init_data(data: Element) -> Result<Document> {
    let mut document = document(Kind::InitData, data);
    let host = &mut document.host;
    if data.child("host_info").is_some() {
        request::host_info(data, host)?;
    }
    for coproc in &mut host.coprocs {
        (coproc.wants_seconds, coproc.wants_instances) = Default::default();
    }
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

pub fn reply(reply: Element) -> Document {
    let mut document = document(Kind::Reply, reply);
    let host = &mut document.host;
    record_needed_types(reply, host);
    if let Some(task) = reply.child("result") {
        host.record(HostEvent::TasksSent, Some(task.opening()));
    } else if reply.is_whole() {
        host.record(HostEvent::NothingSent(false), Some(reply.opening()));
        for message in reply.all("message") {
            if let Some(what) = event_log::server_message(message.value().unwrap_or_default()) {
                host.record(what, Some(message.span()));
            }
        }
    }
    for flag in reply.all("no_rsc_apps") {
        if let Some(name) = flag.value().filter(|&name| name != "CPU") {
            host.record(HostEvent::ProjectLacksApps(log_name(name)), Some(flag.span()));
        }
    }
    document
}

fn log_name(type_name: &str) -> String {
    match Group::of_type(type_name) {
        Group::Other => type_name.to_owned(),
        group => group.log_name().to_owned(),
    }
}

pub fn app_info(info: Element) -> Document {
    let mut document = document(Kind::AppInfo, info);
    let host = &mut document.host;
    record_needed_types(info, host);
    host.machine.platform = Fact::seen("anonymous".to_owned(), info.opening());
    host.work.own_versions = info.absent(request::own_versions(info));
    document
}

pub fn app_config(config: Element) -> Document {
    let mut document = document(Kind::AppConfig, config);
    for class in config.all("app_version").map(|version| version.text("plan_class")) {
        if let Some(name) = class.text().filter(|name| !name.is_empty()) {
            document.host.record(HostEvent::AppConfigClass(name.to_owned()), class.span());
        }
    }
    for versions in config.all("app").filter_map(|app| app.child("gpu_versions")) {
        let usage = stated(versions.real("gpu_usage"));
        if usage.value() == Some(0.0) {
            document.host.record(HostEvent::AppConfigZeroGpus, usage.span());
        }
    }
    document
}

pub fn client_config(config: Element) -> Document {
    let mut document = document(Kind::ClientConfig, config);
    let Some(options) = config.child("options") else { return document };
    let switches = [
        ("use_all_gpus", HostEvent::UseAllGpus),
        ("no_gpus", HostEvent::GpusSwitchedOff),
        ("no_opencl", HostEvent::OpenClSwitchedOff),
    ];
    for (flag, what) in switches.map(|(tag, what)| (options.flag(tag), what)) {
        if flag.is_true() {
            document.host.record(what, flag.span());
        }
    }
    for option in options.children() {
        let ignored = |group| Some(HostEvent::Ignored(group, option.value()?.parse().ok()?));
        let what = match option.name() {
            "ignore_nvidia_dev" | "ignore_cuda_dev" => ignored(Group::Nvidia),
            "ignore_ati_dev" => ignored(Group::Amd),
            "ignore_intel_dev" => ignored(Group::IntelGpu),
            "ignore_apple_dev" => ignored(Group::AppleGpu),
            "exclude_gpu" if option.is_whole() => Some(HostEvent::Excluded(
                option.string("type").filter(|name| !name.is_empty()),
                stated(option.integer("device_num")).value(),
                option.child("app").is_none(),
            )),
            _ => None,
        };
        if let Some(what) = what {
            document.host.record(what, Some(option.child("type").unwrap_or(option).span()));
        }
    }
    document
}
