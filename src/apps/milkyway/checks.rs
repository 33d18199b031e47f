//! MilkyWay@home's checks before it uses a device.

use super::device::{Class, Era, as_uint, cal_version};
use super::work_sizes::round_up;
use super::{DeviceView, Release, Workunit};
use crate::host::{Device, GB, MB, all, any, dotted};

/// N-body's exit codes.
const SETUP_FAILED: i64 = 7;
const DEVICE_REFUSED: i64 = 8;
const UNSUPPORTED: i64 = 11;

/// What it asks of every device, without `CL_DEVICE_` or `CL_`.
/// Read in `mwGetDevInfo` at commits 037421a4 and 7834d5e1, which agree, and not measured.
const QUERIES: [&str; 30] = [
    "TYPE",
    "NAME",
    "VENDOR",
    "VENDOR_ID",
    "VERSION",
    "DRIVER_VERSION",
    "EXTENSIONS",
    "ADDRESS_BITS",
    "ENDIAN_LITTLE",
    "ERROR_CORRECTION_SUPPORT",
    "IMAGE_SUPPORT",
    "SINGLE_FP_CONFIG",
    "DOUBLE_FP_CONFIG",
    "GLOBAL_MEM_SIZE",
    "GLOBAL_MEM_CACHE_SIZE",
    "GLOBAL_MEM_CACHELINE_SIZE",
    "LOCAL_MEM_SIZE",
    "LOCAL_MEM_TYPE",
    "MEM_BASE_ADDR_ALIGN",
    "MIN_DATA_TYPE_ALIGN_SIZE",
    "MAX_CLOCK_FREQUENCY",
    "MAX_COMPUTE_UNITS",
    "MAX_CONSTANT_ARGS",
    "MAX_CONSTANT_BUFFER_SIZE",
    "MAX_MEM_ALLOC_SIZE",
    "MAX_PARAMETER_SIZE",
    "MAX_WORK_GROUP_SIZE",
    "MAX_WORK_ITEM_DIMENSIONS",
    "MAX_WORK_ITEM_SIZES",
    "PROFILING_TIMER_RESOLUTION",
];
/// These follow if all others succeed and the device has NVIDIA's extension.
const NVIDIA_QUERIES: [&str; 3] =
    ["WARP_SIZE_NV", "COMPUTE_CAPABILITY_MAJOR_NV", "COMPUTE_CAPABILITY_MINOR_NV"];
/// OpenCL's error for a buffer that is too small.
const INVALID_VALUE: i64 = -30;

pub struct Check {
    pub passes: Option<bool>,
    pub message: String,
    /// N-body's.
    pub exit_code: i64,
}

impl Check {
    fn new(passes: Option<bool>, message: &str) -> Self {
        Self { passes, message: message.to_owned(), exit_code: DEVICE_REFUSED }
    }
}

/// In the application's order. The first failure ends the run.
pub fn checks(view: DeviceView, workunit: &Workunit) -> Vec<Check> {
    let mut checks = vec![queries_succeed(&view.card.device)];
    if view.release == Release::Separation102 {
        checks.push(Check::new(view.has_doubles(), "Device doesn't support double precision"));
    } else {
        let lua =
            Check::new(Some(!workunit.has_lua_potential), "Cannot use Lua potential with OpenCL");
        checks.push(Check { exit_code: UNSUPPORTED, ..lua });
        checks.extend(nbody_checks(view, workunit));
    }
    checks
}

