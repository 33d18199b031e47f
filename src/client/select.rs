//! Which devices count, and the coprocessors that the request then holds.

use super::flops;
use crate::host::{Coproc, Fact, Fill, Gpu, Group, Host, HostEvent, MB, Rough, Use, Version};

/// The client's table has eight slots, and the CPU takes one.
pub const MOST_COPROCS: usize = 7;

/// Greater is better. Without CUDA or CAL, a weak GPU with more memory beats a fast one.
fn merit(card: &Coproc) -> [f64; 4] {
    let number = |fact: &Fact<i64>| fact.value().unwrap_or_default() as f64;
    let memory = card.available_ram.amount().unwrap_or_default();
    let flops = card.peak_flops.amount().unwrap_or_default();
    if card.cuda.present.is_true() {
        [
            1e6 + number(&card.cuda.major) * 100.0 + number(&card.cuda.minor),
            number(&card.cuda.version),
            memory,
            flops,
        ]
    } else if card.cal.present.is_true() {
        [1e6, 0.0, memory, flops]
    } else {
        [card.opencl.version().value().unwrap_or_default(), 0.0, memory, flops]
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
    let bests = Group::NAMED.map(|group| {
        best(host.gpus.iter().filter(|gpu| gpu.card.group == group && !is_ignored(gpu)))
            .map(|gpu| merit(&gpu.card))
    });
    let mut room = MOST_COPROCS - bests.iter().flatten().count();
    let mut counts = |gpu: &Gpu| match bests.get(gpu.card.group as usize) {
        _ if is_ignored(gpu) => false,
        Some(best) => best.is_some_and(|[kind, version, memory, _]| {
            let ours = merit(&gpu.card);
            counts_all
                || [ours[0], ours[1]] == [kind, version]
                    && (0.7 * memory..=1.4 * memory).contains(&ours[2])
        }),
        None => room.checked_sub(1).map(|left| room = left).is_some(),
    };
    let states: Vec<_> =
        host.gpus.iter().map(|gpu| if counts(gpu) { Use::Used } else { Use::Unused }).collect();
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
