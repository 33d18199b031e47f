//! The settings that replace one of the host's facts.

use super::keys::{number, switch};
use crate::host::{Coproc, Fact, Group, Host, MB, Rough, Version, packed_driver};

/// Whether the key is that of a fact, and the value suits it.
pub fn is_override(key: &str, value: &str) -> bool {
    override_fact(key, value, &mut Host::default()).is_some()
        || override_gpu(key, value, &mut Coproc::default()).is_some()
}

/// `None` for another key, or for a value that does not suit this one.
pub fn override_fact(key: &str, value: &str, host: &mut Host) -> Option<()> {
    let machine = &mut host.machine;
    let text = Fact::assumed(value.to_owned());
    match key {
        "cpus" => {
            machine.cpus = Fact::assumed(value.parse().ok().filter(|&cpus| cpus > 0)?);
            machine.max_cpus_percent = Fact::assumed(0.0);
        }
        "cpu_flops" => machine.cpu_flops = Fact::assumed(number(value)?),
        "cpu_vendor" => machine.cpu_vendor = text,
        "cpu_model" => machine.cpu_model = text,
        "cpu_features" => {
            machine.cpu_features = text;
            machine.cpu_features_cut = Fact::assumed(false);
        }
        "ram_mb" => {
            machine.memory = Fact::assumed(Rough::exact(number(value)? * MB));
            machine.ram_busy_percent = Fact::assumed(0.0);
            machine.ram_idle_percent = Fact::assumed(0.0);
        }
        "os_version" => machine.os_version = text,
        "platform" => machine.platform = text,
        "virtualbox" => machine.virtualbox = text,
        "docker" => machine.docker = text,
        _ => return None,
    }
    Some(())
}

/// `None` for another key, or for a value that does not suit this one.
pub fn override_gpu(key: &str, value: &str, card: &mut Coproc) -> Option<()> {
    match key {
        "gpu_double_precision" => card.opencl.double_precision = Fact::assumed(switch(value)?),
        "gpu_ram_mb" => {
            let bytes = Rough::exact(number(value)? * MB);
            card.opencl.global_memory = Fact::assumed(bytes);
            card.cuda.total_memory = Fact::assumed(bytes);
            card.available_ram = Fact::assumed(bytes);
        }
        "gpu_flops" => card.peak_flops = Fact::assumed(Rough::exact(number(value)?)),
        "has_opencl" => {
            let has_opencl = switch(value)?;
            if card.has_opencl.value() != Some(has_opencl) {
                card.opencl = Default::default();
            }
            card.has_opencl = Fact::assumed(has_opencl);
        }
        "opencl_version" => {
            let (major, minor) = major_and_minor(value)?;
            card.opencl.device_version = Fact::assumed(format!("OpenCL {major}.{minor}"));
        }
        "metal" => {
            let level = value.parse().ok().filter(|&level| level >= 0)?;
            card.metal.level = Fact::assumed(level);
            card.metal.present = Fact::assumed(level > 0);
        }
        "compute_capability" => {
            let (major, minor) = major_and_minor(value)?;
            card.cuda.major = Fact::assumed(major);
            card.cuda.minor = Fact::assumed(minor);
        }
        "cuda_version" => {
            let (major, minor) = major_and_minor(value)?;
            card.cuda.version = Fact::assumed(major * 1000 + minor * 10);
            card.cuda.present = Fact::assumed(card.group == Group::Nvidia);
        }
        "nvidia_driver" => {
            let (major, minor) = major_and_minor(value)?;
            card.cuda.driver = Fact::assumed(packed_driver(major as f64, minor as f64) as i64);
        }
        _ => return None,
    }
    Some(())
}

fn major_and_minor(value: &str) -> Option<(i64, i64)> {
    let Version(major, minor, _) = Version::parse(value)?;
    Some((major.into(), minor.into()))
}
