//! A GPU's speed as the server takes it, which is its own estimate where the request says 0.

use super::{Server, ServerView};
use crate::client::{FALLBACK_FLOPS, nvidia_operations};
use crate::host::{Coproc, Fact, Group, OpenCl, Rough};

impl ServerView<'_> {
    pub fn gpu_flops(&self, gpu: &Coproc) -> Fact<Rough> {
        gpu.peak_flops.and_then(|&flops| {
            if flops == Rough::default() {
                estimate(gpu, self.server).map(Rough::exact)
            } else {
                Some(flops)
            }
        })
    }
}

fn estimate(gpu: &Coproc, server: Server) -> Option<f64> {
    match gpu.group {
        Group::Nvidia => estimate_nvidia(gpu, server),
        Group::Amd => estimate_amd(gpu),
        Group::AppleGpu if gpu.opencl.compute_units.value()? == 0 => Some(FALLBACK_FLOPS),
        Group::IntelGpu | Group::AppleGpu => Some(cycles(&gpu.opencl)? * 8.0),
        Group::Other => Some(0.0),
    }
}

fn estimate_nvidia(gpu: &Coproc, server: Server) -> Option<f64> {
    let Coproc { cuda, opencl, .. } = gpu;
    let has_cuda_clock = cuda.clock_khz.value()? != 0;
    let cycles = if has_cuda_clock {
        number(&cuda.clock_khz)? * 1e3 * number(&cuda.multiprocessors)?
    } else {
        cycles(opencl)?
    };
    if !has_cuda_clock && opencl.nv_major.value()? == 0 {
        return Some(cycles * 96.0);
    }
    let major = capability_part(&opencl.nv_major, &cuda.major)?;
    let minor = capability_part(&opencl.nv_minor, &cuda.minor)?;
    Some(cycles * nvidia_operations(major, minor, server.traits().has_older_nvidia_table))
}

/// Each part of the compute capability is OpenCL's, unless that is 0.
fn capability_part(of_opencl: &Fact<i64>, of_cuda: &Fact<i64>) -> Option<i64> {
    match of_opencl.value() {
        Some(0) | None => of_cuda.value().or(of_opencl.value()),
        part => part,
    }
}

fn estimate_amd(gpu: &Coproc) -> Option<f64> {
    let Coproc { cal, opencl, .. } = gpu;
    if cal.simds.value()? != 0 {
        let lanes = number(&cal.simds)? * number(&cal.wavefront)?;
        Some(lanes * 5.0 * number(&cal.engine_mhz)? * 1e6)
    } else if opencl.amd_simds.value()? != 0 {
        let lanes = number(&opencl.amd_simds)? * number(&opencl.amd_simd_width)?;
        Some(cycles(opencl)? * lanes * number(&opencl.amd_instruction_width)? * 2.0)
    } else {
        Some(cycles(opencl)? * 80.0)
    }
}

/// The clock cycles of all compute units together, in a second.
fn cycles(opencl: &OpenCl) -> Option<f64> {
    Some(number(&opencl.compute_units)? * number(&opencl.clock_mhz)? * 1e6)
}

fn number(fact: &Fact<i64>) -> Option<f64> {
    fact.value().map(|number| number as f64)
}
