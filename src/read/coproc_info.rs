//! `coproc_info.xml`, which lists devices before the client selects among them.

use super::coproc_xml::{coproc, group_among, group_of, opencl};
use super::paste::{self, Found, Paste};
use super::xml::Element;
use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{Coproc, Fact, Gpu, Group, HostEvent, Use};

const DETECTED_TAGS: [&str; 5] =
    ["nvidia_opencl", "ati_opencl", "intel_gpu_opencl", "apple_gpu_opencl", "other_opencl"];

/// A request has a `<coprocs>` too.
pub fn is_detection_result(list: Element) -> bool {
    list.children().any(|child| {
        ["warning", "have_cuda"].contains(&child.name())
            || group_among(DETECTED_TAGS, child).is_some()
    })
}

pub fn read(paste: &Paste) -> Result<Found> {
    let lists = paste.roots("coprocs").filter(|list| is_detection_result(*list));
    paste::read_each(lists, detection_result)
}

/// CUDA, CAL and Metal describe the same cards as OpenCL does, under the same numbers.
fn detection_result(list: Element) -> Result<Document> {
    let mut document = Document::of_element(Kind::CoprocInfo, list);
    let host = &mut document.host;
    for element in list.children() {
        let native = group_of(element).filter(|&group| group != Group::IntelGpu);
        if let Some(group) = native {
            let number = host.gpus.iter().filter(|gpu| gpu.card.group == group).count() as i64;
            let mut card = coproc(element);
            card.has_opencl = list.absent(false);
            card.wants_seconds = Fact::default();
            card.wants_instances = Fact::default();
            host.gpus.push(Gpu { number, state: Use::Undecided, card });
        } else if let Some(group) = group_among(DETECTED_TAGS, element) {
            add_opencl(&mut host.gpus, group, element);
        } else if element.name() == "warning"
            && let Some(what) = detection_warning(element.value().unwrap_or_default())
        {
            host.record(what, Some(element.span()));
        }
        Limit::DEVICES.check(host.gpus.len())?;
    }
    if list.is_whole() {
        host.listed = Group::ALL.to_vec();
    }
    Ok(document)
}

fn add_opencl(gpus: &mut Vec<Gpu>, group: Group, element: Element) {
    let number = element.integer("device_num").value().unwrap_or_default();
    let is_twin = |gpu: &Gpu| {
        gpu.card.group == group && gpu.number == number && !gpu.card.has_opencl.is_true()
    };
    let index = gpus.iter().position(is_twin).unwrap_or_else(|| {
        let mut card = Coproc::new(group, &element.string("name").unwrap_or_default());
        card.at = Some(element.opening());
        card.cuda.present = Fact::inferred(false);
        card.cal.present = Fact::inferred(false);
        card.metal.present = Fact::inferred(false);
        gpus.push(Gpu { number, state: Use::Undecided, card });
        gpus.len() - 1
    });
    let card = &mut gpus[index].card;
    card.has_opencl = Fact::seen(true, element.opening());
    card.opencl = opencl(element);
    if !card.cuda.present.is_true() && !card.cal.present.is_true() {
        card.peak_flops = element.amount("peak_flops");
        card.available_ram = element.amount("global_mem_size");
    }
}

fn detection_warning(text: &str) -> Option<HostEvent> {
    let signs = [
        ("no OpenCL-capable devices", HostEvent::NoOpenClDevices),
        ("clGetPlatformIDs()", HostEvent::NoOpenClDriver),
        ("No OpenCL library", HostEvent::NoOpenClLoader),
        ("libOpenCL", HostEvent::NoOpenClLoader),
        ("clGetDeviceInfo failed", HostEvent::DeviceQueryFailed),
    ];
    signs.into_iter().find(|(sign, _)| text.contains(sign)).map(|(_, what)| what)
}
