//! MilkyWay@home's checks before it uses a device, and the work sizes that N-body then picks.

use super::milkyway::{Class, DeviceView, Era, Release, cal_version, small};
use super::rows::MilkyWay;
use crate::host::{GB, MB, all, any, dotted};

#[derive(Debug, Clone)]
pub struct Workunit {
    /// At least 1, and within 32 bits.
    pub bodies: i64,
    pub is_single: bool,
    pub has_lua_potential: bool,
    has_quadrupoles: bool,
    is_exact: bool,
    ignores_responsiveness: bool,
}

impl Default for Workunit {
    fn default() -> Self {
        Self {
            bodies: 40_000,
            is_single: false,
            has_lua_potential: false,
            has_quadrupoles: true,
            is_exact: false,
            ignores_responsiveness: false,
        }
    }
}

const SETUP_FAILED: i64 = 7;
const DEVICE_REFUSED: i64 = 8;
const UNSUPPORTED: i64 = 11;

/// What it asks of every device, without `CL_DEVICE_` or `CL_`. The last three need NVIDIA's extension.
/// Read in `mwGetDevInfo` at commits 037421a4 and 7834d5e1, which agree, and not measured.
const QUERIES: [&str; 33] = [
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
    "WARP_SIZE_NV",
    "COMPUTE_CAPABILITY_MAJOR_NV",
    "COMPUTE_CAPABILITY_MINOR_NV",
];

/// The kernels whose sizes other figures depend on.
const BOUNDING_BOX: usize = 0;
const FORCE: usize = 5;
const EXACT_FORCE: usize = 7;

pub fn judge(view: DeviceView, workunit: &Workunit) -> MilkyWay {
    let is_nbody = view.release != Release::Separation102;
    let mut checks = vec![queries_succeed(view)];
    if is_nbody {
        let lua =
            Check::new(Some(!workunit.has_lua_potential), "Cannot use Lua potential with OpenCL");
        checks.push(Check { exit_code: UNSUPPORTED, ..lua });
        checks.extend(nbody_checks(view, workunit));
    } else {
        checks.push(Check::new(view.has_doubles(), "Device doesn't support double precision"));
    }
    let failed = checks.iter().position(|check| check.passes == Some(false));
    let sizes = Sizes::of(view, workunit).filter(|_| is_nbody && failed.is_none());
    let global = sizes.as_ref().and_then(|sizes| sizes.global(view, workunit));
    let clamped = global.as_ref().map_or(0, |&(_, clamped)| clamped);
    let padding =
        sizes.as_ref().map(|sizes| if workunit.is_exact { sizes.threads[EXACT_FORCE] } else { 1 });
    MilkyWay {
        release: view.release.name().to_owned(),
        device: view.card.label.clone(),
        class: view.class().map(|class| class.name().to_owned()),
        warp_size: view.warp_size(),
        alus_per_unit: view.alus(),
        double_fraction: view.double_fraction(),
        has_doubles: view.has_doubles(),
        high_cpu_wait: view.has_high_cpu_wait(),
        consistent_memory: view.has_consistent_memory().filter(|_| is_nbody),
        non_output: view.drives_no_display(),
        gflops_single: view.gflops(false),
        gflops_double: view.gflops(true),
        runs: all(checks.iter().map(|check| check.passes)),
        refusal: failed.map(|at| checks[at].message.clone()),
        exit_code: failed.filter(|_| is_nbody).map(|at| checks[at].exit_code),
        local_sizes: sizes.as_ref().map(|sizes| sizes.threads.to_vec()),
        global_sizes: global.map(|(global, _)| global),
        warning: (clamped > 0).then(|| format!("Warning: {clamped} work sizes clamped to maximum")),
        effective_bodies: padding.map(|step| round_up(workunit.bodies, step)),
        max_depth: sizes.and_then(|sizes| sizes.max_depth(view, workunit)),
    }
}

struct Check {
    passes: Option<bool>,
    message: String,
    /// N-body's.
    exit_code: i64,
}

impl Check {
    fn new(passes: Option<bool>, message: &str) -> Self {
        Self { passes, message: message.to_owned(), exit_code: DEVICE_REFUSED }
    }
}

