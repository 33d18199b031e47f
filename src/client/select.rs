//! Which devices count, and the coprocessors that the request then holds.

use super::flops;
use crate::host::{Coproc, Fact, Fill, Gpu, Group, Host, HostEvent, MB, Rough, Use, Version};

/// The client's table has eight slots, and the CPU takes one.
pub const MOST_COPROCS: usize = 7;

/// Compared field by field, and greater is better. Without CUDA or CAL, a weak GPU with more memory
/// beats a fast one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    /// The compute capability or OpenCL version. Any GPU with CUDA or CAL is above all without.
    generation: f64,
    cuda_version: f64,
    memory: f64,
    flops: f64,
}

fn merit(card: &Coproc) -> Merit {
    const NATIVE: f64 = 1e6;
    let number = |fact: &Fact<i64>| fact.value().unwrap_or_default() as f64;
    let (generation, cuda_version) = if card.cuda.present.is_true() {
        (
            NATIVE + number(&card.cuda.major) * 100.0 + number(&card.cuda.minor),
            number(&card.cuda.version),
        )
    } else if card.cal.present.is_true() {
        (NATIVE, 0.0)
    } else {
        (card.opencl.version().value().unwrap_or_default(), 0.0)
    };
    Merit {
        generation,
        cuda_version,
        memory: card.available_ram.amount().unwrap_or_default(),
        flops: card.peak_flops.amount().unwrap_or_default(),
    }
}

impl Merit {
    fn is_on_a_par_with(self, best: Self) -> bool {
        self.generation == best.generation
            && self.cuda_version == best.cuda_version
            && (0.7 * best.memory..=1.4 * best.memory).contains(&self.memory)
    }
}

/// The earlier device wins a tie.
fn best<'a>(gpus: impl Iterator<Item = &'a Gpu>) -> Option<&'a Gpu> {
    gpus.reduce(|best, gpu| {
        let (ours, theirs) = (merit(&gpu.card), merit(&best.card));
        if ours > theirs || ours == theirs && gpu.number < best.number { gpu } else { best }
    })
}

/// Decides for each device that no log has already decided.
pub fn select(host: &mut Host) {
    let counts_all = host.saw(&HostEvent::UseAllGpus);
    let is_ignored = |gpu: &Gpu| {
        host.saw(&HostEvent::GpusSwitchedOff)
            || host.saw(&HostEvent::Ignored { group: gpu.card.group, number: gpu.number })
    };
    let best_of =
        |group| best(host.gpus.iter().filter(|gpu| gpu.card.group == group && !is_ignored(gpu)));
    let bests: Vec<_> = Group::NAMED.into_iter().filter_map(best_of).collect();
    let mut room = MOST_COPROCS - bests.len();
    let mut states = Vec::new();
    for gpu in &host.gpus {
        let counts = if is_ignored(gpu) {
            false
        } else if let Some(best) = bests.iter().find(|best| best.card.group == gpu.card.group) {
            counts_all || merit(&gpu.card).is_on_a_par_with(merit(&best.card))
        } else if room > 0 {
            room -= 1;
            true
        } else {
            false
        };
        states.push(if counts { Use::Used } else { Use::Unused });
    }
    for (gpu, state) in
        host.gpus.iter_mut().zip(states).filter(|(gpu, _)| gpu.state == Use::Undecided)
    {
        gpu.state = state;
    }
}

/// Each named group as its best device with a count, then every other device on its own.
pub fn report(gpus: &[Gpu], client: Option<Version>) -> Vec<Coproc> {
    let used =
        |group: Group| gpus.iter().filter(move |gpu| gpu.card.group == group && gpu.is_used());
    let named = Group::NAMED
        .into_iter()
        .filter_map(|group| Some((best(used(group))?, used(group).count())));
    let entries = named.chain(used(Group::Other).map(|gpu| (gpu, 1))).take(MOST_COPROCS);
    entries.map(|(gpu, count)| coproc(gpu.card.clone(), count, client)).collect()
}

fn coproc(mut card: Coproc, count: usize, client: Option<Version>) -> Coproc {
    let (zero, no) = (Fact::inferred(0), Fact::inferred(false));
    card.count = Fact::inferred(count as i64);
    if card.group == Group::Nvidia && card.cuda.present.is_false() {
        card.cuda.version.fill_from(&zero);
        card.cuda.driver.fill_from(&zero);
        card.cuda.total_memory.fill_from(&card.opencl.global_memory);
        // Clients after the 8.2 series take the capability from OpenCL.
        let is_released = client.map(|client| client < Version(8, 3, 0));
        for (part, from_opencl) in [
            (&mut card.cuda.major, &card.opencl.nv_major),
            (&mut card.cuda.minor, &card.opencl.nv_minor),
        ] {
            if let Some(is_released) = is_released {
                part.fill_from(if is_released { &zero } else { from_opencl });
            }
        }
    }
    if card.group == Group::Amd && card.cal.present.is_false() {
        let megabytes = |memory: &Rough| Rough {
            value: (memory.value / MB).floor(),
            margin: (memory.margin / MB).ceil(),
        };
        card.cal.version.fill_from(&Fact::inferred(String::new()));
        card.cal.target.fill_from(&zero);
        card.cal.ati_libraries.fill_from(&no);
        card.cal.amd_libraries.fill_from(&no);
        card.cal.local_ram_mb.fill_from(&card.opencl.global_memory.map(megabytes));
    }
    if card.group != Group::Other && card.has_opencl.is_false() {
        card.opencl.global_memory.fill_from(&Fact::inferred(Rough::default()));
    }
    if card.group == Group::AppleGpu {
        if card.metal.present.is_true() {
            card.count = Fact::inferred(1);
        } else if card.metal.present.is_false() {
            card.metal.level.fill_from(&zero);
        }
        let recomputed = flops::reported(&card, Version::NEWEST_CLIENT);
        if let Some(flops) =
            recomputed.filter(|flops| Some(flops.value) != card.peak_flops.amount())
        {
            card.peak_flops = Fact::inferred(flops);
        }
    }
    card
}
