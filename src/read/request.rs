//! Scheduler requests, whole or in part.

use super::paste::{Found, Paste};
use super::project_parts::{Task, last_failures};
use super::xml::Element;
use super::{Document, Kind, coproc_info, coproc_xml, room};
use crate::error::Result;
use crate::host::{
    Distro, Fact, Group, Host, Machine, OpenClCpu, OwnVersion, Version, Work, WslGpu, dotted,
};

pub const CLIENT_VERSION_TAGS: [&str; 3] =
    ["core_client_major_version", "core_client_minor_version", "core_client_release"];

const MOST_OPENCL_CPUS: usize = 64;
const MOST_ALT_PLATFORMS: usize = 64;
const MOST_OWN_VERSIONS: usize = 1000;

pub fn whole(request: Element) -> Result<Document> {
    let mut document = read(request, Kind::Request)?;
    document.host.room = room::read(request);
    let reported: Vec<_> = request.all("result").map(Task::read).collect();
    let for_gpus: Vec<_> =
        reported.iter().filter_map(|task| Some((task, task.processor_by_class()?))).collect();
    document.failures = last_failures(&for_gpus);
    Ok(document)
}

/// All but the host's room for tasks.
pub fn read(request: Element, kind: Kind) -> Result<Document> {
    let mut document = Document::of_element(kind, request);
    let host = &mut document.host;
    host_info(request, host)?;
    let machine = &mut host.machine;
    machine.client = version(request, CLIENT_VERSION_TAGS);
    machine.brand = request.text("client_brand");
    machine.platform = request.text("platform_name");
    machine.alt_platforms = alt_platforms(request);
    machine.docker_switched_off = request.flag("dont_use_docker");
    machine.wsl_switched_off = request.flag("dont_use_wsl");
    preferences(request, machine);
    host.work = Work {
        declines_all: request.flag("dont_send_work"),
        wants_any_seconds: request.is_positive("work_req_seconds"),
        wants_cpu_seconds: request.is_positive("cpu_req_secs"),
        wants_cpu_instances: request.is_positive("cpu_req_instances"),
        own_versions: match request.child("app_versions") {
            Some(list) => Fact::seen(list.is_whole().then(|| own_versions(list)), list.opening()),
            None => request.absent(Vec::new()),
        },
    };
    Ok(document)
}

/// Elements that stand in the paste without a document around them.
pub fn fragment(paste: &Paste) -> Result<Found> {
    let Some(top) = paste.top else { return Ok(Found::default()) };
    let is_known = |child: &Element| match child.name() {
        "coprocs" => !coproc_info::is_detection_result(*child),
        "host_info"
        | "coproc_opencl"
        | "core_client_major_version"
        | "platform_name"
        | "p_model"
        | "os_name" => true,
        _ => coproc_xml::is_device(*child),
    };
    let parts: Vec<_> = top.children().filter(is_known).collect();
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        return Ok(Found::default());
    };
    let mut document = read(top, Kind::RequestFragment)?;
    document.at = first.span().to(last.span());
    document.cut_at = parts.iter().find_map(|part| part.cut_at());
    // Behind a stray end tag, such a block is the remains of a request, not a bare device.
    if document.host.coprocs.is_empty() && !top.has_gap() {
        document.host.inventory = coproc_xml::bare_devices(top);
    }
    Ok(vec![document].into())
}

/// The machine and its coprocessors, from a document that holds a `<host_info>`.
pub fn host_info(parent: Element, host: &mut Host) -> Result<()> {
    let info = parent.child("host_info");
    machine(info.unwrap_or(parent), &mut host.machine);
    let mut lists =
        [Some(parent), info].into_iter().flatten().flat_map(|holder| holder.all("coprocs"));
    let list = lists.find(|list| !coproc_info::is_detection_result(*list));
    host.coprocs = coproc_xml::coprocs(list.unwrap_or(parent))?;
    let is_whole = match list {
        Some(list) => list.is_whole() && list.children().all(|child| child.value().is_some()),
        None => parent.is_whole() && info.is_some_and(Element::is_whole),
    };
    if is_whole {
        host.listed = Group::ALL.to_vec();
    }
    Ok(())
}

