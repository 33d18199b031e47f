//! The client's `cc_config.xml`.

use super::xml::{Element, stated};
use super::{Document, Kind};
use crate::error::Result;
use crate::host::{Attachment, ConfigFault, Exclusion, Group, HostEvent, PauseReason, Seen, site};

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

pub fn read(config: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::ClientConfig, config);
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
