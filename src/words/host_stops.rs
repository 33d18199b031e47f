//! Why a host does no GPU work for any project.

use super::pauses::paused;
use super::steps::{RESTART_THEN_DRIVER, in_computing_preferences, leave_remote_desktop};
use super::{Terms, Why};
use crate::diagnosis::{GpuWork, HostStop, Undetected, UnusableDriver};
use crate::host::{Activity, Group, Host, Os, Version};

const RESTART_THEN_ACCESS: &str = "Restart BOINC. \
    If that changes nothing, give the user that BOINC runs as access to the GPU.";

pub(super) fn answer(stop: HostStop, work: GpuWork, terms: &Terms) -> String {
    let Terms { project, computer, tasks, .. } = terms;
    match stop {
        _ if work == GpuWork::GotWork => {
            format!("{} sent {tasks}, but they do not run.", project.start)
        }
        _ if stop.pauses_only_gpu() => {
            format!("GPU tasks do not run on {computer} at present.")
        }
        HostStop::Paused(pause) if pause.activity == Activity::Computing => {
            format!("No task runs on {computer} at present, and BOINC asks for none.")
        }
        HostStop::Paused(_) => "BOINC asks no project for tasks at present.".to_owned(),
        HostStop::Ignored { group, number } => {
            format!("{} {number} gets no tasks from any project.", group.log_name())
        }
        _ => format!("{} gets no GPU tasks from any project.", computer.start),
    }
}

pub fn host_stop(stop: HostStop, host: &Host) -> Why {
    let update_driver = "Update or reinstall the GPU driver, then restart BOINC.";
    let remove = |tag: &str| format!("Remove <{tag}> from cc_config.xml, then restart BOINC.");
    match stop {
        HostStop::DetectionFailed => Why::new(
            "GPU detection crashed",
            "BOINC's GPU detection crashed at start, so it uses no GPU.",
            update_driver,
        ),
        HostStop::DriverCrashed { query } => Why::new(
            "the driver crashed",
            format!("A GPU driver crashed during {query}, as it would under BOINC."),
            update_driver,
        ),
        HostStop::DriverHung { query } => Why::new(
            "the driver hung",
            format!("A GPU driver hung during {query}, as it would under BOINC."),
            update_driver,
        ),
        HostStop::ServiceInstall => Why::new(
            "installed as a service",
            "BOINC runs as a Windows service, which cannot use a GPU.",
            "Reinstall BOINC without the Service Install option.",
        ),
        HostStop::GpusSwitchedOff => Why::new(
            "GPUs switched off",
            "All GPUs are switched off in cc_config.xml.",
            remove("no_gpus"),
        ),
        HostStop::OpenClSwitchedOff => Why::new(
            "OpenCL switched off",
            "OpenCL is switched off in cc_config.xml.",
            remove("no_opencl"),
        ),
        HostStop::Ignored { group, number } => Why::new(
            "GPU ignored",
            format!("{} {number} is ignored in cc_config.xml.", group.log_name()),
            remove(ignoring_tag(group)),
        ),
        HostStop::NoGpu(undetected) => no_gpu(undetected, host),
        HostStop::RemoteDesktop => Why::new(
            "Remote Desktop",
            "A Remote Desktop session has switched GPU tasks off.",
            leave_remote_desktop(host.machine.client.value()),
        ),
        HostStop::NeverIdleEnough => Why::new(
            "the preferences rule it out",
            "The computing preferences suspend work for lack of input before the computer counts as not in use.",
            in_computing_preferences("Clear the limit on time without input"),
        ),
        HostStop::Paused(pause) => paused(pause),
    }
}

fn ignoring_tag(group: Group) -> &'static str {
    match group {
        Group::Nvidia => "ignore_nvidia_dev",
        Group::Amd => "ignore_ati_dev",
        Group::IntelGpu => "ignore_intel_dev",
        Group::AppleGpu | Group::Other => "ignore_apple_dev",
    }
}

