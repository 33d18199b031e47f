//! Simulated hosts, for seeing whom a class lets in. Their devices go through the same client
//! rules as a real probe; the figures are plausible, not measured.

use std::sync::OnceLock;

use super::{Settings, resolve::resolve};
use crate::host::{
    Device, DeviceKind, DisplayAdapter, Fact, GB, Group, Host, Inventory, OpenCl, Platform, Rough,
    Version,
};

pub struct Simulated {
    pub name: String,
    pub host: Host,
}

/// OS name, OS version, platform, CPU vendor, CPU features.
type System = [&'static str; 5];
const APPLE_SILICON: System = [
    "Darwin",
    "24.1.0",
    "arm64-apple-darwin",
    "Apple",
    "arm64 neon fpu sse sse2 pni ssse3 sse4_1 sse4_2",
];
const X86: &str = "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx avx2 vmx";
const INTEL_MAC: System = ["Darwin", "22.6.0", "x86_64-apple-darwin", "GenuineIntel", X86];
const WINDOWS: System = [
    "Microsoft Windows 11",
    "Core x64 Edition, (10.00.22631.00)",
    "windows_x86_64",
    "GenuineIntel",
    X86,
];
const LINUX: System = [
    "Linux Ubuntu",
    "Ubuntu 24.04.1 LTS [6.8.0-45-generic|libc 2.39]",
    "x86_64-pc-linux-gnu",
    "GenuineIntel",
    X86,
];
const ANDROID: System =
    ["Android", "5.10.157 (Android 13)", "aarch64-android-linux-gnu", "ARM", "fp asimd"];

/// Name, vendor, OpenCL version, compute units, MHz, GB, double precision.
type Card = (&'static str, &'static str, &'static str, i64, i64, f64, bool);

pub fn gallery() -> &'static [Simulated] {
    static HOSTS: OnceLock<Vec<Simulated>> = OnceLock::new();
    HOSTS.get_or_init(|| {
        let new = Version::NEWEST_CLIENT;
        let mut hosts = Vec::new();
        for client in [new, Version::LAST_CLIENT_7] {
            for (chip, cores, memory) in [
                ("Apple M1", 8, 5.33),
                ("Apple M2", 10, 10.67),
                ("Apple M3", 10, 16.0),
                ("Apple M4", 10, 11.84),
            ] {
                let name = format!("{} on {}.x", chip.trim_start_matches("Apple "), client.0);
                hosts.push(simulate(
                    &name,
                    APPLE_SILICON,
                    client,
                    (chip, "Apple", "OpenCL 1.2", cores, 1000, memory, false),
                ));
            }
        }
        hosts.extend([
            simulate(
                "Intel Mac",
                INTEL_MAC,
                new,
                ("AMD Radeon Pro 5500M", "AMD", "OpenCL 1.2", 24, 1450, 4.0, true),
            ),
            simulate(
                "NVIDIA",
                LINUX,
                new,
                (
                    "NVIDIA GeForce RTX 3060",
                    "NVIDIA Corporation",
                    "OpenCL 3.0 CUDA",
                    28,
                    1777,
                    12.0,
                    true,
                ),
            ),
            simulate(
                "AMD",
                WINDOWS,
                new,
                (
                    "AMD Radeon RX 6700 XT",
                    "Advanced Micro Devices, Inc.",
                    "OpenCL 2.0 AMD-APP (3617.0)",
                    40,
                    2424,
                    12.0,
                    true,
                ),
            ),
            simulate(
                "Intel",
                WINDOWS,
                new,
                (
                    "Intel(R) Iris(R) Xe Graphics",
                    "Intel(R) Corporation",
                    "OpenCL 3.0 NEO",
                    96,
                    1300,
                    6.0,
                    false,
                ),
            ),
            simulate(
                "Mali",
                ANDROID,
                new,
                ("Mali-G710 r0p0", "ARM", "OpenCL 3.0", 7, 848, 7.0, false),
            ),
        ]);
        hosts
    })
}

fn text(value: &str) -> Fact<String> {
    Fact::inferred(value.to_owned())
}

fn simulate(name: &str, system: System, client: Version, card: Card) -> Simulated {
    let [os_name, os_version, platform, cpu_vendor, features] = system;
    let is_apple = cpu_vendor == "Apple";
    let mut host = Host { inventory: Some(inventory(card, is_apple)), ..Host::default() };
    let (machine, no) = (&mut host.machine, Fact::inferred(false));
    machine.client = Fact::inferred(client);
    (machine.os_name, machine.os_version, machine.platform) =
        (text(os_name), text(os_version), text(platform));
    machine.alt_platforms =
        Fact::inferred(Vec::from_iter(is_apple.then(|| INTEL_MAC[2].to_owned())));
    machine.cpu_model = text(if is_apple {
        card.0
    } else if cpu_vendor == "ARM" {
        "ARMv8 Processor"
    } else {
        "Intel(R) Core(TM) i7-9700"
    });
    (machine.cpu_vendor, machine.cpu_features) = (text(cpu_vendor), text(features));
    (machine.brand, machine.virtualbox, machine.docker) = (text(""), text(""), text(""));
    (machine.cpus, machine.cpu_flops, machine.memory) =
        (Fact::inferred(8), Fact::inferred(4.5e9), Fact::inferred(Rough::exact(16.0 * GB)));
    (machine.max_cpus_percent, machine.ram_busy_percent, machine.ram_idle_percent) =
        (Fact::inferred(100.0), Fact::inferred(50.0), Fact::inferred(90.0));
    (machine.vm_extensions_disabled, machine.docker_switched_off, machine.wsl_switched_off) =
        (no.clone(), no.clone(), no.clone());
    machine.wsl = Fact::inferred(Vec::new());
    let mut host = resolve(&host, &Settings::default()).host;
    for gpu in &mut host.gpus {
        let card = &mut gpu.card;
        card.cal.present = no.clone();
        if card.group == Group::Nvidia {
            let cuda = &mut card.cuda;
            (cuda.present, cuda.version, cuda.driver) =
                (Fact::inferred(true), Fact::inferred(12080), Fact::inferred(57099));
            (cuda.major, cuda.minor, cuda.total_memory) =
                (Fact::inferred(8), Fact::inferred(6), card.opencl.global_memory.clone());
        }
        (card.wants_seconds, card.wants_instances) = (Fact::inferred(true), Fact::inferred(true));
    }
    host.coprocs = crate::client::report(&host.gpus, Some(client));
    host.inventory = None;
    Simulated { name: name.to_owned(), host }
}

fn inventory(
    (name, vendor, version, units, clock, gigabytes, has_doubles): Card,
    is_apple: bool,
) -> Inventory {
    let is_nvidia = vendor.starts_with("NVIDIA");
    let opencl = OpenCl {
        name: text(name),
        vendor: text(vendor),
        device_version: text(version),
        extensions: text(if has_doubles { "cl_khr_fp64" } else { "" }),
        double_precision: Fact::inferred(has_doubles),
        global_memory: Fact::inferred(Rough::exact((gigabytes * GB).round())),
        compute_units: Fact::inferred(units),
        clock_mhz: Fact::inferred(clock),
        nv_major: Fact::inferred(if is_nvidia { 8 } else { 0 }),
        nv_minor: Fact::inferred(if is_nvidia { 6 } else { 0 }),
        amd_simds: Fact::inferred(0),
        ..OpenCl::default()
    };
    let devices = vec![Device { kind: DeviceKind::Gpu, opencl, ..Device::default() }];
    let adapter = DisplayAdapter {
        model: name.to_owned(),
        cores: Some(units),
        metal: Some(3),
        ..DisplayAdapter::default()
    };
    Inventory {
        platforms: Some(vec![Platform { devices, ..Platform::default() }]),
        is_whole: true,
        has_no_library: false,
        displays: is_apple.then(|| vec![adapter]),
    }
}
