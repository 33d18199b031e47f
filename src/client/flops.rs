//! The peak FLOPS that a client works out from a driver's figures.

use crate::host::{Coproc, Cuda, Group, OpenCl, Rough, Version};

/// What stands in for a speed that cannot be worked out or believed.
pub const FALLBACK_FLOPS: f64 = 1e11;

pub fn is_plausible(flops: f64) -> bool {
    flops > 0.0 && flops <= 1e15
}

/// Cores in a multiprocessor. Older code gives 64 to every unknown capability that ends in `.0`.
fn nvidia_cores(major: i64, minor: i64, is_older_code: bool) -> f64 {
    match (major, minor) {
        (1, _) => 8.0,
        (2, 0) => 32.0,
        (2, _) => 48.0,
        (3, _) => 192.0,
        (5, _) => 128.0,
        (6 | 8, 0) | (7, _) => 64.0,
        (_, 0) if is_older_code => 64.0,
        _ => 128.0,
    }
}

/// What one multiprocessor does in a cycle.
pub fn nvidia_operations(major: i64, minor: i64, is_older_code: bool) -> f64 {
    let per_core = if major == 1 { 3.0 } else { 2.0 };
    nvidia_cores(major, minor, is_older_code) * per_core
}

fn has_older_nvidia_table(client: Version) -> bool {
    client < Version(8, 2, 6)
}

pub fn through_cuda(cuda: &Cuda, client: Version) -> Option<Rough> {
    let operations =
        nvidia_operations(cuda.major.value()?, cuda.minor.value()?, has_older_nvidia_table(client));
    let flops =
        cuda.multiprocessors.value()? as f64 * operations * cuda.clock_khz.value()? as f64 * 1e3;
    Some(Rough::exact(if is_plausible(flops) { flops } else { FALLBACK_FLOPS }))
}

/// The client multiplies these in 32 bits, so an absurd clock wraps around.
fn wrapping(opencl: &OpenCl, per_unit: u32) -> Option<f64> {
    let units = opencl.compute_units.value()? as u32;
    let clock = opencl.clock_mhz.value()? as u32;
    Some(f64::from(units.wrapping_mul(per_unit).wrapping_mul(clock)) * 1e6)
}

fn computed(group: Group, opencl: &OpenCl, client: Version) -> Option<f64> {
    let units = opencl.compute_units.value()? as f64;
    let clock = opencl.clock_mhz.value()? as f64;
    match group {
        Group::Nvidia => match (opencl.nv_major.value()?, opencl.nv_minor.value()?) {
            (0, _) => wrapping(opencl, 96),
            (major, minor) => {
                let operations = nvidia_operations(major, minor, has_older_nvidia_table(client));
                Some(units * operations * clock * 1e6)
            }
        },
        Group::Amd => match opencl.amd_simds.value()? {
            0 => wrapping(opencl, 80),
            simds => {
                let width = opencl.amd_simd_width.value()? as f64
                    * opencl.amd_instruction_width.value()? as f64;
                Some(units * simds as f64 * width * 2.0 * clock * 1e6)
            }
        },
        Group::IntelGpu | Group::AppleGpu => wrapping(opencl, 8),
        Group::Other if client < Version(8, 2, 10) => Some(units * clock * 1_048_576.0),
        Group::Other => {
            let is_qualcomm = opencl.vendor.text()?.to_ascii_lowercase().contains("qualcomm");
            let per_unit = if is_qualcomm { 128.0 } else { 8.0 };
            let clock = if clock == 1.0 { 1000.0 } else { clock };
            Some(units * per_unit * clock * 1e6)
        }
    }
}

/// What the request carries for one device.
pub fn reported(card: &Coproc, client: Version) -> Option<Rough> {
    let flops = computed(card.group, &card.opencl, client)?;
    // The Apple group works its figure out again, without the sanity check.
    let is_kept = is_plausible(flops)
        || card.group == Group::AppleGpu && card.opencl.compute_units.value() != Some(0);
    Some(Rough::exact(if is_kept { flops } else { FALLBACK_FLOPS }))
}