fn no_gpu(undetected: Undetected, host: &Host) -> Why {
    let client = host.machine.client.value().unwrap_or(Version::NEWEST_CLIENT);
    let (cause, step) = match undetected {
        Undetected::Dropped { device, query } => (
            format!(
                "BOINC {client} drops {device}, \
                 because the driver's answer to {query} fails or is too long."
            ),
            "Update the GPU driver and BOINC.",
        ),
        Undetected::NotReported { device } => (
            format!("The driver lists {device}, but BOINC did not find it at its start."),
            RESTART_THEN_ACCESS,
        ),
        Undetected::SeenByDriver(group) => (
            format!(
                "The driver lists an {}, but BOINC did not find it at its start.",
                group.log_name()
            ),
            RESTART_THEN_ACCESS,
        ),
        Undetected::Lost(group) => (
            format!("BOINC has had an {}, and found none at its last start.", group.log_name()),
            RESTART_THEN_DRIVER,
        ),
        Undetected::OnBus(group) => (
            format!("The computer has an {}, and BOINC found no driver for it.", group.log_name()),
            "Install its maker's driver with OpenCL or CUDA support, then restart BOINC.",
        ),
        Undetected::Unusable(driver) => return unusable(driver),
        Undetected::NoOpenClLibrary => (
            "No OpenCL library is installed, so BOINC finds no OpenCL GPU.".to_owned(),
            "Install the GPU's driver with its OpenCL support, \
             and an OpenCL loader such as ocl-icd.",
        ),
        Undetected::NoOpenClDriver => (
            "No OpenCL driver is registered, so BOINC finds no GPU.".to_owned(),
            "Install the vendor's OpenCL driver. On Linux it adds a file to /etc/OpenCL/vendors.",
        ),
        Undetected::InSnap => (
            "BOINC found no GPU. It runs in a snap, which can hide one.".to_owned(),
            "Let its tasks finish and report them, since they are lost with the snap. \
             Then install BOINC from the distribution's package, or from BOINC's own.",
        ),
        Undetected::NoOpenClDevices => (
            "OpenCL is installed, but lists no GPU that BOINC can use.".to_owned(),
            "Install the GPU's compute driver. \
             On Linux, also add BOINC's user to the video and render groups.",
        ),
        Undetected::Unexplained if host.os() == Some(Os::Macos) => (
            "BOINC reported no GPU, though a Mac needs no driver for its own.".to_owned(),
            "Restart BOINC, and see whether the first lines of the event log list the GPU. \
             A project's web site may not show one that BOINC has.",
        ),
        Undetected::Unexplained => (
            "BOINC found no usable GPU.".to_owned(),
            "If the computer has one, install its maker's driver with OpenCL or CUDA support, \
             then restart BOINC.",
        ),
    };
    Why::new("no GPU found", cause, step)
}

pub fn no_opencl_gpu(undetected: Undetected) -> Why {
    let state = match undetected {
        Undetected::NoOpenClLibrary => "No OpenCL library is installed",
        Undetected::NoOpenClDriver => "No OpenCL driver is registered",
        _ => "OpenCL lists no GPU that BOINC can use",
    };
    Why::new(
        "no OpenCL GPU",
        format!("{state}, but BOINC may still find an NVIDIA GPU through CUDA."),
        "The start of BOINC's event log would tell. Any other GPU needs its maker's OpenCL driver.",
    )
}

fn unusable(driver: UnusableDriver) -> Why {
    match driver {
        UnusableDriver::CudaLinkMissing => Why::new(
            "libcuda.so is missing",
            "CUDA is installed only as libcuda.so.1, and BOINC looks for libcuda.so.",
            "In the folder that holds it, \
             run \"ln -s libcuda.so.1 libcuda.so\" and \"ldconfig\" as root, then restart BOINC.",
        ),
        UnusableDriver::CudaDoesNotStart { code } => Why::new(
            "CUDA does not start",
            format!("CUDA is installed, but does not start (error {code})."),
            "If the computer has an NVIDIA GPU, restart it, \
             and reinstall the driver if that does not help.",
        ),
        UnusableDriver::NvidiaUnreported => Why::new(
            "no NVIDIA GPU found",
            "NVIDIA's driver is installed, but BOINC got no GPU from it.",
            format!("That is harmless if the card has been taken out. {RESTART_THEN_DRIVER}"),
        ),
        UnusableDriver::Unregistered(group) => Why::new(
            "no ICD file names the OpenCL driver",
            format!(
                "The OpenCL driver for {}s is installed but not registered, \
                 so BOINC cannot use it.",
                group.log_name()
            ),
            format!(
                "As root, write the line {} into /etc/OpenCL/vendors/{}.icd, then restart BOINC.",
                group.opencl_library().unwrap_or("that names its library"),
                group.vendor().to_ascii_lowercase()
            ),
        ),
    }
}
