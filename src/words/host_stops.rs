//! Why a host does no GPU work for any project.

use super::pauses::paused;
use super::steps::{in_computing_preferences, leave_remote_desktop};
use super::undetected::no_gpu;
use super::{Setup, Terms, Why, capitalised};
use crate::diagnosis::{GpuWork, HostStop};
use crate::host::{Activity, ClientOptions, Group, Host};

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
    let setup = Setup::of(host);
    let update_driver = setup.then_restart("Update or reinstall the GPU driver.");
    let remove = |tag: &str, is_set: &dyn Fn(&ClientOptions) -> bool| {
        if ClientOptions::in_file(host).is_none_or(is_set) {
            setup.then_restart(&format!("Delete the line with <{tag}> in {}.", setup.cc_config()))
        } else {
            format!("The file has been changed since. {}.", capitalised(&setup.restart()))
        }
    };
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
            remove("no_gpus", &|file| file.has_no_gpus),
        ),
        HostStop::OpenClSwitchedOff => Why::new(
            "OpenCL switched off",
            "OpenCL is switched off in cc_config.xml.",
            remove("no_opencl", &|file| file.has_no_opencl),
        ),
        HostStop::Ignored { group, number } => Why::new(
            "GPU ignored",
            format!("{} {number} is ignored in cc_config.xml.", group.log_name()),
            remove(ignoring_tag(group), &|file| file.ignored.contains(&(group, number))),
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
