//! Simulated hosts, for seeing whom a class lets in. Their devices go through the same client
//! rules as a real probe; the figures are plausible, not measured.

use std::sync::OnceLock;

use super::{Settings, resolve::resolve};
use crate::host::{
    Device, DeviceKind, DisplayAdapter, Fact, GB, Group, Host, Inventory, Machine, OpenCl,
    Platform, Rough, Version,
};

pub struct Simulated {
    pub name: String,
    pub host: Host,
}

struct System {
    os_name: &'static str,
    os_version: &'static str,
    platform: &'static str,
    cpu_vendor: &'static str,
    /// `None` where CPU and GPU are one chip, with one name.
    cpu_model: Option<&'static str>,
    cpu_features: &'static str,
}

const CORE_I7: Option<&str> = Some("Intel(R) Core(TM) i7-9700");
const X86: &str = "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx avx2 vmx";

const APPLE_SILICON: System = System {
    os_name: "Darwin",
    os_version: "24.1.0",
    platform: "arm64-apple-darwin",
    cpu_vendor: "Apple",
    cpu_model: None,
    cpu_features: "arm64 neon fpu sse sse2 pni ssse3 sse4_1 sse4_2",
};

const INTEL_MAC: System = System {
    os_name: "Darwin",
    os_version: "22.6.0",
    platform: "x86_64-apple-darwin",
    cpu_vendor: "GenuineIntel",
    cpu_model: CORE_I7,
    // The Mac client reads only `machdep.cpu.features`, which never lists avx2.
    cpu_features: "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx vmx",
};

const WINDOWS: System = System {
    os_name: "Microsoft Windows 11",
    os_version: "Core x64 Edition, (10.00.22631.00)",
    platform: "windows_x86_64",
    cpu_vendor: "GenuineIntel",
    cpu_model: CORE_I7,
    cpu_features: X86,
};

const LINUX: System = System {
    os_name: "Linux Ubuntu",
    os_version: "Ubuntu 24.04.1 LTS [6.8.0-45-generic|libc 2.39]",
    platform: "x86_64-pc-linux-gnu",
    cpu_vendor: "GenuineIntel",
    cpu_model: CORE_I7,
    cpu_features: X86,
};

const ANDROID: System = System {
    os_name: "Android",
    os_version: "5.10.157 (Android 13)",
    platform: "aarch64-android-linux-gnu",
    cpu_vendor: "ARM",
    cpu_model: Some("ARMv8 Processor"),
    cpu_features: "fp asimd",
};

struct Card {
    model: &'static str,
    vendor: &'static str,
    opencl: &'static str,
    compute_units: i64,
    clock_mhz: i64,
    gigabytes: f64,
    has_doubles: bool,
}

const M1: Card = Card {
    model: "Apple M1",
    vendor: "Apple",
    opencl: "OpenCL 1.2",
    compute_units: 8,
    clock_mhz: 1000,
    gigabytes: 5.33,
    has_doubles: false,
};
const M2: Card = Card { model: "Apple M2", compute_units: 10, gigabytes: 10.67, ..M1 };
const M3: Card = Card { model: "Apple M3", gigabytes: 16.0, ..M2 };
const M4: Card = Card { model: "Apple M4", gigabytes: 11.84, ..M2 };

const RADEON_PRO: Card = Card {
    model: "AMD Radeon Pro 5500M",
    vendor: "AMD",
    opencl: "OpenCL 1.2",
    compute_units: 24,
    clock_mhz: 1450,
    gigabytes: 4.0,
    has_doubles: true,
};

const GEFORCE: Card = Card {
    model: "NVIDIA GeForce RTX 3060",
    vendor: "NVIDIA Corporation",
    opencl: "OpenCL 3.0 CUDA",
    compute_units: 28,
    clock_mhz: 1777,
    gigabytes: 12.0,
    has_doubles: true,
};

const RADEON: Card = Card {
    model: "AMD Radeon RX 6700 XT",
    vendor: "Advanced Micro Devices, Inc.",
    opencl: "OpenCL 2.0 AMD-APP (3617.0)",
    compute_units: 40,
    clock_mhz: 2424,
    gigabytes: 12.0,
    has_doubles: true,
};

const IRIS: Card = Card {
    model: "Intel(R) Iris(R) Xe Graphics",
    vendor: "Intel(R) Corporation",
    opencl: "OpenCL 3.0 NEO",
    compute_units: 96,
    clock_mhz: 1300,
    gigabytes: 6.0,
    has_doubles: false,
};

const MALI: Card = Card {
    model: "Mali-G710 r0p0",
    vendor: "ARM",
    opencl: "OpenCL 3.0",
    compute_units: 7,
    clock_mhz: 848,
    gigabytes: 7.0,
    has_doubles: false,
};

