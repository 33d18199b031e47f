//! The coprocessors that a request holds, once the devices are selected.

use super::select::best;
use super::{MOST_COPROCS, flops};
use crate::host::{Coproc, Fact, Fill, Gpu, Group, MB, Rough, Version};

/// Each named group as its best device with a count, then every other device on its own.
pub fn report(gpus: &[Gpu], client: Option<Version>) -> Vec<Coproc> {
    let used =
        |group: Group| gpus.iter().filter(move |gpu| gpu.card.group == group && gpu.is_used());
    let mut coprocs = Vec::new();
    for group in Group::NAMED {
        if let Some(gpu) = best(used(group)) {
            coprocs.push(coproc(gpu, used(group).count(), client));
        }
    }
    let room = MOST_COPROCS - coprocs.len();
    coprocs.extend(used(Group::Other).take(room).map(|gpu| coproc(gpu, 1, client)));
    coprocs
}

fn coproc(gpu: &Gpu, count: usize, client: Option<Version>) -> Coproc {
    let mut card = gpu.card.clone();
    card.count = Fact::inferred(count as i64);
    match card.group {
        Group::Nvidia if card.cuda.present.is_false() => fill_without_cuda(&mut card, client),
        Group::Amd if card.cal.present.is_false() => fill_without_cal(&mut card),
        Group::AppleGpu => fill_apple(&mut card),
        _ => {}
    }
    if card.group != Group::Other && card.has_opencl.is_false() {
        card.opencl.global_memory.fill_from(&Fact::inferred(Rough::default()));
    }
    card
}

fn fill_without_cuda(card: &mut Coproc, client: Option<Version>) {
    let Coproc { cuda, opencl, .. } = card;
    let zero = Fact::inferred(0);
    cuda.version.fill_from(&zero);
    cuda.driver.fill_from(&zero);
    cuda.total_memory.fill_from(&opencl.global_memory);
    let Some(client) = client else { return };
    // Clients after the 8.2 series take the capability from OpenCL.
    if client < Version(8, 3, 0) {
        cuda.major.fill_from(&zero);
        cuda.minor.fill_from(&zero);
    } else {
        cuda.major.fill_from(&opencl.nv_major);
        cuda.minor.fill_from(&opencl.nv_minor);
    }
}

fn fill_without_cal(card: &mut Coproc) {
    let Coproc { cal, opencl, .. } = card;
    let megabytes = |memory: &Rough| Rough {
        value: (memory.value / MB).floor(),
        margin: (memory.margin / MB).ceil(),
    };
    cal.version.fill_from(&Fact::inferred(String::new()));
    cal.target.fill_from(&Fact::inferred(0));
    cal.ati_libraries.fill_from(&Fact::inferred(false));
    cal.amd_libraries.fill_from(&Fact::inferred(false));
    cal.local_ram_mb.fill_from(&opencl.global_memory.map(megabytes));
}

fn fill_apple(card: &mut Coproc) {
    if card.metal.present.is_true() {
        card.count = Fact::inferred(1);
    } else if card.metal.present.is_false() {
        card.metal.level.fill_from(&Fact::inferred(0));
    }
    // The client works the speed out again for the request, so it can differ from the log's.
    if let Some(flops) = flops::reported(card, Version::NEWEST_CLIENT)
        && Some(flops.value) != card.peak_flops.amount()
    {
        card.peak_flops = Fact::inferred(flops);
    }
}
