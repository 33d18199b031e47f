//! What server 1.4 does not store of a Mac's GPU, and its CPU tells.

use crate::host::{Coproc, Fact, Group, Host, Rough, Version};

/// Says whether a GPU was added.
pub fn infer(host: &mut Host) -> bool {
    let is_only_apple_open = !host.listed.is_empty() && !host.lists_all();
    if !is_only_apple_open {
        return false;
    }
    let Some(client) = host.machine.client.value() else { return false };
    let Some(chip) = host.machine.cpu_model.text().map(str::to_owned) else { return false };
    if !chip.starts_with("Apple M") {
        // Under Rosetta the CPU is called VirtualApple, and the chip is not known.
        if !chip.contains("Apple") {
            host.listed.push(Group::AppleGpu);
        }
        return false;
    }
    host.listed.push(Group::AppleGpu);
    // The client calls the GPU by the chip's name, and the server shortens that to `Apple`.
    if let Some(gpu) = host.coprocs.iter_mut().find(|gpu| gpu.type_name == "Apple") {
        gpu.model = Fact::inferred(chip.clone());
        gpu.type_name = chip;
        return false;
    }
    let is_hidden = client >= Version::APPLE_GROUP;
    if is_hidden {
        host.coprocs.push(gpu_of(chip, host.machine.memory.amount()));
    }
    is_hidden
}

/// All of Apple's chips have this OpenCL. The Metal level depends on macOS, and stays unknown.
fn gpu_of(chip: String, host_memory: Option<f64>) -> Coproc {
    let mut gpu = Coproc::new(Group::AppleGpu, "");
    gpu.model = Fact::inferred(chip);
    gpu.count = Fact::inferred(1);
    gpu.has_opencl = Fact::inferred(true);
    gpu.opencl.device_version = Fact::inferred("OpenCL 1.2".to_owned());
    gpu.opencl.double_precision = Fact::inferred(false);
    // macOS lets the GPU use two thirds of the memory or more, but never all of it.
    let share = |bytes: f64| Rough { value: 0.8 * bytes, margin: 0.2 * bytes };
    gpu.opencl.global_memory = Fact::maybe(host_memory.map(share));
    gpu
}
