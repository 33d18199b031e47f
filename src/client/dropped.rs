//! The devices that a client leaves out because of one query.

use crate::host::{Device, Fact, OpenCl, Version};

/// Queries beyond the names whose failure costs the device.
const VITAL_QUERIES: [&str; 18] = [
    "CL_DEVICE_VENDOR_ID",
    "CL_DEVICE_AVAILABLE",
    "CL_DEVICE_SINGLE_FP_CONFIG",
    "CL_DEVICE_ENDIAN_LITTLE",
    "CL_DEVICE_EXECUTION_CAPABILITIES",
    "CL_DEVICE_EXTENSIONS",
    "CL_DEVICE_GLOBAL_MEM_SIZE",
    "CL_DEVICE_LOCAL_MEM_SIZE",
    "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    "CL_DEVICE_MAX_COMPUTE_UNITS",
    "CL_DEVICE_VERSION",
    "CL_DRIVER_VERSION",
    "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV",
    "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV",
    "CL_DEVICE_BOARD_NAME_AMD",
    "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD",
    "CL_DEVICE_SIMD_WIDTH_AMD",
    "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD",
];

/// The query whose failure, or over-long answer, makes the client drop the device without a word.
pub fn reason_dropped(device: &Device, client: Version) -> Option<&'static str> {
    let opencl = &device.opencl;
    for (query, text) in [("CL_DEVICE_NAME", &opencl.name), ("CL_DEVICE_VENDOR", &opencl.vendor)] {
        if device.error(query).is_some() || is_longer(text, 255) {
            return Some(query);
        }
        // An empty one ends the queries, and the device is kept.
        if text.text() == Some("") {
            return None;
        }
    }
    failed_vital_query(device)
        .or_else(|| failed_precision_query(device))
        .or_else(|| overlong_answer(opencl, client))
}

fn failed_vital_query(device: &Device) -> Option<&'static str> {
    let is_asked = |query: &str| {
        (!query.ends_with("_NV") || device.opencl.has_nvidia_queries() == Some(true))
            && (!query.ends_with("_AMD") || device.opencl.has_amd_queries() == Some(true))
    };
    VITAL_QUERIES.into_iter().find(|query| is_asked(query) && device.error(query).is_some())
}

/// The client takes two of the errors to mean that the device lacks this precision.
fn failed_precision_query(device: &Device) -> Option<&'static str> {
    const INVALID_VALUE: i64 = -30;
    const INVALID_OPERATION: i64 = -59;
    ["CL_DEVICE_HALF_FP_CONFIG", "CL_DEVICE_DOUBLE_FP_CONFIG"].into_iter().find(|query| {
        !matches!(device.error(query), None | Some(INVALID_VALUE | INVALID_OPERATION))
    })
}

fn overlong_answer(opencl: &OpenCl, client: Version) -> Option<&'static str> {
    let longest_driver = if client < Version(8, 0, 0) { 31 } else { 511 };
    if is_longer(&opencl.extensions, 2047) {
        Some("CL_DEVICE_EXTENSIONS")
    } else if is_longer(&opencl.device_version, 127) {
        Some("CL_DEVICE_VERSION")
    } else if is_longer(&opencl.driver_version, longest_driver) {
        Some("CL_DRIVER_VERSION")
    } else {
        None
    }
}

fn is_longer(text: &Fact<String>, bytes: usize) -> bool {
    text.text().is_some_and(|text| text.len() > bytes)
}
