//! Turns a driver's answers, named by their OpenCL queries, into facts.

use crate::host::{Device, DeviceKind, Fact, FailedQuery, Platform, Rough};
use crate::source::{Span, prefix};

/// What a driver said to one query.
pub enum Answer {
    Text(String),
    Failed(i64),
}

/// The first answer to a query stands. Queries that are not named here are never read.
pub fn tell_platform(platform: &mut Platform, query: &str, answer: Answer, at: Span) {
    match (query, answer) {
        ("CL_PLATFORM_NAME", Answer::Text(text)) => set(&mut platform.name, Some(text), at),
        ("CL_PLATFORM_VENDOR", Answer::Text(text)) => set(&mut platform.vendor, Some(text), at),
        ("CL_PLATFORM_VERSION", Answer::Text(text)) => set(&mut platform.version, Some(text), at),
        ("CL_PLATFORM_VERSION", Answer::Failed(_)) => platform.version_failed = true,
        _ => {}
    }
}

/// The first answer to a query stands. Queries that are not named here are never read.
pub fn tell_device(device: &mut Device, query: &str, answer: Answer, at: Span) {
    const MOST_FAILURES: usize = 64;
    device.at = Some(device.at.map_or(at, |start| start.to(at)));
    let text = match answer {
        Answer::Text(text) => text,
        Answer::Failed(code) => {
            if device.failed.len() < MOST_FAILURES && device.error(query).is_none() {
                device.failed.push(FailedQuery { query: query.to_owned(), code });
            }
            return;
        }
    };
    let Device { opencl, extras, .. } = device;
    let amount = number(&text);
    match query {
        "CL_DEVICE_TYPE" if device.kind == DeviceKind::Other => device.kind = kind(&text),
        "CL_DEVICE_NAME" => set(&mut opencl.name, Some(text), at),
        "CL_DEVICE_VENDOR" => set(&mut opencl.vendor, Some(text), at),
        "CL_DEVICE_VERSION" => set(&mut opencl.device_version, Some(text), at),
        "CL_DRIVER_VERSION" => set(&mut opencl.driver_version, Some(text), at),
        "CL_DEVICE_EXTENSIONS" => set(&mut opencl.extensions, Some(text), at),
        "CL_DEVICE_BOARD_NAME_AMD" => set(&mut extras.board_name, Some(text), at),
        "CL_DEVICE_VENDOR_ID" => set(&mut opencl.vendor_id, amount, at),
        "CL_DEVICE_LOCAL_MEM_SIZE" => set(&mut opencl.local_memory, amount, at),
        "CL_DEVICE_MAX_CLOCK_FREQUENCY" => set(&mut opencl.clock_mhz, amount, at),
        "CL_DEVICE_MAX_COMPUTE_UNITS" => set(&mut opencl.compute_units, amount, at),
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE" => set(&mut extras.max_allocation, amount, at),
        "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV" => set(&mut opencl.nv_major, amount, at),
        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV" => set(&mut opencl.nv_minor, amount, at),
        "CL_DEVICE_WARP_SIZE_NV" => set(&mut extras.warp_size, amount, at),
        "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD" => set(&mut opencl.amd_simds, amount, at),
        "CL_DEVICE_SIMD_WIDTH_AMD" => set(&mut opencl.amd_simd_width, amount, at),
        "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD" => {
            set(&mut opencl.amd_instruction_width, amount, at)
        }
        "CL_DEVICE_WAVEFRONT_WIDTH_AMD" => set(&mut extras.wavefront_width, amount, at),
        "CL_DEVICE_DOUBLE_FP_CONFIG" => {
            set(&mut opencl.double_precision, amount.map(|bits| bits != 0), at)
        }
        "CL_DEVICE_GLOBAL_MEM_SIZE" => {
            // A broken driver can report more than fits a signed number.
            let bytes = text.parse::<u64>().ok().map(|bytes| Rough::exact(bytes as f64));
            set(&mut opencl.global_memory, bytes, at);
        }
        "CL_DEVICE_MAX_WORK_ITEM_SIZES" => {
            set(&mut extras.work_item_sizes, text.split(' ').map(number).collect(), at);
        }
        _ => {}
    }
}

/// Fills in what follows from the answers, once all of them are in.
pub fn conclude(platforms: &mut [Platform]) {
    const LONGEST_VERSION: usize = 1024;
    for platform in platforms {
        // Every device gets a copy, which must not multiply a huge input.
        let version = platform.version.map(|text| prefix(text, LONGEST_VERSION).to_owned());
        for Device { opencl, .. } in &mut platform.devices {
            opencl.platform_version = version.clone();
            if opencl.extensions.contains("cl_nv_device_attribute_query") == Some(false) {
                opencl.nv_major = Fact::inferred(0);
                opencl.nv_minor = Fact::inferred(0);
            }
            if opencl.extensions.contains("cl_amd_device_attribute_query") == Some(false) {
                opencl.amd_simds = Fact::inferred(0);
                opencl.amd_simd_width = Fact::inferred(0);
                opencl.amd_instruction_width = Fact::inferred(0);
            }
        }
    }
}

fn set<T>(fact: &mut Fact<T>, value: Option<T>, at: Span) {
    if fact.is_unknown() && value.is_some() {
        *fact = Fact::seen(value, at);
    }
}

fn number(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => text.parse().ok(),
    }
}

/// A device that claims several types is taken for a GPU if that is one of them.
fn kind(text: &str) -> DeviceKind {
    let text = text.to_ascii_uppercase();
    let kinds = [
        ("GPU", DeviceKind::Gpu),
        ("ACCELERATOR", DeviceKind::Accelerator),
        ("CPU", DeviceKind::Cpu),
    ];
    kinds
        .into_iter()
        .find(|(word, _)| text.contains(word))
        .map_or(DeviceKind::Other, |(_, kind)| kind)
}