/// Any of its queries that fails is fatal, and so is a text that does not fit the application's buffer.
fn queries_succeed(view: DeviceView) -> Check {
    const INVALID_VALUE: i64 = -30;
    let (device, opencl) = (&view.card.device, &view.card.device.opencl);
    let is_made = |query: &str| {
        let is_offered = !query.ends_with("_NV")
            || view.card.has_extension("cl_nv_device_attribute_query") != Some(false);
        is_offered
            && QUERIES.contains(&query.trim_start_matches("CL_").trim_start_matches("DEVICE_"))
    };
    let failed =
        device.failed.iter().find(|failed| is_made(&failed.query)).map(|failed| failed.code);
    let texts = [&opencl.name, &opencl.vendor, &opencl.device_version, &opencl.driver_version];
    let overflows = texts.iter().filter_map(|fact| fact.text()).any(|text| text.len() > 127);
    let extensions_fit = opencl.extensions.text().map(|list| list.len() <= 1023);
    let code = failed.unwrap_or(INVALID_VALUE);
    let name = match code {
        -5 => "CL_OUT_OF_RESOURCES",
        -6 => "CL_OUT_OF_HOST_MEMORY",
        INVALID_VALUE => "CL_INVALID_VALUE",
        -33 => "CL_INVALID_DEVICE",
        -59 => "CL_INVALID_OPERATION",
        _ => "another OpenCL error",
    };
    let passes = all([Some(failed.is_none() && !overflows), extensions_fit]);
    Check {
        passes,
        message: format!("Error getting device information ({code}): {name}"),
        exit_code: SETUP_FAILED,
    }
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
    let (device, warp_size) = (&view.card.device, view.warp_size());
    let nodes = round_up(
        (2 * bodies).max(1024 * small(&device.opencl.compute_units)?),
        warp_size.unwrap_or(WIDEST_WARP),
    );
    // Where a figure is missing, a tree that fits in the worst case still passes.
    let promised =
        || (device.opencl.global_memory.amount().unwrap_or(0.0) / 4.0).clamp(32.0 * MB, GB) as i64;
    let allocation = device.extras.max_allocation.value();
    let limit = allocation.unwrap_or_else(promised) / NODE_BYTES;
    let passes = (nodes <= limit || allocation.and(warp_size).is_some()).then_some(nodes <= limit);
    let message = format!(
        "Simulation of {bodies} bodies requires {nodes} nodes, however maximum allocation size only allows for {limit}"
    );
    Some(Check::new(passes, &message))
}

fn round_up(value: i64, step: i64) -> i64 {
    (value + step - 1) / step * step
}

struct Sizes {
    /// Each at least 1.
    threads: [i64; 8],
    factors: [i64; 8],
}

impl Sizes {
    fn of(view: DeviceView, workunit: &Workunit) -> Option<Self> {
        let (capability, is_first) = (view.capability()?, view.release == Release::Nbody100);
        let (mut threads, factors) = if capability == (1, 3) {
            let force = if workunit.has_quadrupoles && !workunit.is_single { 256 } else { 384 };
            ([256, 288, 256, 512, 256, force, 512, 448], [1; 8])
        } else if capability >= (2, 0) {
            let can_limit_registers =
                view.is(Class::Nvidia)? && view.card.has_extension("cl_nv_compiler_options")?;
            let force = if can_limit_registers && !workunit.has_quadrupoles { 1024 } else { 512 };
            ([1024, 1024, 1024, 1024, 1024, force, 1024, 1024], [1, 1, 1, 1, 1, 1, 4, 4])
        } else if !view.is_of(Era::Gcn)? {
            ([256; 8], [1, 1, 1, 1, 1, 1, 2, 1])
        } else if is_first {
            ([256; 8], [1, 4, 4, 1, 4, 20, 2, 2])
        } else {
            ([256, 256, 256, 256, 256, 64, 64, 256], [1, 4, 4, 1, 4, 160, 40, 2])
        };
        if !is_first {
            const BYTES_PER_THREAD: i64 = 48;
            let local_memory = view.card.device.opencl.local_memory.value()?;
            if BYTES_PER_THREAD * threads[BOUNDING_BOX] >= local_memory {
                // With room for fewer than two threads, the application's result is undefined.
                threads[BOUNDING_BOX] =
                    1 << (local_memory / BYTES_PER_THREAD).checked_ilog2()?.checked_sub(1)?;
            }
        }
        Some(Self { threads, factors })
    }

