//! A GPU's figures where the input gives only its name, driver and one amount of memory.

use super::check::Memory;
use super::models;
use super::server_view::{Interval, ServerView};
use crate::host::{Coproc, Fact, Group, MB, Origin, Os, Version};

fn between(low: f64, high: f64) -> Interval {
    Interval { low, value: if low == high { low } else { f64::NAN }, high }
}

fn by_model<T>(value: Option<T>) -> Fact<T> {
    Fact::new(value, Origin::ByModel)
}

impl ServerView<'_> {
    /// On a Mac the number is a library's version, and without CUDA it is 0.
    fn nvidia_driver(&self, gpu: &Coproc) -> Option<i64> {
        gpu.cuda
            .driver
            .value()
            .filter(|&driver| driver >= 10_000 && self.host.os() != Some(Os::Macos))
    }

    pub(super) fn inferred_capability(&self, gpu: &Coproc) -> Fact<Interval> {
        // A host has one NVIDIA entry, and many classes ask.
        let range = self.capability.get_or_init(|| {
            let model = gpu.model.text().filter(|_| gpu.cuda.present.is_true())?;
            let all = models::capabilities(model, self.nvidia_driver(gpu));
            Some(between((*all.first()?).into(), (*all.last()?).into()))
        });
        by_model(*range)
    }

    pub(super) fn inferred_cuda_version(&self, gpu: &Coproc) -> Fact<Interval> {
        by_model(
            self.nvidia_driver(gpu)
                .map(models::cuda_versions)
                .map(|[low, high]| between(low, high)),
        )
    }

    pub(super) fn double_precision(&self, gpu: &Coproc) -> Fact<bool> {
        // Whoever has a log can also give the request, which tells for certain.
        if gpu.opencl.double_precision.is_unknown() && gpu.opencl.is_summary() {
            return by_model(models::has_double_precision(gpu, self.host.os()));
        }
        gpu.opencl.double_precision.clone()
    }

    /// From the figure of the vendor's own interface.
    pub(super) fn inferred_memory(&self, kind: Memory, gpu: &Coproc) -> Fact<Interval> {
        const UNCAPPED: Version = Version(7, 20, 0);
        const CAP: std::ops::Range<f64> = 4095.0 * MB..4097.0 * MB;
        let known = match gpu.group {
            Group::Nvidia => gpu.cuda.total_memory.value().map(Interval::from),
            Group::Amd => {
                gpu.cal.local_ram_mb.value().map(|megabytes| Interval::from(megabytes).times(MB))
            }
            _ => None,
        };
        by_model(known.and_then(|known| match (kind, gpu.group) {
            // What was free at the start can be far less than the card has.
            (Memory::Available, _) => Some(between((known.low / 2.0).min(2048.0 * MB), known.high)),
            (Memory::OpenCl, _) if !gpu.has_opencl.is_true() => None,
            // The client copies one of AMD's figures to the other.
            (Memory::OpenCl, Group::Amd) => Some(known),
            (Memory::OpenCl, _) => {
                let is_capped =
                    CAP.contains(&known.value) && self.host.machine.client.value() < Some(UNCAPPED);
                let high = if is_capped { f64::INFINITY } else { 1.1 * known.high };
                Some(Interval { low: 0.9 * known.low, value: known.value, high })
            }
            _ => None,
        }))
    }
}
