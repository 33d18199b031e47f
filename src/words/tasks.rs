//! Why tasks that arrive cannot run.

use super::steps::restart_then_driver;
use super::{Setup, Terms, Why, capitalised, in_advanced_view, list};
use crate::diagnosis::TaskFault;
use crate::host::{Group, Host, Interface, Lack, Setback, Version};

pub(super) fn answer(fault: TaskFault, terms: &Terms) -> String {
    match fault {
        TaskFault::LookupFailed { .. }
        | TaskFault::AppRefused { .. }
        | TaskFault::Lacked(_)
        | TaskFault::Failed { .. } => {
            "The task arrived and then failed, so scheduling is not at fault.".to_owned()
        }
        TaskFault::Setback(Setback { processor: None, .. }) => {
            format!(
                "Tasks from {} do not finish. The log does not say which processor they are for.",
                terms.project
            )
        }
        TaskFault::Setback(_) => {
            format!("{} from {} do not finish.", capitalised(&terms.tasks), terms.project)
        }
        _ => format!("{} from {} cannot run.", capitalised(&terms.tasks), terms.project),
    }
}

pub fn task_fault(fault: TaskFault, host: &Host) -> Why {
    let setup = Setup::of(host);
    match fault {
        TaskFault::MissingType { name, is_in_app_info } => missing_type(name, is_in_app_info, host),
        TaskFault::MissingDriver(interface) => Why::new(
            format!("no {interface} driver"),
            format!(
                "The app needs {interface}, and BOINC found no {interface} driver for the GPU."
            ),
            setup.then_restart(&match interface {
                Interface::OpenCl => setup
                    .install_opencl_for(host.coprocs.iter().find(|gpu| gpu.has_opencl.is_false())),
                Interface::Cuda => setup.install_cuda(),
                Interface::Cal => setup.install_driver(Some(Group::Amd)),
            }),
        ),
        TaskFault::MisleadingName(interface) => misleading_name(&interface.to_string()),
        TaskFault::Lacked(lack) => lacked(lack, setup),
        TaskFault::Setback(setback) => super::setback(setback),
        TaskFault::Limited(load) => super::curbed(load, host),
        TaskFault::OldShare(share) => Why::new(
            "needs a restart",
            format!(
                "Each still waits for {share} whole GPUs, although app_config.xml has been changed."
            ),
            super::capitalised(&setup.restart()) + ".",
        ),
        TaskFault::NoVersion => Why::new(
            "no usable app version",
            "BOINC has no app version that fits them, and throws them away.",
            "Update the project. If the new tasks are thrown away too, report it on the project's forum.",
        ),
        TaskFault::LookupFailed { gpu_type } => {
            let of_type = if gpu_type.is_empty() {
                String::new()
            } else {
                format!(" of type \"{gpu_type}\"")
            };
            Why::new(
                "the app finds no GPU",
                format!("The app's BOINC library found no GPU{of_type}."),
                rebuild(gpu_type),
            )
        }
        TaskFault::AppRefused { words } => Why::new(
            "the app refuses the GPU",
            format!("The app refused the GPU: {words}."),
            "Tighten the plan class, so that this GPU gets no such tasks.",
        ),
        TaskFault::Failed { exit_code } => Why::new(
            "the task failed",
            exit_code.map_or("The app crashed or was stopped.".to_owned(), |code| {
                format!("The app ended with exit code {code}.")
            }),
            "Read the end of its stderr, and see whether the same job failed on other computers.",
        )
        .for_volunteer(
            "If the same job ran well on other computers, update the GPU driver. \
             If it did not, the fault is in the app.",
        ),
    }
}