    /// The global sizes, and how many of them had to shrink.
    fn global(&self, view: DeviceView, workunit: &Workunit) -> Option<(Vec<i64>, usize)> {
        let device = &view.card.device;
        let units = small(&device.opencl.compute_units)?;
        let &[x, y, z] = device.extras.work_item_sizes.get()?.first_chunk()?;
        let cap = x.saturating_mul(y).saturating_mul(z).max(0);
        let mut sizes: Vec<_> = self
            .threads
            .iter()
            .zip(self.factors)
            .map(|(threads, factor)| threads * factor * units)
            .collect();
        if view.release == Release::Nbody100
            && workunit.ignores_responsiveness
            && view.is_of(Era::Gcn)?
        {
            sizes[FORCE] = round_up(workunit.bodies, self.threads[FORCE]);
        }
        let clamped = sizes.iter().filter(|&&size| size > cap).count();
        for (size, threads) in sizes.iter_mut().zip(self.threads).filter(|(size, _)| **size > cap) {
            *size = cap / threads * threads;
        }
        Some((sizes, clamped))
    }

    fn max_depth(&self, view: DeviceView, workunit: &Workunit) -> Option<i64> {
        let real = if workunit.is_single { 4 } else { 8 };
        let warps = self.threads[FORCE] / view.warp_size()?;
        let reported = view.card.device.opencl.local_memory.value()?;
        let local_memory = if reported == 0 { 16_384 } else { reported };
        let fixed = 4 + real * if view.release == Release::Nbody100 { 1 } else { 14 } + 24 * warps;
        let per_level = 8 + real * if workunit.has_quadrupoles { 7 } else { 1 };
        let levels = local_memory.checked_sub(fixed)?.checked_div(warps * per_level)?;
        (levels > 0).then(|| (levels - 1).min(128))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::apps::tests::{shown, table};
    use crate::host::Fact;

    #[test]
    fn every_measured_run() {
        for row in table("milkyway-nbody.tsv") {
            let workunit = Workunit {
                bodies: row.number("bodies").unwrap(),
                is_single: row.text("precision") == "single",
                has_quadrupoles: row.text("quad") == "1",
                is_exact: row.text("exact") == "1",
                ignores_responsiveness: row.text("ignore_responsive") == "1",
                has_lua_potential: false,
            };
            let got = judge(DeviceView { release: row.release(), card: &row.card() }, &workunit);
            let list = |sizes: Option<Vec<i64>>| {
                sizes.iter().flatten().map(i64::to_string).collect::<Vec<_>>().join(",")
            };
            let runs = got.runs.unwrap();
            let got = [
                if runs { "ok" } else { "refused" }.to_owned(),
                list(got.local_sizes),
                list(got.global_sizes),
                shown(got.effective_bodies),
                shown(got.max_depth),
                shown(got.consistent_memory.filter(|_| runs).map(u8::from)),
                shown(got.refusal.or(got.warning)),
            ];
            let columns = [
                "verdict",
                "local_sizes",
                "global_sizes",
                "effective_bodies",
                "max_depth",
                "consistent_memory",
                "stderr",
            ];
            assert_eq!(got.join("|"), row.joined(&columns), "{row:?}");
        }
    }

    #[test]
    fn a_long_extension_list_or_a_failed_query_is_fatal() {
        let mut card = table("milkyway-nbody.tsv")[0].card();
        let verdict = |card: &_| {
            let row = judge(DeviceView { release: Release::Nbody193, card }, &Workunit::default());
            row.refusal.zip(row.exit_code)
        };
        let fatal =
            Some(("Error getting device information (-30): CL_INVALID_VALUE".to_owned(), 7));
        for (length, expected) in [(1024, fatal.clone()), (1023, None)] {
            card.device.opencl.extensions =
                card.device.opencl.extensions.map(|list| format!("{:length$}", list.trim()));
            assert_eq!(verdict(&card), expected);
        }
        card.device
            .failed
            .push(crate::host::FailedQuery { query: "CL_DEVICE_HALF_FP_CONFIG".into(), code: -30 });
        assert_eq!(verdict(&card), None);
        card.device.failed.push(crate::host::FailedQuery {
            query: "CL_DEVICE_DOUBLE_FP_CONFIG".into(),
            code: -30,
        });
        assert_eq!(verdict(&card), fatal);
    }

    #[test]
    fn without_the_allocation_limit_only_a_small_tree_is_certain() {
        let mut card = table("milkyway-nbody.tsv")[0].card();
        card.device.extras.max_allocation = Fact::default();
        let runs = |bodies| {
            judge(
                DeviceView { release: Release::Nbody193, card: &card },
                &Workunit { bodies, ..Workunit::default() },
            )
            .runs
        };
        assert_eq!([40_000, 40_000_000].map(runs), [Some(true), None]);
    }
}
