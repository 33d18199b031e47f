//! The labels of the three layouts of `clinfo`, and where they stand in a text.

use std::sync::LazyLock;

use crate::source::{Phrases, prefix};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Raw,
    /// The program of the same name that comes with AMD's driver. Its labels end in a colon.
    Amd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    PlatformCount,
    DeviceCount,
    Query(&'static str),
    /// A word so common that it is this query only directly after the other label.
    QueryAfter {
        query: &'static str,
        after: &'static str,
    },
    /// The label is the query's own name.
    RawQuery,
    Capability,
    WorkItemSize,
    /// What follows repeats platforms and devices, or describes the loader.
    End,
    /// Of no interest, except that it ends the value before it.
    Other,
}

#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub words: &'a str,
    pub start: usize,
    pub end: usize,
    pub layout: Layout,
    pub meaning: Meaning,
}

use Meaning::{
    Capability, DeviceCount, End, Other, PlatformCount, Query, QueryAfter, RawQuery, WorkItemSize,
};

const LABELS: &[(&str, Meaning)] = &[
    ("Number of platforms", PlatformCount),
    ("Number of devices", DeviceCount),
    ("NULL platform behavior", End),
    ("ICD loader properties", End),
    ("Platform Name", Query("CL_PLATFORM_NAME")),
    ("Platform Vendor", Query("CL_PLATFORM_VENDOR")),
    ("Platform Version", Query("CL_PLATFORM_VERSION")),
    ("Device Name", Query("CL_DEVICE_NAME")),
    ("Device Vendor", Query("CL_DEVICE_VENDOR")),
    ("Device Vendor ID", Query("CL_DEVICE_VENDOR_ID")),
    ("Device Version", Query("CL_DEVICE_VERSION")),
    ("Driver Version", Query("CL_DRIVER_VERSION")),
    ("Device Type", Query("CL_DEVICE_TYPE")),
    ("Device Available", Query("CL_DEVICE_AVAILABLE")),
    ("Device Board Name (AMD)", Query("CL_DEVICE_BOARD_NAME_AMD")),
    ("Device Extensions", Query("CL_DEVICE_EXTENSIONS")),
    ("Max compute units", Query("CL_DEVICE_MAX_COMPUTE_UNITS")),
    ("Max clock frequency", Query("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
    ("Max work item sizes", Query("CL_DEVICE_MAX_WORK_ITEM_SIZES")),
    ("Max memory allocation", Query("CL_DEVICE_MAX_MEM_ALLOC_SIZE")),
    ("Global memory size", Query("CL_DEVICE_GLOBAL_MEM_SIZE")),
    ("Local memory size", Query("CL_DEVICE_LOCAL_MEM_SIZE")),
    ("Half-precision Floating-point support", Query("CL_DEVICE_HALF_FP_CONFIG")),
    ("Single-precision Floating-point support", Query("CL_DEVICE_SINGLE_FP_CONFIG")),
    ("Double-precision Floating-point support", Query("CL_DEVICE_DOUBLE_FP_CONFIG")),
    ("Execution capabilities", Query("CL_DEVICE_EXECUTION_CAPABILITIES")),
    ("Compute Capability (NV)", Capability),
    ("NVIDIA Compute Capability", Capability),
    ("Warp size (NV)", Query("CL_DEVICE_WARP_SIZE_NV")),
    ("SIMD per compute unit (AMD)", Query("CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD")),
    ("SIMD width (AMD)", Query("CL_DEVICE_SIMD_WIDTH_AMD")),
    ("SIMD instruction width (AMD)", Query("CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD")),
    ("Wavefront width (AMD)", Query("CL_DEVICE_WAVEFRONT_WIDTH_AMD")),
    ("Platform Profile", Other),
    ("Platform Extensions", Other),
    ("Platform Numeric Version", Other),
    ("Device UUID", Other),
    ("Driver UUID", Other),
    ("Valid Device LUID", Other),
    ("Device Numeric Version", Other),
    ("Device OpenCL C", Other),
    ("Device OpenCL C Version", Other),
    ("Device OpenCL C version", Other),
    ("Device PCI", Other),
    ("Device Topology", Other),
    ("Device Profile", Other),
    ("Device Partition", Other),
    ("Device Extensions with Version", Other),
    ("Max work group size", Other),
    ("Max number of constant args", Other),
    ("Local memory size per CU", Other),
    ("Address bits", Other),
    // AMD's layout.
    ("Vendor ID:", Query("CL_DEVICE_VENDOR_ID")),
    ("Board name:", Query("CL_DEVICE_BOARD_NAME_AMD")),
    ("Max work items[0]:", WorkItemSize),
    ("Max work items[1]:", WorkItemSize),
    ("Max work items[2]:", WorkItemSize),
    ("Platform ID:", Other),
    ("Name:", QueryAfter { query: "CL_DEVICE_NAME", after: "ID:" }),
    ("Vendor:", QueryAfter { query: "CL_DEVICE_VENDOR", after: "Name:" }),
    ("Driver version:", Query("CL_DRIVER_VERSION")),
    ("Profile:", Other),
    ("Version:", QueryAfter { query: "CL_DEVICE_VERSION", after: "Profile:" }),
    ("Extensions:", QueryAfter { query: "CL_DEVICE_EXTENSIONS", after: "Version:" }),
    // `clinfo --raw`.
    ("#PLATFORMS", PlatformCount),
    ("#DEVICES", DeviceCount),
    ("CL_ICDL_NAME", End),
    ("CL_PLATFORM_NAME", RawQuery),
    ("CL_PLATFORM_VENDOR", RawQuery),
    ("CL_PLATFORM_VERSION", RawQuery),
    ("CL_DEVICE_NAME", RawQuery),
    ("CL_DEVICE_VENDOR", RawQuery),
    ("CL_DEVICE_VENDOR_ID", RawQuery),
    ("CL_DEVICE_VERSION", RawQuery),
    ("CL_DRIVER_VERSION", RawQuery),
    ("CL_DEVICE_TYPE", RawQuery),
    ("CL_DEVICE_AVAILABLE", RawQuery),
    ("CL_DEVICE_BOARD_NAME_AMD", RawQuery),
    ("CL_DEVICE_EXTENSIONS", RawQuery),
    ("CL_DEVICE_MAX_COMPUTE_UNITS", RawQuery),
    ("CL_DEVICE_MAX_CLOCK_FREQUENCY", RawQuery),
    ("CL_DEVICE_MAX_WORK_ITEM_SIZES", RawQuery),
    ("CL_DEVICE_MAX_MEM_ALLOC_SIZE", RawQuery),
    ("CL_DEVICE_GLOBAL_MEM_SIZE", RawQuery),
    ("CL_DEVICE_LOCAL_MEM_SIZE", RawQuery),
    ("CL_DEVICE_HALF_FP_CONFIG", RawQuery),
    ("CL_DEVICE_SINGLE_FP_CONFIG", RawQuery),
    ("CL_DEVICE_DOUBLE_FP_CONFIG", RawQuery),
    ("CL_DEVICE_ENDIAN_LITTLE", RawQuery),
    ("CL_DEVICE_EXECUTION_CAPABILITIES", RawQuery),
    ("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", RawQuery),
    ("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", RawQuery),
    ("CL_DEVICE_WARP_SIZE_NV", RawQuery),
    ("CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", RawQuery),
    ("CL_DEVICE_SIMD_WIDTH_AMD", RawQuery),
    ("CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", RawQuery),
    ("CL_DEVICE_WAVEFRONT_WIDTH_AMD", RawQuery),
    ("CL_PLATFORM_PROFILE", Other),
    ("CL_DEVICE_UUID_KHR", Other),
    ("CL_DRIVER_UUID_KHR", Other),
    ("CL_DEVICE_NUMERIC_VERSION", Other),
    ("CL_DEVICE_OPENCL_C_VERSION", Other),
    ("CL_DEVICE_PCIE_ID_AMD", Other),
    ("CL_DEVICE_TOPOLOGY_AMD", Other),
    ("CL_DEVICE_PROFILE", Other),
    ("CL_DEVICE_MAX_WORK_GROUP_SIZE", Other),
    ("CL_DEVICE_EXTENSIONS_WITH_VERSION", Other),
];

static PHRASES: LazyLock<Phrases<Meaning>> = LazyLock::new(|| Phrases::new(LABELS));

/// Labels are sought inside words too, since a lost line break leaves `CUDANumber of devices`.
pub fn labels(text: &str) -> impl Iterator<Item = Label<'_>> {
    PHRASES.find_anywhere(text).filter_map(|found| {
        let words = &text[found.start..found.end];
        let after = &text[found.end..];
        let is_raw = words.starts_with("CL_") || words.starts_with('#');
        if is_raw && !is_raw_label(after) {
            return None;
        }
        let has_colon = !is_raw && after.starts_with(':');
        let layout = if is_raw {
            Layout::Raw
        } else if has_colon || words.ends_with(':') {
            Layout::Amd
        } else {
            Layout::Plain
        };
        let end = found.end + usize::from(has_colon);
        Some(Label { words, start: found.start, end, layout, meaning: found.meaning })
    })
}

/// A query's name also occurs inside longer names, in error messages and in a saved probe.
fn is_raw_label(after: &str) -> bool {
    let value = prefix(after, 100).trim_start();
    let value = value.strip_prefix("size").map_or(value, str::trim_start);
    after.starts_with(char::is_whitespace) && !value.starts_with([':', '='])
}