fn lacked(lack: Lack, setup: Setup) -> Why {
    match lack {
        Lack::OpenClLibrary => Why::new(
            "the OpenCL library is missing",
            "The app could not load the OpenCL library.",
            setup.install_loader(),
        ),
        Lack::OtherLibrary => Why::new(
            "a library is missing",
            "The app could not load a library that it needs.",
            "Install the package with the library that the task's stderr names. \
             If the system has none, report it on the project's forum.",
        ),
        Lack::WritableFolder => Why::new(
            "a folder is read-only",
            "The task could not write a file, as happens in the sandbox of BOINC's systemd service.",
            "If the folder is /tmp, run \"sudo systemctl edit boinc-client\", \
             write PrivateTmp=true under [Service], and restart the service.",
        ),
        Lack::WorkingCompiler => Why::new(
            "the kernels do not build",
            "The GPU's driver could not build the app's kernels.",
            "If that began with an update of the driver, go back to the one before. \
             If not, update the driver, or report it on the project's forum.",
        ),
    }
}

/// Only Apple's types change with the client. Any other is missing because the card is.
fn is_renamed_type(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with("apple")
}

fn missing_type(name: Option<&str>, is_in_app_info: bool, host: &Host) -> Why {
    let source = if is_in_app_info { "The app_info.xml file" } else { "An app version" };
    let own: Vec<_> = host.coprocs.iter().map(|gpu| gpu.type_name.as_str()).collect();
    let is_listed = name.is_some_and(|name| host.has_type(name) == Some(true));
    let cause = match name {
        Some(name) if is_listed => format!(
            "{source} needs GPU type \"{name}\". \
             BOINC lists such a GPU, and yet calls that type missing."
        ),
        Some(name) => {
            format!("{source} needs GPU type \"{name}\", which this BOINC does not have.")
        }
        None => format!("{source} needs a GPU that BOINC does not find."),
    };
    let is_outdated_apple_type = name.is_some_and(|name| name.starts_with("Apple M"))
        && host.machine.client.value() >= Some(Version::APPLE_GROUP);
    let step = if is_listed {
        "Restart BOINC. If the message stays, upgrade it.".to_owned()
    } else if is_in_app_info && own.is_empty() && is_outdated_apple_type {
        "In app_info.xml, write the type apple_gpu. Then restart BOINC.".to_owned()
    } else if own.is_empty() || !is_in_app_info && name.is_some_and(|name| !is_renamed_type(name)) {
        let restart = restart_then_driver(Setup::of(host));
        format!("The tasks will run once BOINC finds the GPU again. {restart}")
    } else if is_in_app_info {
        format!("In app_info.xml, write a type that BOINC has: {}. Then restart BOINC.", list(&own))
    } else if name.is_none() {
        // Tasks stay marked after an exclusion or `no_gpus` is undone, until a restart.
        let restart = capitalised(&Setup::of(host).restart());
        format!("{restart}. If the tasks still wait, check the GPU's driver.")
    } else {
        format!(
            "Update the project, which reports finished tasks. Those that need this type cannot \
             run with this BOINC, and aborting them loses only their work. {}",
            in_advanced_view("abort the tasks that say \"GPU missing\" on the Tasks tab.")
        )
    };
    Why::new("GPU type missing", cause, step)
}

pub(super) fn misleading_name(interface: &str) -> Why {
    Why::new(
        "misleading class name",
        format!(
            "The client aborts them. \
             It takes the plan class's name to mean {interface}, which the GPU lacks."
        ),
        "Rename the class. The client looks for \"opencl\", \
         \"cuda\" and \"ati\" anywhere in the name, even in \"native\".",
    )
}

pub(super) fn rebuild(gpu_type: &str) -> &'static str {
    match gpu_type {
        "apple_gpu" => {
            "Rebuild the app with BOINC's library 8.2.0 or later, which comes with server 1.6.1."
        }
        "Apple" => {
            "Limit the app version to BOINC 8 on macOS, or build it with library 8.0.4. \
             Libraries from 8.2.0 miss this type."
        }
        _ => {
            "Rebuild the app with a current BOINC library, \
             and compare the order of devices with clinfo."
        }
    }
}
