//! The five coproc elements.

use super::xml::Element;
use crate::error::{Limit, Result};
use crate::host::{
    Cal, Coproc, Cuda, Device, DeviceKind, Fact, Group, Inventory, Metal, OpenCl, Platform,
};

const COPROC_TAGS: [&str; 5] =
    ["coproc_cuda", "coproc_ati", "coproc_intel_gpu", "coproc_apple_gpu", "coproc"];

/// `tags` are in the order of [`Group::ALL`].
pub fn group_among(tags: [&str; 5], element: Element) -> Option<Group> {
    tags.iter().position(|tag| *tag == element.name()).map(|index| Group::ALL[index])
}

/// A `<coproc>` with only a type and a fractional count is an app version's need, not a device.
pub fn is_device(element: Element) -> bool {
    match group_of(element) {
        Some(Group::Other) => {
            let count = element.child("count").and_then(Element::value);
            element.text("type").get().is_some() && !count.is_some_and(|count| count.contains('.'))
        }
        Some(_) => element.children().next().is_some(),
        None => false,
    }
}

pub fn coprocs(list: Element) -> Result<Vec<Coproc>> {
    let mut coprocs = Vec::<Coproc>::new();
    let mut devices = 0_usize;
    for element in list.children().filter(|&element| is_device(element)) {
        let coproc = coproc(element);
        let count = coproc.count.value().unwrap_or(1);
        devices = devices.saturating_add(usize::try_from(count.max(1)).unwrap_or(usize::MAX));
        Limit::DEVICES.check(devices)?;
        if coproc.group != Group::Other {
            coprocs.retain(|earlier| earlier.group != coproc.group);
        }
        if count > 0 || coproc.group == Group::Other {
            coprocs.push(coproc);
        }
    }
    Ok(coprocs)
}

pub fn group_of(coproc: Element) -> Option<Group> {
    group_among(COPROC_TAGS, coproc)
}

pub fn coproc(element: Element) -> Coproc {
    let group = group_of(element).unwrap_or_default();
    let type_name = if group == Group::Other { element.string("type") } else { None };
    let mut coproc = Coproc::new(group, &type_name.unwrap_or_default());
    let properties = element.child("coproc_opencl");
    coproc.at = element.child("type").map(Element::span).or(Some(element.opening()));
    coproc.model = element.text(if group == Group::AppleGpu { "model" } else { "name" });
    coproc.count = element.integer("count");
    coproc.peak_flops = element.amount("peak_flops");
    coproc.available_ram = element.amount("available_ram");
    coproc.wants_seconds = element.is_positive("req_secs");
    coproc.wants_instances = element.is_positive("req_instances");
    coproc.has_opencl = match (group, properties) {
        (Group::Other, Some(properties)) => Fact::seen(true, properties.opening()),
        _ => element.flag("have_opencl"),
    };
    // Without the inner element, a whole coproc has none of its tags either, and gives defaults.
    coproc.opencl = opencl(properties.unwrap_or(element));
    if properties.is_none() {
        coproc.opencl.name = element.absent(String::new());
    }
    match group {
        Group::Nvidia => coproc.cuda = cuda(element),
        Group::Amd => coproc.cal = cal(element),
        Group::AppleGpu => coproc.metal = metal(element),
        Group::IntelGpu | Group::Other => {}
    }
    coproc
}

pub fn opencl(element: Element) -> OpenCl {
    OpenCl {
        name: element.text("name"),
        vendor: element.text("vendor"),
        vendor_id: element.integer("vendor_id"),
        double_precision: element.is_positive("double_fp_config"),
        extensions: element.text("extensions"),
        global_memory: element.amount("global_mem_size"),
        local_memory: element.integer("local_mem_size"),
        clock_mhz: element.integer("max_clock_frequency"),
        compute_units: element.integer("max_compute_units"),
        nv_major: element.integer("nv_compute_capability_major"),
        nv_minor: element.integer("nv_compute_capability_minor"),
        amd_simds: element.integer("amd_simd_per_compute_unit"),
        amd_simd_width: element.integer("amd_simd_width"),
        amd_instruction_width: element.integer("amd_simd_instruction_width"),
        platform_version: element.text("opencl_platform_version"),
        device_version: element.text("opencl_device_version"),
        driver_version: element.text("opencl_driver_version"),
    }
}

fn cuda(element: Element) -> Cuda {
    Cuda {
        present: element.flag("have_cuda"),
        version: element.integer("cudaVersion"),
        driver: element.integer("drvVersion"),
        total_memory: element.amount("totalGlobalMem"),
        major: element.integer("major"),
        minor: element.integer("minor"),
        clock_khz: element.integer("clockRate"),
        multiprocessors: element.integer("multiProcessorCount"),
    }
}

fn cal(element: Element) -> Cal {
    Cal {
        present: element.flag("have_cal"),
        version: element.text("CALVersion"),
        target: element.integer("target"),
        local_ram_mb: element.amount("localRAM"),
        engine_mhz: element.integer("engineClock"),
        simds: element.integer("numberOfSIMD"),
        wavefront: element.integer("wavefrontSize"),
        ati_libraries: element.flag("atirt_detected"),
        amd_libraries: element.flag("amdrt_detected"),
    }
}

fn metal(element: Element) -> Metal {
    Metal {
        present: element.flag("have_metal"),
        level: element.integer("metal_support"),
        cores: element.integer("ncores"),
    }
}

/// `<coproc_opencl>` blocks pasted without the element that says how the client grouped them.
pub fn bare_devices(top: Element) -> Option<Inventory> {
    const MOST_BLOCKS: usize = 16;
    let platform = |element: Element| {
        let opencl = opencl(element);
        let at = Some(element.opening());
        let devices = vec![Device { kind: DeviceKind::Gpu, opencl, at, ..Device::default() }];
        Platform {
            version: element.text("opencl_platform_version"),
            devices,
            ..Platform::default()
        }
    };
    let described =
        top.all("coproc_opencl").filter(|element| element.text("vendor").get().is_some());
    let platforms: Vec<_> = described.take(MOST_BLOCKS).map(platform).collect();
    (!platforms.is_empty())
        .then(|| Inventory { platforms: Some(platforms), ..Inventory::default() })
}
