//! The other XML files in a client's data directory.

use super::xml::Element;
use super::{Document, Kind, project_state, request};
use crate::error::Result;
use crate::host::{
    Activity, Attachment, ConfigFault, Exclusion, Fact, Group, Host, HostEvent, Pause, PauseReason,
    Seen, Task, site,
};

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
    record_activity_menu(state, host);
    document.attachments = project_state::projects(state, host)?;
    Ok(document)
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

pub fn reply(reply: Element) -> Result<Document> {
    let mut document = document(Kind::Reply, reply);
    record_needed_types(reply, &mut document.host);
    document.attachments.push(project_state::reply(reply));
    Ok(document)
}

pub fn app_info(info: Element) -> Result<Document> {
    let mut document = document(Kind::AppInfo, info);
    let host = &mut document.host;
    record_needed_types(info, host);
    host.machine.platform = Fact::seen("anonymous".to_owned(), info.opening());
    host.work.own_versions = info.absent(request::own_versions(info));
    Ok(document)
}

pub fn app_config(config: Element) -> Result<Document> {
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
    Ok(document)
}

/// The options of `cc_config.xml` that bear on GPUs.
const GPU_OPTIONS: [&str; 9] = [
    "use_all_gpus",
    "no_gpus",
    "no_opencl",
    "ignore_nvidia_dev",
    "ignore_cuda_dev",
    "ignore_ati_dev",
    "ignore_intel_dev",
    "ignore_apple_dev",
    "exclude_gpu",
];

pub fn client_config(config: Element) -> Result<Document> {
    let mut document = document(Kind::ClientConfig, config);
    for stray in config.children().filter(|child| GPU_OPTIONS.contains(&child.name())) {
        let fault = ConfigFault::Misplaced { tag: stray.name().to_owned() };
        document.host.record(HostEvent::ConfigFault(fault), Some(stray.opening()));
    }
    let Some(options) = config.child("options") else { return Ok(document) };
    // Of a switch that is given twice, the client keeps the later value.
    let is_on = |switch| options.all(switch).last().is_some_and(Element::is_set);
    let uses_all_gpus = is_on("use_all_gpus");
    let has_no_gpus = is_on("no_gpus");
    let has_no_opencl = is_on("no_opencl");
    for option in options.children() {
        let ignored =
            |group| Some(HostEvent::Ignored { group, number: option.value()?.parse().ok()? });
        let event = match option.name() {
            "use_all_gpus" if uses_all_gpus => Some(HostEvent::UseAllGpus),
            "no_gpus" if has_no_gpus => Some(HostEvent::GpusSwitchedOff),
            "no_opencl" if has_no_opencl => Some(HostEvent::OpenClSwitchedOff),
            "ignore_nvidia_dev" | "ignore_cuda_dev" => ignored(Group::Nvidia),
            "ignore_ati_dev" => ignored(Group::Amd),
            "ignore_intel_dev" => ignored(Group::IntelGpu),
            "ignore_apple_dev" => ignored(Group::AppleGpu),
            "exclusive_gpu_app" => Some(HostEvent::PausesGpu(PauseReason::ExclusiveApp)),
            "exclude_gpu" if option.is_whole() => match excluded_project(option) {
                Some(attachment) => {
                    document.attachments.push(attachment);
                    None
                }
                None => Some(HostEvent::ConfigFault(ConfigFault::ExclusionUnreadable)),
            },
            _ => None,
        };
        if let Some(event) = event {
            document.host.record(event, Some(option.span()));
        }
    }
    Ok(document)
}

/// The client drops an exclusion that has no URL.
fn excluded_project(element: Element) -> Option<Attachment> {
    let exclusion = Exclusion {
        gpu_type: element.string("type").filter(|name| !name.is_empty()),
        device: stated(element.integer("device_num")).value(),
        is_for_all_apps: element.child("app").is_none(),
    };
    let at = Some(element.child("type").unwrap_or(element).span());
    Some(Attachment {
        url: Some(site(&element.string("url")?)?),
        is_hearsay: true,
        exclusions: vec![Seen { what: exclusion, at }],
        ..Attachment::default()
    })
}

#[test]
fn the_later_of_two_switches_counts() {
    let is_off = |first, second| {
        let switches = format!("<no_gpus>{first}</no_gpus><no_gpus>{second}</no_gpus>");
        let text = format!("<cc_config><options>{switches}</options></cc_config>");
        super::testing::document(&text).host.saw(&HostEvent::GpusSwitchedOff)
    };
    assert!(is_off(0, 1));
    assert!(!is_off(1, 0));
}
