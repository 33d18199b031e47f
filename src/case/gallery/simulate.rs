//! A card, a CPU and a system, as a client would report them.

use super::cards::Card;
use super::systems::{ANDROID, APPLE_SILICON, Cpu, System, WINDOWS};
use crate::case::{Settings, make_idle, resolve};
use crate::host::{
    Coproc, Device, DeviceKind, DisplayAdapter, Distro, Fact, GB, Host, Inventory, Machine, OpenCl,
    Platform, Rough, Version,
};

pub struct Simulated {
    pub name: String,
    pub host: Host,
}

pub fn simulate(card: Card, cpu: Cpu, system: System, client: Version) -> Simulated {
    let machine = machine(&card, &cpu, &system, client);
    let host = Host { machine, inventory: Some(inventory(&card)), ..Host::default() };
    let mut host = resolve(&host, None, &Settings::default()).host;
    for gpu in &mut host.gpus {
        add_vendors_interface(&card, &mut gpu.card);
    }
    host.coprocs = crate::client::report(&host.gpus, Some(client));
    host.inventory = None;
    make_idle(&mut host);
    let name = if system.platform == APPLE_SILICON.platform {
        format!("{} on {}.x", card.short_name(), client.0)
    } else {
        format!("{} on {}", card.short_name(), system.label)
    };
    Simulated { name, host }
}

fn text(value: &str) -> Fact<String> {
    Fact::inferred(value.to_owned())
}

fn machine(card: &Card, cpu: &Cpu, system: &System, client: Version) -> Machine {
    let has_docker = client >= Version(8, 2, 0) && system.platform != ANDROID.platform;
    let mut distros = Vec::new();
    if has_docker && system.platform == WINDOWS.platform {
        distros.push(Distro {
            is_boincs: true,
            version: 4.0,
            libc: 242.0,
            has_docker: true,
            ..Distro::default()
        });
    }
    Machine {
        client: Fact::inferred(client),
        os_name: text(system.os_name),
        os_version: text(system.os_version),
        platform: text(system.platform),
        alt_platforms: Fact::inferred(
            system.alt_platforms.iter().map(|&name| name.to_owned()).collect(),
        ),
        cpu_vendor: text(cpu.vendor),
        cpu_model: text(cpu.model.unwrap_or(card.model)),
        cpu_features: text(cpu.features),
        brand: text(""),
        virtualbox: text(if cpu.has_virtualisation { "7.2.4" } else { "" }),
        docker: text(if has_docker { "5.6.2" } else { "" }),
        cpus: Fact::inferred(cpu.threads),
        cpu_flops: Fact::inferred(4.5e9),
        memory: Fact::inferred(Rough::exact(cpu.gigabytes * GB)),
        max_cpus_percent: Fact::inferred(100.0),
        ram_busy_percent: Fact::inferred(50.0),
        ram_idle_percent: Fact::inferred(90.0),
        vm_extensions_disabled: Fact::inferred(false),
        docker_switched_off: Fact::inferred(false),
        wsl_switched_off: Fact::inferred(false),
        wsl: Fact::inferred(distros),
        ..Machine::default()
    }
}

fn inventory(card: &Card) -> Inventory {
    let opencl = OpenCl {
        name: text(card.model),
        vendor: text(card.vendor),
        device_version: text(card.opencl),
        extensions: text(if card.has_doubles { "cl_khr_fp64" } else { "" }),
        double_precision: Fact::inferred(card.has_doubles),
        global_memory: Fact::inferred(Rough::exact((card.gigabytes * GB).round())),
        compute_units: Fact::inferred(card.compute_units),
        clock_mhz: Fact::inferred(card.clock_mhz),
        nv_major: Fact::inferred(card.cuda.map_or(0, |cuda| cuda.major)),
        nv_minor: Fact::inferred(card.cuda.map_or(0, |cuda| cuda.minor)),
        amd_simds: Fact::inferred(0),
        ..OpenCl::default()
    };
    let devices = vec![Device { kind: DeviceKind::Gpu, opencl, ..Device::default() }];
    let adapter = DisplayAdapter {
        model: card.model.to_owned(),
        cores: Some(card.compute_units),
        metal: Some(card.metal),
        ..DisplayAdapter::default()
    };
    Inventory {
        platforms: Some(vec![Platform { devices, ..Platform::default() }]),
        is_whole: true,
        displays: (card.metal > 0).then(|| vec![adapter]),
        ..Inventory::default()
    }
}

fn add_vendors_interface(card: &Card, coproc: &mut Coproc) {
    coproc.cal.present = Fact::inferred(false);
    if let Some(cuda) = card.cuda {
        coproc.cuda.present = Fact::inferred(true);
        coproc.cuda.version = Fact::inferred(cuda.version);
        coproc.cuda.driver = Fact::inferred(cuda.driver);
        coproc.cuda.major = Fact::inferred(cuda.major);
        coproc.cuda.minor = Fact::inferred(cuda.minor);
        coproc.cuda.total_memory = coproc.opencl.global_memory.clone();
    }
}
