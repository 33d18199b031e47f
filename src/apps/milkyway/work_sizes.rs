//! The work sizes that N-body picks for its eight kernels.

use super::device::{Class, Era, as_uint};
use super::{DeviceView, Release, Workunit};

/// The kernels whose sizes other figures depend on.
const BOUNDING_BOX: usize = 0;
const FORCE: usize = 5;
const EXACT_FORCE: usize = 7;

pub struct WorkSizes<'a> {
    view: DeviceView<'a>,
    workunit: &'a Workunit,
    /// The threads of a work group, each at least 1.
    pub local: [i64; 8],
    groups_per_unit: [i64; 8],
}

pub struct GlobalSizes {
    pub sizes: Vec<i64>,
    /// How many of them had to shrink.
    pub clamped: usize,
}

pub fn round_up(value: i64, step: i64) -> i64 {
    (value + step - 1) / step * step
}

impl<'a> WorkSizes<'a> {
    pub fn of(view: DeviceView<'a>, workunit: &'a Workunit) -> Option<Self> {
        let capability = view.capability()?;
        let (mut local, groups_per_unit) = if capability == (1, 3) {
            let force = if workunit.has_quadrupoles && !workunit.is_single { 256 } else { 384 };
            ([256, 288, 256, 512, 256, force, 512, 448], [1; 8])
        } else if capability >= (2, 0) {
            let can_limit_registers =
                view.is(Class::Nvidia)? && view.card.has_extension("cl_nv_compiler_options")?;
            let force = if can_limit_registers && !workunit.has_quadrupoles { 1024 } else { 512 };
            ([1024, 1024, 1024, 1024, 1024, force, 1024, 1024], [1, 1, 1, 1, 1, 1, 4, 4])
        } else if !view.is_of(Era::Gcn)? {
            ([256; 8], [1, 1, 1, 1, 1, 1, 2, 1])
        } else if view.release == Release::Nbody100 {
            ([256; 8], [1, 4, 4, 1, 4, 20, 2, 2])
        } else {
            ([256, 256, 256, 256, 256, 64, 64, 256], [1, 4, 4, 1, 4, 160, 40, 2])
        };
        if view.release != Release::Nbody100 {
            let local_memory = view.card.device.opencl.local_memory.value()?;
            local[BOUNDING_BOX] = fit_bounding_box(local[BOUNDING_BOX], local_memory)?;
        }
        Some(Self { view, workunit, local, groups_per_unit })
    }

    pub fn global(&self) -> Option<GlobalSizes> {
        let device = &self.view.card.device;
        let units = as_uint(&device.opencl.compute_units)?;
        let &[x, y, z] = device.extras.work_item_sizes.get()?.first_chunk()?;
        let cap = x.saturating_mul(y).saturating_mul(z).max(0);
        let kernels = self.local.iter().zip(self.groups_per_unit);
        let mut sizes: Vec<_> = kernels.map(|(threads, groups)| threads * groups * units).collect();
        if self.view.release == Release::Nbody100
            && self.workunit.ignores_responsiveness
            && self.view.is_of(Era::Gcn)?
        {
            sizes[FORCE] = round_up(self.workunit.bodies, self.local[FORCE]);
        }
        let mut clamped = 0;
        for (size, threads) in sizes.iter_mut().zip(self.local) {
            if *size > cap {
                *size = cap / threads * threads;
                clamped += 1;
            }
        }
        Some(GlobalSizes { sizes, clamped })
    }

    pub fn effective_bodies(&self) -> i64 {
        let bodies = self.workunit.bodies;
        if self.workunit.is_exact { round_up(bodies, self.local[EXACT_FORCE]) } else { bodies }
    }

    /// The deepest tree for which the force kernel has enough local memory.
    pub fn max_depth(&self) -> Option<i64> {
        let real_bytes = if self.workunit.is_single { 4 } else { 8 };
        let warps = self.local[FORCE] / self.view.warp_size()?;
        let reported = self.view.card.device.opencl.local_memory.value()?;
        let local_memory = if reported == 0 { 16_384 } else { reported };
        let fixed_reals = if self.view.release == Release::Nbody100 { 1 } else { 14 };
        let fixed_bytes = 4 + real_bytes * fixed_reals + 24 * warps;
        let reals_per_level = if self.workunit.has_quadrupoles { 7 } else { 1 };
        let bytes_per_level = warps * (8 + real_bytes * reals_per_level);
        let levels = local_memory.checked_sub(fixed_bytes)?.checked_div(bytes_per_level)?;
        (levels > 0).then(|| (levels - 1).min(128))
    }
}

/// With room for fewer than two threads, the application's result is undefined.
fn fit_bounding_box(threads: i64, local_memory: i64) -> Option<i64> {
    const BYTES_PER_THREAD: i64 = 48;
    if BYTES_PER_THREAD * threads < local_memory {
        return Some(threads);
    }
    let power_of_two = (local_memory / BYTES_PER_THREAD).checked_ilog2()?;
    Some(1 << power_of_two.checked_sub(1)?)
}
