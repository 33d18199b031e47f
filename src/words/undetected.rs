//! Why the client has no GPU, or lacks one that is there.

use super::steps::restart_then_driver;
use super::{Setup, Why, capitalised};
use crate::diagnosis::{Undetected, UnusableDriver};
use crate::host::{Barrier, Group, Host, HostEvent, Os, Version};

pub(super) fn no_gpu(undetected: Undetected, host: &Host) -> Why {
    let client = host.machine.client.value().unwrap_or(Version::NEWEST_CLIENT);
    let setup = Setup::of(host);
    let restart = capitalised(&setup.restart());
    let restart_then_access = format!(
        "{restart}. If that changes nothing, give the user that BOINC runs as access to the GPU."
    );
    // A built-in GPU is seldom the one that is missed.
    let on_bus = Group::NAMED.into_iter().find(|&group| host.saw(&HostEvent::CardOnBus(group)));
    let install_opencl = || setup.install_opencl(on_bus, None);
    let (cause, step) = match undetected {
        Undetected::Dropped { device, query } => (
            format!(
                "BOINC {client} drops {device}, \
                 because the driver's answer to {query} fails or is too long."
            ),
            "Update the GPU driver and BOINC.".to_owned(),
        ),
        Undetected::NotReported { device } => (
            format!("The driver lists {device}, but BOINC did not find it at its start."),
            restart_then_access,
        ),
        Undetected::SeenByDriver(group) => (
            format!(
                "The driver lists an {}, but BOINC did not find it at its start.",
                group.log_name()
            ),
            restart_then_access,
        ),
        Undetected::Lost(group) => (
            format!("BOINC has had an {}, and found none at its last start.", group.log_name()),
            restart_then_driver(setup),
        ),
        Undetected::OnBus(group) => (
            format!("The computer has an {}, and BOINC found no driver for it.", group.log_name()),
            setup.then_restart(&install_opencl()),
        ),
        Undetected::Unusable(driver) => return unusable(driver, setup),
        Undetected::NoOpenClLibrary => (
            "No OpenCL library is installed, so BOINC finds no OpenCL GPU.".to_owned(),
            setup.then_restart(&setup.install_with_loader(on_bus)),
        ),
        Undetected::NoOpenClDriver => (
            "OpenCL has no driver that finds a device, so BOINC finds no GPU.".to_owned(),
            setup.then_restart(&install_opencl()),
        ),
        Undetected::DriverFindsNothing => (
            "An OpenCL driver is registered, and finds no device.".to_owned(),
            "See that it is the driver for this card, and that no container or variable such as \
             CUDA_VISIBLE_DEVICES hides the card. After a driver update, restart the computer."
                .to_owned(),
        ),
        Undetected::InSnap => (
            "BOINC found no GPU. It runs in a snap, which can hide one.".to_owned(),
            "Let its tasks finish and report them, since they are lost with the snap. \
             Then install BOINC from the distribution's package, or from BOINC's own."
                .to_owned(),
        ),
        Undetected::NoOpenClDevices => (
            "OpenCL is installed, but lists no GPU that BOINC can use.".to_owned(),
            setup.then_restart(&match host.os() {
                Some(Os::Linux) | None => format!(
                    "{} On Linux, BOINC's user must also be in the video and render groups.",
                    install_opencl()
                ),
                _ => install_opencl(),
            }),
        ),
        Undetected::Unexplained if host.os() == Some(Os::Macos) => (
            "BOINC reported no GPU, though a Mac needs no driver for its own.".to_owned(),
            format!(
                "{restart}. Then see whether the first lines of the event log list the GPU. \
                 A project's web site may not show one that BOINC has."
            ),
        ),
        Undetected::Unexplained => (
            "BOINC found no usable GPU.".to_owned(),
            setup.then_restart(&format!(
                "If the computer has one, its driver is most likely missing. {}",
                setup.install_driver(None)
            )),
        ),
    };
    Why::new("no GPU found", cause, step)
}

pub fn no_opencl_gpu(undetected: Undetected) -> Why {
    let state = match undetected {
        Undetected::NoOpenClLibrary => "No OpenCL library is installed",
        Undetected::NoOpenClDriver => "OpenCL has no driver that finds a device",
        Undetected::DriverFindsNothing => "An OpenCL driver is registered and finds no device",
        _ => "OpenCL lists no GPU that BOINC can use",
    };
    Why::new(
        "no OpenCL GPU",
        format!("{state}, but BOINC may still find an NVIDIA GPU through CUDA."),
        "The start of BOINC's event log would tell. Any other GPU needs its maker's OpenCL driver.",
    )
}

fn unusable(driver: UnusableDriver, setup: Setup) -> Why {
    match driver {
        UnusableDriver::Barred(group, barrier) => barred(group, barrier, setup),
        UnusableDriver::CudaLinkMissing => Why::new(
            "libcuda.so is missing",
            "CUDA is installed only as libcuda.so.1, and BOINC looks for libcuda.so.",
            setup.then_restart(
                "In the folder that holds it, \
                 run \"ln -s libcuda.so.1 libcuda.so\" and \"ldconfig\" as root.",
            ),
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
            format!(
                "That is harmless if the card has been taken out. {}",
                restart_then_driver(setup)
            ),
        ),
        UnusableDriver::Unregistered(group) => Why::new(
            "no ICD file names the OpenCL driver",
            format!(
                "The OpenCL driver for {}s is installed but not registered, \
                 so BOINC cannot use it.",
                group.log_name()
            ),
            setup.then_restart(&format!(
                "As root, write the line {} into /etc/OpenCL/vendors/{}.icd.",
                group.opencl_library().unwrap_or("that names its library"),
                group.vendor().to_ascii_lowercase()
            )),
        ),
    }
}

fn barred(group: Group, barrier: Barrier, setup: Setup) -> Why {
    let card = group.log_name();
    let install = format!("{} Then restart the computer.", setup.install_driver(Some(group)));
    let closed = format!("The account that runs BOINC may not open the {card}'s device files.");
    match barrier {
        Barrier::NoKernelDriver => {
            Why::new("no kernel driver", format!("No kernel driver runs the {card}."), install)
        }
        Barrier::Nouveau => Why::new(
            "nouveau has no CUDA",
            format!("The {card} runs with the nouveau driver, which has no CUDA."),
            install,
        ),
        Barrier::PassedThrough => Why::new(
            "kept for a virtual machine",
            format!("The {card} is bound to vfio-pci, which keeps it for a virtual machine."),
            "To use it here, release it from vfio-pci and restart the computer.",
        ),
        Barrier::Closed { owners, is_boinc } => Why::new(
            "no access to the GPU",
            closed,
            setup.then_restart(&match owners {
                Some(owners) if is_boinc => format!("Run \"sudo usermod -a -G {owners} boinc\"."),
                Some(owners) => format!(
                    "Run \"sudo usermod -a -G {owners} NAME\" with that account's name, and log in anew."
                ),
                None => "Give that account the right to read and write them. \
                         They are /dev/nvidia*, /dev/kfd and /dev/dri/renderD*."
                    .to_owned(),
            }),
        ),
        Barrier::JoinedLate => Why::new(
            "no access to the GPU yet",
            format!("BOINC started before its account joined the group that may use the {card}."),
            format!("{}.", capitalised(&setup.restart())),
        ),
    }
}
