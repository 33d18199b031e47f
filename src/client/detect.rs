//! From a driver's devices to the GPUs that a client would list.

use super::cuda::add_cuda;
use super::{Client, FALLBACK_FLOPS, flops, group_of_vendor, reason_dropped};
use crate::host::{
    Coproc, Device, DeviceKind, DisplayAdapter, Fact, Fill, Gpu, Group, Host, Inventory, OpenCl,
    OpenClCpu, Origin, Os, Platform, Rough, Use,
};

const MOST_PLATFORMS: usize = 16;
const MOST_DEVICES: usize = 64;

/// An empty name or vendor ends the client's queries, and the device is kept as it is.
fn is_blank(opencl: &OpenCl) -> bool {
    opencl.name.text() == Some("") || opencl.vendor.text() == Some("")
}

/// Fills in `host.gpus`, still to be selected, and the OpenCL CPUs.
pub fn detect(inventory: &Inventory, client: Client, host: &mut Host) {
    let mut gpus = Vec::new();
    let mut cpus = Vec::new();
    let platforms = inventory.platforms.iter().flatten().take(MOST_PLATFORMS);
    for platform in platforms.filter(|platform| !platform.version_failed) {
        for device in kept_devices(platform, &[DeviceKind::Cpu], client) {
            let opencl = as_stored(platform, device);
            cpus.push(OpenClCpu { platform_vendor: platform.vendor.clone(), opencl });
        }
        for device in kept_devices(platform, &[DeviceKind::Gpu, DeviceKind::Accelerator], client) {
            add_gpu(card(as_stored(platform, device), device, client), &mut gpus);
        }
    }
    if inventory.platforms.is_none() && !inventory.has_no_library {
        for adapter in inventory.displays.iter().flatten() {
            add_gpu(card_of_adapter(adapter, client), &mut gpus);
        }
    } else if inventory.is_whole {
        host.machine.opencl_cpus.fill_from(&Fact::inferred(cpus));
    }
    if client.has_apple_group()
        && let Some(displays) = &inventory.displays
    {
        add_metal(displays, &mut gpus);
    }
    if let Some(listing) = &inventory.cuda {
        add_cuda(listing, client.version, &mut gpus);
    }
    host.gpus = gpus;
    let is_whole =
        inventory.is_whole || inventory.platforms.is_none() && inventory.displays.is_some();
    host.listed = if is_whole { Group::ALL.to_vec() } else { Vec::new() };
}

fn kept_devices<'a>(
    platform: &'a Platform,
    kinds: &'a [DeviceKind],
    client: Client,
) -> impl Iterator<Item = &'a Device> {
    let listed = platform.devices.iter().filter(move |device| kinds.contains(&device.kind));
    listed.take(MOST_DEVICES).filter(move |device| reason_dropped(device, client.version).is_none())
}

/// Devices are numbered within their group, and each one outside the named groups is number 0.
fn add_gpu(card: Coproc, gpus: &mut Vec<Gpu>) {
    let number = match card.group {
        Group::Other => 0,
        group => gpus.iter().filter(|gpu| gpu.card.group == group).count() as i64,
    };
    gpus.push(Gpu { number, state: Use::Undecided, card });
}

/// Answers pass through `coproc_info.xml` unescaped, which trims them and cuts them at `<`.
fn as_stored(platform: &Platform, device: &Device) -> OpenCl {
    let stored = |text: &Fact<String>| {
        text.map(|text| text.split('<').next().unwrap_or_default().trim().to_owned())
    };
    let mut opencl = device.opencl.clone();
    if is_blank(&opencl) {
        opencl.clock_mhz = Fact::inferred(0);
        opencl.compute_units = Fact::inferred(0);
        opencl.vendor = Fact::inferred(String::new());
        opencl.device_version = Fact::inferred(String::new());
        opencl.global_memory = Fact::inferred(Rough::default());
        opencl.double_precision = Fact::inferred(false);
    } else if opencl.has_amd_queries() == Some(true)
        && device.extras.board_name.text().is_some_and(|name| !name.is_empty())
    {
        opencl.name = device.extras.board_name.clone();
    }
    if device.error("CL_DEVICE_DOUBLE_FP_CONFIG").is_some() {
        opencl.double_precision = Fact::inferred(false);
    }
    opencl.platform_version =
        platform.version.map(|text| crate::source::prefix(text, 63).to_owned());
    for text in [
        &mut opencl.name,
        &mut opencl.vendor,
        &mut opencl.device_version,
        &mut opencl.driver_version,
    ] {
        *text = stored(text);
    }
    opencl
}

