//! Apple GPUs: how fast they are, and which library finds them under which client.

use super::hardware::{Card, Hardware};
use super::lookup::{Call, Generation, LookupResult, five_arguments};
use super::rows::AppleLookup;
use crate::host::{Coproc, DeviceKind, Fact, Group};

/// OpenCL reports 1000 MHz for every chip. The real clocks of M1 and M2 are from
/// github.com/philipturner/metal-benchmarks; those of M3 and M4, from hmc-tech.com, are approximate.
const CLOCKS_MHZ: [(&str, f64); 11] = [
    ("M1", 1278.0),
    ("M1 Pro", 1296.0),
    ("M1 Max", 1296.0),
    ("M1 Ultra", 1296.0),
    ("M2", 1398.0),
    ("M2 Pro", 1398.0),
    ("M2 Max", 1398.0),
    ("M3 Pro", 1398.0),
    ("M3 Max", 1398.0),
    ("M4", 1470.0),
    ("M4 Max", 1678.0),
];

/// 128 arithmetic units, each of which multiplies and adds in one cycle.
const OPERATIONS_PER_CORE: f64 = 256.0;
/// What an 8.x client credits a core with: 8 operations at 1000 MHz.
const CLIENT_FLOPS_PER_CORE: f64 = 8e9;

/// The real single-precision peak, or `None` for a chip without a published clock.
pub fn apple_real_flops(coproc: &Coproc) -> Option<f64> {
    // Asahi Linux adds the chip's code name in brackets.
    let chip = coproc.name().strip_prefix("Apple ")?.split('(').next()?.trim_end();
    let (_, megahertz) = CLOCKS_MHZ.iter().find(|(name, _)| *name == chip && coproc.is_apple())?;
    let counts = [coproc.metal.cores.value(), coproc.opencl.compute_units.value()];
    let counted = counts.into_iter().flatten().find(|&cores| cores > 0);
    let cores = counted.map(|cores| cores as f64).or_else(|| cores_from_peak(coproc))?;
    Some(cores * OPERATIONS_PER_CORE * megahertz * 1e6)
}

/// A peak that is no whole number of cores, such as the fallback of 100 GFLOPS, tells nothing.
fn cores_from_peak(coproc: &Coproc) -> Option<f64> {
    let peak = coproc.peak_flops.value().filter(|_| coproc.group == Group::AppleGpu)?;
    let cores = (peak.value / CLIENT_FLOPS_PER_CORE).round();
    let fits = (cores * CLIENT_FLOPS_PER_CORE - peak.value).abs() <= peak.margin.max(1e6);
    (fits && cores >= 1.0).then_some(cores)
}

pub fn lookup_table(model: &str) -> Vec<AppleLookup> {
    let mut card = Card::default();
    card.device.kind = DeviceKind::Gpu;
    card.device.opencl.vendor = Fact::inferred("Apple".to_owned());
    let hardware = Hardware { cards: vec![card], ..Hardware::default() };
    let finds = |library, gpu_type: Option<&str>| {
        let call = Call {
            gpu_type: gpu_type.map(str::to_owned),
            index: Some(0),
            sees_all: true,
            ..Call::default()
        };
        five_arguments(library, &call, &hardware)
            .map(|outcome| matches!(outcome, LookupResult::Found { .. }))
    };
    let clients = [
        ("before 7.4.10", None, None),
        ("7.4.10 to 7.24.3", Some(model), Some("Apple")),
        ("8.0.0 on, macOS", Some("apple_gpu"), Some("apple_gpu")),
        ("7.4.10 on, Linux (Asahi)", Some(model), Some("Apple")),
    ];
    let rows = clients.into_iter().map(|(client, scheduled_as, gpu_type)| AppleLookup {
        client: client.to_owned(),
        scheduled_as: scheduled_as.map(str::to_owned),
        gpu_type: gpu_type.map(str::to_owned),
        old_library_finds: finds(Generation::ChecksClient, gpu_type),
        new_library_finds: finds(Generation::RenamesApple, gpu_type),
    });
    rows.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::Rough;

    fn gflops(group: Group, model: &str, cores: Option<i64>, peak: f64) -> Option<f64> {
        let mut coproc = Coproc::new(group, model);
        coproc.model = Fact::inferred(model.to_owned());
        coproc.opencl.compute_units = Fact::maybe(cores);
        coproc.peak_flops = Fact::inferred(Rough { value: peak, margin: 5e8 });
        apple_real_flops(&coproc).map(|flops| (flops / 1e9).round())
    }

    #[test]
    fn real_speed_needs_a_clock_and_a_core_count() {
        assert_eq!(gflops(Group::Other, "Apple M2", Some(10), 1e10), Some(3579.0));
        assert_eq!(gflops(Group::Other, "Apple M1 Max (G13C C0)", Some(32), 0.0), Some(10617.0));
        assert_eq!(gflops(Group::AppleGpu, "Apple M1", None, 64e9), Some(2617.0));
        assert_eq!(gflops(Group::AppleGpu, "Apple M1", None, 100e9), None);
        assert_eq!(gflops(Group::Other, "Apple M1", None, 8e9), None);
        assert_eq!(gflops(Group::AppleGpu, "Apple M4 Pro", Some(20), 160e9), None);
    }

    #[test]
    fn no_library_serves_both_kinds_of_client() {
        let cells: Vec<_> = lookup_table("Apple M2")
            .iter()
            .map(|row| row.old_library_finds.zip(row.new_library_finds))
            .collect();
        assert_eq!(cells, [None, Some((true, false)), Some((false, true)), Some((true, false))]);
    }
}