/// Any of its queries that fails is fatal, and so is a text that does not fit the application's buffer.
fn queries_succeed(device: &Device) -> Check {
    const LONGEST_TEXT: usize = 127;
    const LONGEST_EXTENSIONS: usize = 1023;
    let opencl = &device.opencl;
    let texts = [&opencl.name, &opencl.vendor, &opencl.device_version, &opencl.driver_version];
    let texts_fit =
        texts.iter().filter_map(|fact| fact.text()).all(|text| text.len() <= LONGEST_TEXT);
    let extensions_fit = opencl.extensions.text().map(|list| list.len() <= LONGEST_EXTENSIONS);
    let mut code = combined_error(device, &QUERIES);
    if !texts_fit || extensions_fit == Some(false) {
        code |= INVALID_VALUE;
    }
    if code == 0 && opencl.has_nvidia_queries() != Some(false) {
        code = combined_error(device, &NVIDIA_QUERIES);
    }
    let name = match code {
        -5 => "CL_OUT_OF_RESOURCES",
        -6 => "CL_OUT_OF_HOST_MEMORY",
        INVALID_VALUE => "CL_INVALID_VALUE",
        -33 => "CL_INVALID_DEVICE",
        -59 => "CL_INVALID_OPERATION",
        _ => "another OpenCL error",
    };
    Check {
        passes: all([Some(code == 0), extensions_fit]),
        message: format!("Error getting device information ({code}): {name}"),
        exit_code: SETUP_FAILED,
    }
}

/// The application joins the codes with a bitwise "or", so two failures can print as a third code.
fn combined_error(device: &Device, queries: &[&str]) -> i64 {
    let mut code = 0;
    for failed in &device.failed {
        if queries.contains(&failed.query.trim_start_matches("CL_").trim_start_matches("DEVICE_")) {
            code |= failed.code;
        }
    }
    code
}

fn nbody_checks(view: DeviceView, workunit: &Workunit) -> [Check; 6] {
    let atomics = [
        "cl_khr_global_int32_base_atomics",
        "cl_khr_global_int32_extended_atomics",
        "cl_khr_local_int32_base_atomics",
    ];
    let is_new_driver = |driver: &str| {
        cal_version(driver).is_some_and(|own| own >= [1.0, 4.0, 1720.0])
            || view.release != Release::Nbody100
                && dotted(driver).is_some_and(|own| own > [900.0, 0.0])
    };
    let is_free_of_bug =
        any([view.is_of(Era::Gcn).map(|is_gcn| !is_gcn), view.driver().map(is_new_driver)]);
    [
        Check::new(Some(view.card.is_gpu()), "Device is not a GPU."),
        Check::new(
            view.is(Class::Other).map(|other| !other),
            "Only Nvidia and AMD GPUs are supported",
        ),
        Check::new(
            any([Some(workunit.is_single), view.has_doubles()]),
            "Device does not have usable double precision extension",
        ),
        Check::new(
            all(atomics.map(|name| view.card.has_extension(name))),
            "Device lacks necessary atomics extensions",
        ),
        tree_fits(view, workunit.bodies).unwrap_or(Check::new(None, "")),
        Check::new(is_free_of_bug, "Tahiti driver bug requires Catalyst 12.3 or newer"),
    ]
}

fn tree_fits(view: DeviceView, bodies: i64) -> Option<Check> {
    const NODE_BYTES: i64 = 32;
    const WIDEST_WARP: i64 = 64;
    let device = &view.card.device;
    let warp_size = view.warp_size();
    let allocation = device.extras.max_allocation.value();
    let fewest_nodes = 1024 * as_uint(&device.opencl.compute_units)?;
    // Where a figure is missing, the worst case stands in for it, and only a pass is certain.
    let nodes = round_up((2 * bodies).max(fewest_nodes), warp_size.unwrap_or(WIDEST_WARP));
    let limit = allocation.unwrap_or_else(|| guaranteed_allocation(device)) / NODE_BYTES;
    let is_exact = allocation.is_some() && warp_size.is_some();
    let fits = nodes <= limit;
    let passes = (fits || is_exact).then_some(fits);
    let message = format!(
        "Simulation of {bodies} bodies requires {nodes} nodes, however maximum allocation size only allows for {limit}"
    );
    Some(Check::new(passes, &message))
}

/// The least that OpenCL allows a driver to report as its largest allocation.
fn guaranteed_allocation(device: &Device) -> i64 {
    let memory = device.opencl.global_memory.amount().unwrap_or(0.0);
    (memory / 4.0).clamp(32.0 * MB, GB) as i64
}