/// CUDA and CAL stay unknown, since OpenCL does not tell of them.
fn card(opencl: OpenCl, device: &Device, client: Client) -> Coproc {
    let group = group_of_vendor(opencl.vendor.text().unwrap_or_default(), client.has_apple_group());
    let mut card = Coproc::new(group, opencl.name.text().unwrap_or_default());
    card.at = device.at;
    card.model = opencl.name.clone();
    card.has_opencl = Fact::inferred(true);
    card.available_ram = opencl.global_memory.clone();
    card.opencl = opencl;
    card.peak_flops = Fact::maybe(flops::reported(&card, client.version));
    if client.os == Some(Os::Macos) {
        card.cal.present = Fact::inferred(false);
    }
    card
}

fn card_of_adapter(adapter: &DisplayAdapter, client: Client) -> Coproc {
    let vendor = adapter.vendor.as_deref().unwrap_or(&adapter.model);
    let mut card = Coproc::new(group_of_vendor(vendor, client.has_apple_group()), &adapter.model);
    let origin = Origin::at(adapter.at);
    card.at = adapter.at;
    card.model = Fact::new(Some(adapter.model.clone()), origin);
    // macOS rounds this figure, and OpenCL reports a little less.
    card.available_ram =
        Fact::new(adapter.memory.map(|value| Rough { value, margin: value / 8.0 }), origin);
    card.cal.present = Fact::inferred(false);
    card
}

/// What the client reads in the output of `system_profiler`.
struct MetalGpu<'a> {
    adapter: &'a DisplayAdapter,
    cores: i64,
    level: i64,
}

/// The last of each of three lines wins, all three must be there, and the model must be Apple's.
fn metal_gpu(displays: &[DisplayAdapter]) -> Option<MetalGpu<'_>> {
    Some(MetalGpu {
        adapter: displays.last().filter(|adapter| adapter.model.contains("Apple"))?,
        cores: displays.iter().rev().find_map(|adapter| adapter.cores)?,
        level: displays.iter().rev().find_map(|adapter| adapter.metal)?,
    })
}

fn add_metal(displays: &[DisplayAdapter], gpus: &mut Vec<Gpu>) {
    let found = metal_gpu(displays);
    // With Metal alone, the client still reports the GPU.
    if let Some(found) = &found
        && gpus.iter().all(|gpu| gpu.card.group != Group::AppleGpu)
    {
        let mut card = Coproc { at: found.adapter.at, ..Coproc::new(Group::AppleGpu, "") };
        card.has_opencl = Fact::inferred(false);
        card.peak_flops = Fact::inferred(Rough::exact(FALLBACK_FLOPS));
        card.available_ram = Fact::inferred(Rough::default());
        add_gpu(card, gpus);
    }
    let origin = Origin::at(displays.last().and_then(|adapter| adapter.at));
    for Gpu { card, .. } in gpus.iter_mut().filter(|gpu| gpu.card.group == Group::AppleGpu) {
        card.metal.present = Fact::new(Some(found.is_some()), origin);
        card.metal.cores = Fact::new(Some(found.as_ref().map_or(0, |found| found.cores)), origin);
        card.metal.level = Fact::new(Some(found.as_ref().map_or(0, |found| found.level)), origin);
        if let Some(found) = &found {
            card.model = Fact::new(Some(found.adapter.model.clone()), origin);
        }
    }
}
