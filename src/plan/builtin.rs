//! The classes of `sched_customize.cpp`, which apply when a project has no spec file.

use super::check::{Bound, Check, Condition as C, Memory, Quantity as Q, Rules, Selector, Test};
use super::compile::virtual_box_basics;
use super::usage::{Booking, CpuBooking, GpuBooking};
use super::{Resource, Server};
use crate::host::{Group, MB, Version};
use crate::source::Span;

/// What is shown when nobody has named a class.
pub const USUAL: [&str; 10] = [
    "opencl_apple_gpu",
    "opencl_nvidia_101",
    "cuda_fermi",
    "opencl_ati_amd_101",
    "opencl_ati_101",
    "ati14",
    "opencl_intel_gpu_101",
    "mt",
    "sse3",
    "vbox64",
];

type Checks = Vec<(&'static str, Test)>;

struct Parts {
    selector: Selector,
    checks: Checks,
    booking: Booking,
}

fn on_cpu(checks: Checks, booking: CpuBooking) -> Parts {
    Parts { selector: Selector::None, checks, booking: Booking::Cpu(booking) }
}

/// The first name test that fits decides.
pub fn compile(name: &str, server: Server) -> Rules {
    let threads = || ("min_ncpus", Test::min(Q::Cpus, 2.0));
    let Parts { selector, checks, booking } = match name {
        "mt" => on_cpu(vec![threads()], multithreaded(0)),
        _ if name.contains("opencl_cpu_intel") => on_cpu(
            vec![("no_opencl_cpu", Test::Holds(C::IntelOpenClCpu)), threads()],
            multithreaded(0),
        ),
        _ if name.starts_with("opencl") => opencl(name, server),
        _ if name.starts_with("ati") => ati(name),
        _ if name.contains("cuda") => cuda(name),
        // It projects 1.01 times a whole CPU's speed, on a hundredth of one.
        "nci" => on_cpu(Vec::new(), fixed(0.01, 101.0)),
        "sse3" => on_cpu(vec![("cpu_feature", Test::Holds(C::HasSse3))], fixed(1.0, 1.1)),
        _ if name.contains("vbox") => virtual_box(name, server),
        _ if name.contains("wsl") && server.traits().has_builtin_wsl => on_cpu(Vec::new(), idle()),
        _ => return never(name, "unknown_class", None),
    };
    let checks = checks.into_iter().map(|(id, test)| Check { id, test, at: None }).collect();
    Rules { name: name.to_owned(), selector, checks, booking }
}

/// A class that rejects every host.
pub fn never(name: &str, id: &'static str, at: Option<Span>) -> Rules {
    let checks = vec![Check { id, test: Test::Never, at }];
    Rules { name: name.to_owned(), selector: Selector::None, checks, booking: Booking::Cpu(idle()) }
}

fn fixed(fixed_cpus: f64, projection_scale: f64) -> CpuBooking {
    CpuBooking {
        fixed_cpus,
        projection_scale,
        peak_scale: 1.0,
        is_builtin: true,
        ..CpuBooking::default()
    }
}

/// One CPU at a speed of 0, which is what a class gets that sets nothing.
fn idle() -> CpuBooking {
    CpuBooking { peak_scale: 0.0, ..fixed(1.0, 0.0) }
}

fn multithreaded(decimals: usize) -> CpuBooking {
    CpuBooking { max_threads: 64.0, thread_decimals: Some(decimals), ..fixed(0.0, 0.99) }
}

/// The figures in which the GPU classes differ.
struct GpuNeeds {
    megabytes: f64,
    cpu_fraction: f64,
    speed_scale: f64,
}

fn on_gpu(group: Group, checks: Checks, needs: GpuNeeds) -> Parts {
    let GpuNeeds { megabytes, cpu_fraction, speed_scale } = needs;
    let booking = GpuBooking {
        resource: Resource::of(group),
        memory: Memory::Unread,
        gpu_ram: megabytes * MB,
        gpus: 1.0,
        utilization_tag: String::new(),
        speed_scale,
        cpu_fraction,
        cpus: 0.0,
        projection_scale: 1.0,
        is_builtin: true,
    };
    Parts { selector: Selector::Group(group), checks, booking: Booking::Gpu(booking) }
}

fn has_device() -> (&'static str, Test) {
    ("no_gpu", Test::Holds(C::HasDevice))
}

fn opencl(name: &str, server: Server) -> Parts {
    // The device is found by one word and the class then known by another, so AMD needs both.
    let vendors = [
        ("nvidia", "opencl_nvidia", Group::Nvidia),
        ("amd", "opencl_ati", Group::Amd),
        ("intel_gpu", "opencl_intel_gpu", Group::IntelGpu),
        ("apple_gpu", "opencl_apple_gpu", Group::AppleGpu),
    ];
    let vendor = vendors
        .into_iter()
        .find(|(word, _, group)| name.contains(word) && server.schedules(Resource::of(*group)));
    let Some((_, start, group)) = vendor else {
        return on_cpu(vec![("unknown_class", Test::Never)], idle());
    };
    let mut checks = vec![has_device(), ("opencl", Test::Holds(C::HasOpenCl))];
    if !name.starts_with(start) {
        checks.push(("unknown_class", Test::Never));
    }
    let digits = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    if let Ok(version) = digits.parse() {
        checks.push(("min_opencl_version", Test::min(Q::OpenClVersion, version)));
    }
    checks.push(("min_gpu_ram_mb", Test::min(Q::Memory(Memory::OpenCl), 256.0 * MB).unless_zero()));
    let needs = match group {
        Group::Nvidia | Group::Amd => {
            GpuNeeds { megabytes: 256.0, cpu_fraction: 0.01, speed_scale: 0.14 }
        }
        _ => GpuNeeds { megabytes: 256.0, cpu_fraction: 0.1, speed_scale: 0.2 },
    };
    on_gpu(group, checks, needs)
}

fn ati(name: &str) -> Parts {
    let amd = ("need_amd_libs", Test::Holds(C::AmdLibraries));
    let ati = ("need_ati_libs", Test::Holds(C::AtiLibraries));
    let (libraries, version, speed_scale) = match name {
        "ati" => (amd, 10_000_000.0, 0.20),
        "ati13amd" => (amd, 10_030_000.0, 0.21),
        "ati13ati" => (ati, 10_030_186.0, 0.22),
        "ati14" => (ati, 10_040_000.0, 0.23),
        _ => {
            return Parts {
                selector: Selector::Group(Group::Amd),
                ..on_cpu(vec![has_device()], idle())
            };
        }
    };
    let checks = vec![
        has_device(),
        libraries,
        ("cal_version_unknown", Test::Holds(C::CalReadable)),
        ("min_driver_version", Test::min(Q::CalVersion, version)),
        ("min_gpu_ram_mb", Test::min(Q::Memory(Memory::Available), 256.0 * MB)),
    ];
    on_gpu(Group::Amd, checks, GpuNeeds { megabytes: 256.0, cpu_fraction: 0.01, speed_scale })
}

fn cuda(name: &str) -> Parts {
    let mut checks = vec![
        has_device(),
        ("min_core_client_version", Test::min_client(Version(6, 10, 28)).when(C::IsDarwin)),
    ];
    let (capability, cuda_version, driver, megabytes, speed_scale) = match name {
        "cuda" => (100.0, None, 17700.0, 256.0, 0.20),
        "cuda23" => (100.0, Some(2030.0), 19038.0, 384.0, 0.21),
        "cuda_fermi" => (200.0, Some(3000.0), 19500.0, 384.0, 0.22),
        _ => {
            checks.push(("unknown_class", Test::Never));
            let nothing = GpuNeeds { megabytes: 0.0, cpu_fraction: 0.0, speed_scale: 0.0 };
            return on_gpu(Group::Nvidia, checks, nothing);
        }
    };
    checks.push(("min_nvidia_compcap", Test::min(Q::Capability, capability)));
    if capability < 200.0 {
        checks.push(("max_nvidia_compcap", Test::limit(Q::Capability, Bound::Max, 199.0)));
    }
    checks.push(("cuda_version_unknown", Test::Holds(C::CudaKnown)));
    if let Some(version) = cuda_version {
        checks.push(("min_cuda_version", Test::min(Q::CudaVersion, version).unless_zero()));
    }
    checks.push(("min_driver_version", Test::min(Q::CudaDriver, driver).unless_zero()));
    checks.push(("min_gpu_ram_mb", Test::min(Q::Memory(Memory::Available), megabytes * MB)));
    on_gpu(Group::Nvidia, checks, GpuNeeds { megabytes, cpu_fraction: 0.01, speed_scale })
}

fn virtual_box(name: &str, server: Server) -> Parts {
    let mut checks = virtual_box_basics(server);
    checks.push(("min_vbox_version", Test::min(Q::VirtualBox, 30200.0)));
    if name.contains("hwaccel") || name.contains("64") {
        checks.push(("vm_accel_required", Test::Holds(C::Accelerated)));
    }
    checks.push(("is64bit", Test::Holds(C::Is64Bit(name.contains("64")))));
    let threaded = CpuBooking { needs_acceleration: true, ..multithreaded(6) };
    on_cpu(checks, if name.contains("mt") { threaded } else { fixed(1.0, 1.0) })
}
