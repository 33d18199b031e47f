use crate::findings::prelude::*;
use crate::host::{DeviceKind, Inventory, Version};

pub static RULE: Rule = Rule {
    code: "no-gpu",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The client found no GPU",
    explanation: "\
        The client reports no GPU, so no GPU class can accept the host. The usual causes are a \
        driver without compute support, a snap, container or SELinux policy that hides the \
        device, and a client that starts before the driver. The client also drops a device \
        without a word if one query fails or an answer is too long.\n\n\
        Compare with clinfo, run as the user that BOINC runs as, then fix the driver or the \
        access and restart BOINC.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    let client = host.machine.client.value().unwrap_or(Version::NEWEST_CLIENT);
    let is_empty = host.lists_all() && host.coprocs.is_empty() && host.gpus.is_empty();
    let listed = host
        .inventory
        .iter()
        .flat_map(Inventory::devices)
        .filter(|(_, device)| device.kind != DeviceKind::Cpu);
    for (_, device) in listed {
        if let Some(query) = crate::client::reason_dropped(device, client) {
            let name = device.opencl.name.text().unwrap_or("a device");
            out.add(Warning, format!("Client {client} drops {name}, because the answer to {query} fails or is too long."))
                .seen(device.at, name)
                .advice("Update the driver and the client.")
                .stops_work(is_empty);
        }
    }
    if !is_empty {
        return;
    }
    let has_other_cause = [
        HostEvent::DetectionFailed,
        HostEvent::ServiceInstall,
        HostEvent::GpusSwitchedOff,
        HostEvent::OpenClSwitchedOff,
    ]
    .iter()
    .any(|what| host.saw(what));
    let inventory = host.inventory.as_ref().filter(|_| case.resolved.is_predicted);
    let (message, advice) = if inventory.is_some_and(|inventory| inventory.has_no_library) {
        (
            "No OpenCL library is installed, so a client finds no OpenCL GPU.",
            "Install the GPU's driver with its OpenCL support, and an OpenCL loader such as ocl-icd.",
        )
    } else if host.saw(&HostEvent::NoOpenClDriver)
        || inventory
            .is_some_and(|inventory| inventory.platforms.as_ref().is_some_and(Vec::is_empty))
    {
        (
            "No GPU is found, because no OpenCL driver is registered.",
            "Install the vendor's OpenCL driver; on Linux it adds a file to /etc/OpenCL/vendors.",
        )
    } else if host.saw(&HostEvent::InSnap) {
        (
            "The client found no GPU, and it runs in a snap, which can hide one.",
            "Install BOINC from the distribution's or BOINC's own package.",
        )
    } else if host.saw(&HostEvent::NoOpenClDevices) || inventory.is_some() {
        (
            "OpenCL is installed but lists no GPU that a client can use.",
            "Install the GPU's compute driver, and give the BOINC user access to the device (on Linux, the video and render groups).",
        )
    } else {
        (
            "The client found no usable GPU.",
            "Run clinfo as the user that BOINC runs as. If it lists no GPU, install the compute driver; if it does, restart BOINC.",
        )
    };
    let finding = out
        .add(if has_other_cause { Note } else { Warning }, message)
        .advice(advice)
        .stops_work(!has_other_cause);
    match host.event(&HostEvent::NoUsableGpus) {
        Some(event) => finding.seen(event.at, "No usable GPUs found"),
        None => finding.seen(None, "the list of GPUs is empty"),
    };
}

#[test]
fn cases() {
    RULE.fires(paste("journald-no-opencl-devices"), "lists no GPU");
    RULE.fires(host("win_no_gpu_no_wsl"), "no usable GPU");
    RULE.spares(paste("scheduler-log-os-regex"));
    RULE.spares(capture("8.2.15-apple/apple-m2--no-opencl/event_log.txt"));
}
