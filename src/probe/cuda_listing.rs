//! Asks CUDA and NVML what the client asks them.

use std::fmt::Display;

use super::ffi::cuda::{Cuda, Device, driver_version};
use super::ffi::{Answer, can_load};
use super::protocol::{announce, say};

const NO_DEVICE: i32 = 100;

const ATTRIBUTES: [(&str, i32); 5] =
    [("major", 75), ("minor", 76), ("clock_khz", 13), ("multiprocessors", 16), ("pci_bus", 33)];

pub fn list() {
    let is_windows = std::env::consts::OS == "windows";
    say(|out| out.section("cuda"));
    announce("loading_CUDA");
    // On Linux the client asks for this name alone, though other programs add `.1`.
    let Some(cuda) = Cuda::load(if is_windows { "nvcuda.dll" } else { "libcuda.so" }) else {
        let is_versioned = !is_windows && can_load("libcuda.so.1");
        say(|out| out.pair("library", if is_versioned { "only_versioned" } else { "missing" }));
        return;
    };
    announce("cuInit");
    let devices = match cuda.init().and_then(|()| cuda.devices()) {
        Ok(devices) => devices,
        Err(NO_DEVICE) => return,
        Err(code) => return say(|out| out.failure("cuInit", code)),
    };
    ask("version", "cuDriverGetVersion", || cuda.version());
    announce("nvmlSystemGetDriverVersion");
    match driver_version(if is_windows { "nvml.dll" } else { "libnvidia-ml.so.1" }) {
        Some(version) => say(|out| out.pair("driver", version)),
        // There the client asks NVAPI, so it may know what the probe does not.
        None if is_windows => {}
        None => say(|out| out.pair("nvml", "missing")),
    }
    for device in devices {
        describe(&cuda, device);
    }
}

fn describe(cuda: &Cuda, device: Device) {
    say(|out| out.section("cuda_device"));
    ask("name", "cuDeviceGetName", || cuda.name(device));
    for (key, attribute) in ATTRIBUTES {
        ask(key, "cuDeviceGetAttribute", || cuda.attribute(device, attribute));
    }
    ask("total_memory", "cuDeviceTotalMem", || cuda.total_memory(device));
    ask("free_memory", "cuMemGetInfo", || cuda.free_memory(device));
}

fn ask<T: Display>(key: &str, step: &str, call: impl FnOnce() -> Answer<T>) {
    announce(step);
    match call() {
        Ok(value) => say(|out| out.pair(key, value)),
        Err(code) => say(|out| out.failure(key, code)),
    }
}
