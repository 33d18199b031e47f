//! A class of which only the name is known, because the project's spec was not seen.

use super::Resource;
use super::check::{Check, Condition, Memory, Rules, Selector, Test};
use super::usage::{Booking, CpuBooking, GpuBooking};
use crate::host::Group;

/// It accepts no host for certain, and rejects only those that lack the GPU that it is named for.
pub fn class(name: &str) -> Rules {
    let check = |id, test| Check { id, test, at: None };
    let limits = check("not_public", Test::Unseen);
    let name = name.to_owned();
    let Some(group) = gpu_named_in(&name) else {
        let booking = Booking::Cpu(CpuBooking { projection_scale: f64::NAN, ..Default::default() });
        return Rules { name, selector: Selector::None, checks: vec![limits], booking };
    };
    let booking = Booking::Gpu(GpuBooking {
        resource: Resource::of(group),
        memory: Memory::Unread,
        gpu_ram: f64::NAN,
        gpus: 1.0,
        utilization_tag: String::new(),
        speed_scale: f64::NAN,
        cpu_fraction: f64::NAN,
        cpus: 0.0,
        projection_scale: 1.0,
        is_builtin: false,
    });
    let checks = vec![check("no_gpu", Test::Holds(Condition::HasDevice)), limits];
    Rules { name, selector: Selector::Group(group), checks, booking }
}

/// As a person would read the name. The server's own guess takes `native_mt` for ATI.
fn gpu_named_in(name: &str) -> Option<Group> {
    let name = name.to_ascii_lowercase().replace("amd64", "");
    let has_word = |start: &str| {
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| word.starts_with(start)) || name.contains(&format!("cl{start}"))
    };
    if name.contains("cuda") || name.contains("nvidia") {
        Some(Group::Nvidia)
    } else if name.contains("intel_gpu") || name.contains("intel") && suggests_a_gpu(&name) {
        Some(Group::IntelGpu)
    } else if name.contains("apple") || has_word("metal") {
        Some(Group::AppleGpu)
    } else if has_word("ati") || has_word("amd") {
        Some(Group::Amd)
    } else {
        None
    }
}

/// Whether the name speaks of a GPU, of whatever make.
pub fn suggests_a_gpu(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words = ["gpu", "opencl", "ocl", "vulkan", "rocm", "hip", "sycl", "radeon"];
    words.iter().any(|word| name.contains(word)) && !name.contains("cpu")
}

#[test]
fn a_name_suggests_its_gpu_in_any_case() {
    for (name, group) in [
        ("OCLcudaX", Some(Group::Nvidia)),
        ("openclatiX", Some(Group::Amd)),
        ("X-opencl-ATI", Some(Group::Amd)),
        ("opencl_Apple_X", Some(Group::AppleGpu)),
        ("opencl-intel_gpu-x", Some(Group::IntelGpu)),
        ("opencl_cpu_intel", None),
        ("native", None),
        ("sse2_amd64", None),
    ] {
        assert_eq!(gpu_named_in(name), group, "{name}");
    }
}
