//! From a driver's devices to the GPUs that a client would list.

use super::cuda::add_cuda;
use super::{Client, flops, group_of_vendor};
use crate::host::{
    Coproc, Device, DeviceKind, DisplayAdapter, Fact, Fill, Gpu, Group, Host, Inventory, OpenCl,
    OpenClCpu, Origin, Os, Platform, Rough, Use, Version,
};

const MOST_PLATFORMS: usize = 16;
const MOST_DEVICES: usize = 64;

/// Queries beyond the names whose failure costs the device.
const VITAL_QUERIES: [&str; 18] = [
    "CL_DEVICE_VENDOR_ID",
    "CL_DEVICE_AVAILABLE",
    "CL_DEVICE_SINGLE_FP_CONFIG",
    "CL_DEVICE_ENDIAN_LITTLE",
    "CL_DEVICE_EXECUTION_CAPABILITIES",
    "CL_DEVICE_EXTENSIONS",
    "CL_DEVICE_GLOBAL_MEM_SIZE",
    "CL_DEVICE_LOCAL_MEM_SIZE",
    "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    "CL_DEVICE_MAX_COMPUTE_UNITS",
    "CL_DEVICE_VERSION",
    "CL_DRIVER_VERSION",
    "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV",
    "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV",
    "CL_DEVICE_BOARD_NAME_AMD",
    "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD",
    "CL_DEVICE_SIMD_WIDTH_AMD",
    "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD",
];

/// An empty name or vendor ends the client's queries, and the device is kept as it is.
fn is_blank(opencl: &OpenCl) -> bool {
    opencl.name.text() == Some("") || opencl.vendor.text() == Some("")
}

/// The query whose failure, or over-long answer, makes the client drop the device without a word.
pub fn reason_dropped(device: &Device, client: Version) -> Option<&'static str> {
    let opencl = &device.opencl;
    let too_long =
        |text: &Fact<String>, room: usize| text.text().is_some_and(|text| text.len() > room);
    let names = [("CL_DEVICE_NAME", &opencl.name), ("CL_DEVICE_VENDOR", &opencl.vendor)];
    for (query, text) in names {
        if device.error(query).is_some() || too_long(text, 255) {
            return Some(query);
        }
        if text.text() == Some("") {
            return None;
        }
    }
    let is_asked = |query: &&str| {
        let needs = |extension| opencl.extensions.contains(extension) == Some(true);
        (!query.ends_with("_NV") || needs("cl_nv_device_attribute_query"))
            && (!query.ends_with("_AMD") || needs("cl_amd_device_attribute_query"))
    };
    let failed =
        VITAL_QUERIES.into_iter().filter(is_asked).find(|query| device.error(query).is_some());
    let precision = ["CL_DEVICE_HALF_FP_CONFIG", "CL_DEVICE_DOUBLE_FP_CONFIG"]
        .into_iter()
        .find(|query| device.error(query).is_some_and(|code| code != -30 && code != -59));
    let driver_room = if client < Version(8, 0, 0) { 31 } else { 511 };
    let lengths = [
        ("CL_DEVICE_EXTENSIONS", &opencl.extensions, 2047),
        ("CL_DEVICE_VERSION", &opencl.device_version, 127),
        ("CL_DRIVER_VERSION", &opencl.driver_version, driver_room),
    ];
    let long = lengths.into_iter().find(|(_, text, room)| too_long(text, *room));
    failed.or(precision).or(long.map(|(query, ..)| query))
}