fn machine(info: Element, machine: &mut Machine) {
    machine.os_name = info.text("os_name");
    machine.os_version = info.text("os_version");
    machine.cpu_vendor = info.text("p_vendor");
    machine.cpu_model = info.text("p_model");
    machine.cpu_features = info.text("p_features");
    machine.cpus = info.integer("p_ncpus");
    machine.cpu_flops = info.real("p_fpops");
    machine.memory = info.amount("m_nbytes");
    machine.virtualbox = info.text("virtualbox_version");
    machine.vm_extensions_disabled = info.flag("p_vm_extensions_disabled");
    machine.docker = info.text("docker_version");
    machine.wsl = match info.child("wsl") {
        Some(wsl) => Fact::seen(
            wsl.cut_at().is_none().then(|| wsl.all("distro").map(distro).collect()),
            wsl.opening(),
        ),
        None => info.absent(Vec::new()),
    };
    let cpu = |prop: Element| OpenClCpu {
        platform_vendor: prop.text("platform_vendor"),
        opencl: prop.child("opencl_cpu_info").map(coproc_xml::opencl).unwrap_or_default(),
    };
    machine.opencl_cpus =
        info.absent(info.all("opencl_cpu_prop").take(MOST_OPENCL_CPUS).map(cpu).collect());
}

fn distro(distro: Element) -> Distro {
    let gpu = |gpu: Element| WslGpu {
        name: gpu.string("name").unwrap_or_default(),
        has_cuda: gpu.flag("has_cuda").is_true(),
        has_opencl: gpu.flag("has_opencl").is_true(),
    };
    let libc = distro.string("libc_version").as_deref().and_then(dotted);
    Distro {
        is_boincs: distro.text("distro_name").text() == Some("boinc-buda-runner"),
        version: distro.real("distro_version").value().unwrap_or_default(),
        is_disallowed: distro.flag("disallowed").is_true(),
        libc: libc.map_or(0.0, |[major, minor]| 100.0 * major + minor),
        has_docker: distro.string("docker_version").is_some_and(|version| !version.is_empty()),
        gpus: distro.all("wsl_gpu").map(gpu).collect(),
    }
}

pub fn version(parent: Element, tags: [&str; 3]) -> Fact<Version> {
    let [major, minor, release] = tags.map(|tag| parent.integer(tag));
    let part = |fact: &Fact<i64>| u32::try_from(fact.value()?).ok();
    let version = || Some(Version(part(&major)?, part(&minor)?, part(&release)?));
    match major.span().zip(release.span()) {
        Some((first, last)) => Fact::seen(version(), first.to(last)),
        None => Fact::default(),
    }
}

/// A request wraps each name in an element; the state file does not.
pub fn alt_platforms(parent: Element) -> Fact<Vec<String>> {
    let name = |alt: Element| match alt.child("name") {
        Some(name) => name.value().map(str::to_owned),
        None => alt.value().map(str::to_owned),
    };
    let names: Option<Vec<_>> =
        parent.all("alt_platform").take(MOST_ALT_PLATFORMS).map(name).collect();
    // The list is over once a later part of the request has begun.
    let is_over = parent.is_whole()
        || parent.child("platform_name").is_some() && parent.child("host_info").is_some();
    Fact::seen(names.filter(|_| is_over), parent.opening())
}

fn preferences(request: Element, machine: &mut Machine) {
    let holder = match request.child("working_global_preferences") {
        Some(working) => working,
        None if request.is_whole() => request,
        None => return,
    };
    let percent = |tag: &str| match holder.child("global_preferences") {
        Some(preferences) => preferences.real(tag),
        None => holder.absent(0.0),
    };
    machine.max_cpus_percent = percent("max_ncpus_pct");
    machine.ram_busy_percent = percent("ram_max_used_busy_pct");
    machine.ram_idle_percent = percent("ram_max_used_idle_pct");
}

pub fn own_versions(list: Element) -> Vec<OwnVersion> {
    let version = |version: Element| OwnVersion {
        app: version.string("app_name").unwrap_or_default(),
        platform: version.string("platform").unwrap_or_default(),
        version_num: version.integer("version_num").value().unwrap_or_default(),
        plan_class: version.string("plan_class").unwrap_or_default(),
        gpu_type: version.child("coproc").and_then(|need| need.string("type")),
        flops: version.real("flops").value().unwrap_or_default(),
    };
    list.all("app_version").take(MOST_OWN_VERSIONS).map(version).collect()
}