pub fn gallery() -> &'static [Simulated] {
    static HOSTS: OnceLock<Vec<Simulated>> = OnceLock::new();
    HOSTS.get_or_init(|| {
        let newest = Version::NEWEST_CLIENT;
        let mut hosts = Vec::new();
        for client in [newest, Version::LAST_CLIENT_7] {
            for chip in [M1, M2, M3, M4] {
                let name = format!("{} on {}.x", chip.model.trim_start_matches("Apple "), client.0);
                hosts.push(simulate(&name, &APPLE_SILICON, client, &chip));
            }
        }
        hosts.extend([
            simulate("Intel Mac", &INTEL_MAC, newest, &RADEON_PRO),
            simulate("NVIDIA", &LINUX, newest, &GEFORCE),
            simulate("AMD", &WINDOWS, newest, &RADEON),
            simulate("Intel", &WINDOWS, newest, &IRIS),
            simulate("Mali", &ANDROID, newest, &MALI),
        ]);
        hosts
    })
}

fn text(value: &str) -> Fact<String> {
    Fact::inferred(value.to_owned())
}

fn machine(system: &System, client: Version, card: &Card) -> Machine {
    let has_rosetta = system.platform == APPLE_SILICON.platform;
    let alt_platforms = if has_rosetta { vec![INTEL_MAC.platform.to_owned()] } else { Vec::new() };
    Machine {
        client: Fact::inferred(client),
        os_name: text(system.os_name),
        os_version: text(system.os_version),
        platform: text(system.platform),
        alt_platforms: Fact::inferred(alt_platforms),
        cpu_vendor: text(system.cpu_vendor),
        cpu_model: text(system.cpu_model.unwrap_or(card.model)),
        cpu_features: text(system.cpu_features),
        brand: text(""),
        virtualbox: text(""),
        docker: text(""),
        cpus: Fact::inferred(8),
        cpu_flops: Fact::inferred(4.5e9),
        memory: Fact::inferred(Rough::exact(16.0 * GB)),
        max_cpus_percent: Fact::inferred(100.0),
        ram_busy_percent: Fact::inferred(50.0),
        ram_idle_percent: Fact::inferred(90.0),
        vm_extensions_disabled: Fact::inferred(false),
        docker_switched_off: Fact::inferred(false),
        wsl_switched_off: Fact::inferred(false),
        wsl: Fact::inferred(Vec::new()),
        ..Machine::default()
    }
}

fn simulate(name: &str, system: &System, client: Version, card: &Card) -> Simulated {
    let machine = machine(system, client, card);
    let host = Host { machine, inventory: Some(inventory(card)), ..Host::default() };
    let mut host = resolve(&host, None, &Settings::default()).host;
    for gpu in &mut host.gpus {
        let card = &mut gpu.card;
        card.cal.present = Fact::inferred(false);
        if card.group == Group::Nvidia {
            card.cuda.present = Fact::inferred(true);
            card.cuda.version = Fact::inferred(12080);
            card.cuda.driver = Fact::inferred(57099);
            card.cuda.major = Fact::inferred(8);
            card.cuda.minor = Fact::inferred(6);
            card.cuda.total_memory = card.opencl.global_memory.clone();
        }
        card.wants_seconds = Fact::inferred(true);
        card.wants_instances = Fact::inferred(true);
    }
    host.coprocs = crate::client::report(&host.gpus, Some(client));
    host.inventory = None;
    Simulated { name: name.to_owned(), host }
}

fn inventory(card: &Card) -> Inventory {
    let is_nvidia = card.vendor.starts_with("NVIDIA");
    let opencl = OpenCl {
        name: text(card.model),
        vendor: text(card.vendor),
        device_version: text(card.opencl),
        extensions: text(if card.has_doubles { "cl_khr_fp64" } else { "" }),
        double_precision: Fact::inferred(card.has_doubles),
        global_memory: Fact::inferred(Rough::exact((card.gigabytes * GB).round())),
        compute_units: Fact::inferred(card.compute_units),
        clock_mhz: Fact::inferred(card.clock_mhz),
        nv_major: Fact::inferred(if is_nvidia { 8 } else { 0 }),
        nv_minor: Fact::inferred(if is_nvidia { 6 } else { 0 }),
        amd_simds: Fact::inferred(0),
        ..OpenCl::default()
    };
    let devices = vec![Device { kind: DeviceKind::Gpu, opencl, ..Device::default() }];
    let adapter = DisplayAdapter {
        model: card.model.to_owned(),
        cores: Some(card.compute_units),
        metal: Some(3),
        ..DisplayAdapter::default()
    };
    Inventory {
        platforms: Some(vec![Platform { devices, ..Platform::default() }]),
        is_whole: true,
        has_no_library: false,
        displays: (card.vendor == "Apple").then(|| vec![adapter]),
    }
}