/// Fills in `host.gpus`, still to be selected, and the OpenCL CPUs.
pub fn detect(inventory: &Inventory, client: Client, host: &mut Host) {
    let (mut gpus, mut cpus) = (Vec::<Gpu>::new(), Vec::new());
    let mut add = |card: Coproc| {
        let earlier =
            gpus.iter().filter(|gpu| gpu.card.group == card.group && card.group != Group::Other);
        gpus.push(Gpu { number: earlier.count() as i64, state: Use::Undecided, card });
    };
    for platform in
        inventory.platforms.iter().flatten().take(MOST_PLATFORMS).filter(|p| !p.version_failed)
    {
        let of_kinds = |kinds: &'static [DeviceKind]| {
            let listed = platform.devices.iter().filter(move |device| kinds.contains(&device.kind));
            listed
                .take(MOST_DEVICES)
                .filter(|device| reason_dropped(device, client.version).is_none())
        };
        cpus.extend(of_kinds(&[DeviceKind::Cpu]).map(|device| OpenClCpu {
            platform_vendor: platform.vendor.clone(),
            opencl: as_stored(platform, device),
        }));
        for device in of_kinds(&[DeviceKind::Gpu, DeviceKind::Accelerator]) {
            add(card(as_stored(platform, device), device, client));
        }
    }
    if inventory.platforms.is_none() && !inventory.has_no_library {
        for adapter in inventory.displays.iter().flatten() {
            add(card_of_adapter(adapter, client));
        }
    } else if inventory.is_whole {
        host.machine.opencl_cpus.fill_from(&Fact::inferred(cpus));
    }
    if let Some(displays) = inventory.displays.as_ref().filter(|_| client.has_apple_group()) {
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

/// Answers pass through `coproc_info.xml` unescaped, which trims them and cuts them at `<`.
fn as_stored(platform: &Platform, device: &Device) -> OpenCl {
    let stored = |text: &Fact<String>| {
        text.map(|text| text.split('<').next().unwrap_or_default().trim().to_owned())
    };
    let mut opencl = device.opencl.clone();
    if is_blank(&opencl) {
        let (zero, empty) = (Fact::inferred(0), Fact::inferred(String::new()));
        (opencl.clock_mhz, opencl.compute_units) = (zero.clone(), zero);
        (opencl.vendor, opencl.device_version) = (empty.clone(), empty);
        opencl.global_memory = Fact::inferred(Rough::default());
        opencl.double_precision = Fact::inferred(false);
    } else if opencl.extensions.contains("cl_amd_device_attribute_query") == Some(true)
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
    let origin = adapter.at.map_or(Origin::Inferred, Origin::Seen);
    card.at = adapter.at;
    card.model = Fact::new(Some(adapter.model.clone()), origin);
    // macOS rounds this figure, and OpenCL reports a little less.
    card.available_ram =
        Fact::new(adapter.memory.map(|value| Rough { value, margin: value / 8.0 }), origin);
    card.cal.present = Fact::inferred(false);
    card
}

/// The last of each of three lines wins, all three must be there, and the model must be Apple's.
fn add_metal(displays: &[DisplayAdapter], gpus: &mut Vec<Gpu>) {
    let last = |value: fn(&DisplayAdapter) -> Option<i64>| displays.iter().rev().find_map(value);
    let adapter = displays.last().filter(|adapter| adapter.model.contains("Apple"));
    let found = adapter.zip(last(|adapter| adapter.cores).zip(last(|adapter| adapter.metal)));
    if let Some((adapter, _)) =
        found.filter(|_| gpus.iter().all(|gpu| gpu.card.group != Group::AppleGpu))
    {
        let mut card = Coproc { at: adapter.at, ..Coproc::new(Group::AppleGpu, "") };
        card.has_opencl = Fact::inferred(false);
        card.peak_flops = Fact::inferred(Rough::exact(1e11));
        card.available_ram = Fact::inferred(Rough::default());
        gpus.push(Gpu { number: 0, state: Use::Undecided, card });
    }
    let origin =
        displays.last().and_then(|adapter| adapter.at).map_or(Origin::Inferred, Origin::Seen);
    let (cores, level) = found.map_or((0, 0), |(_, figures)| figures);
    for card in
        gpus.iter_mut().map(|gpu| &mut gpu.card).filter(|card| card.group == Group::AppleGpu)
    {
        card.metal.present = Fact::new(Some(found.is_some()), origin);
        card.metal.cores = Fact::new(Some(cores), origin);
        card.metal.level = Fact::new(Some(level), origin);
        if let Some((adapter, _)) = found {
            card.model = Fact::new(Some(adapter.model.clone()), origin);
        }
    }
}
