//! What the client makes of CUDA's devices.

use super::flops;
use crate::host::{
    Coproc, Cuda, CudaDevice, CudaListing, Fact, Fill, Gpu, Group, Rough, Use, Version, dotted,
    packed_driver,
};
use crate::source::Sorting;

/// From here on the client asks for memory through CUDA's 64-bit calls. The one for free memory
/// fails on a real driver, with error 201, so the client reports the total as available.
const WIDE_CUDA_MEMORY: Version = Version(7, 20, 0);

/// CUDA's cards take the first NVIDIA numbers, each with the OpenCL device of its name.
pub fn add_cuda(listing: &CudaListing, client: Version, gpus: &mut Vec<Gpu>) {
    let is_nvidia = |gpu: &mut Gpu| gpu.card.group == Group::Nvidia;
    let mut unpaired: Vec<_> = gpus.extract_if(.., is_nvidia).map(|gpu| gpu.card).collect();
    let is_real =
        |device: &&CudaDevice| device.major.value().is_none_or(|major| (1..=100).contains(&major));
    let devices: Vec<_> = listing.devices.iter().filter(is_real).collect();
    let mut cards: Vec<_> = devices.iter().map(|device| card(listing, device, client)).collect();

    let mut in_bus_order: Vec<_> = devices.iter().zip(&mut cards).collect();
    in_bus_order.order_by_key(|(device, _)| device.pci_bus.value());
    for (_, card) in in_bus_order {
        if let Some(twin) = unpaired.iter().position(|other| other.name() == card.name()) {
            card.opencl = unpaired.remove(twin).opencl;
            card.has_opencl = Fact::inferred(true);
        }
    }
    for card in &mut unpaired {
        card.cuda.present = Fact::inferred(false);
    }
    let numbered = (0..).zip(cards.into_iter().chain(unpaired));
    gpus.splice(..0, numbered.map(|(number, card)| Gpu { number, state: Use::Undecided, card }));
}

fn card(listing: &CudaListing, device: &CudaDevice, client: Version) -> Coproc {
    let is_32_bit = client < WIDE_CUDA_MEMORY;
    let most = if is_32_bit { f64::from(u32::MAX) } else { f64::INFINITY };
    let bytes = |memory: &Fact<i64>| memory.map(|&bytes| Rough::exact((bytes as f64).min(most)));
    let mut card = Coproc::new(Group::Nvidia, "");
    card.at = device.name.span();
    card.model = device.name.clone();
    card.has_opencl = Fact::inferred(false);
    card.cuda = Cuda {
        present: Fact::inferred(true),
        version: listing.version.clone(),
        driver: listing.driver.map(|version| driver_number(version)),
        total_memory: bytes(&device.total_memory),
        major: device.major.clone(),
        minor: device.minor.clone(),
        clock_khz: device.clock_khz.clone(),
        multiprocessors: device.multiprocessors.clone(),
    };
    if is_32_bit {
        card.available_ram = bytes(&device.free_memory);
    }
    card.available_ram.fill_from(&card.cuda.total_memory);
    card.peak_flops = Fact::maybe(flops::through_cuda(&card.cuda, client));
    card
}

/// Without NVML the text is empty, and the client reports 0.
fn driver_number(version: &str) -> i64 {
    dotted(version).map_or(0, |[major, minor]| packed_driver(major, minor) as i64)
}
