//! Why one card idles while another works.

use super::steps::{in_computing_preferences, read_config_files, remove_exclusion};
use super::{Setup, Why, capitalised, count};
use crate::client::{Curb, DeviceLoad};
use crate::diagnosis::IdleCard;
use crate::host::{ClientOptions, Gpu, Group, Host, HostEvent};

pub fn idle_card(card: IdleCard, host: &Host) -> Why {
    match card {
        IdleCard::LeftOut(gpu) => left_out(gpu, host),
        IdleCard::Excluded { device } => Why::new(
            format!("GPU {device} is excluded"),
            format!(
                "GPU {device} is idle: cc_config.xml excludes it for this project, \
                 and no other project sends it tasks."
            ),
            remove_exclusion("If that is not intended, remove", Setup::of(host)),
        ),
        IdleCard::Limited(load) => curbed(load, host),
        IdleCard::OldLimit => Why::new(
            "max_concurrent",
            "A card is idle: BOINC keeps to a limit that it has read in the project's app_config.xml.",
            format!("If the file still has that max_concurrent, raise it. {}", read_config_files()),
        ),
    }
}

/// Why a device runs no more tasks than it does.
pub fn curbed(load: &DeviceLoad, host: &Host) -> Why {
    let setup = Setup::of(host);
    let (brief, cause, step) = match load.curb {
        None => return Why::default(),
        Some(Curb::LeftOut) => return Why { brief: "left out as the lesser card".to_owned(), ..left_out(load.device, host) },
        Some(Curb::SwitchedOff) => ("switched off", "cc_config.xml switches it off".to_owned(), String::new()),
        Some(Curb::Suspended) => ("suspended", "computing is suspended by hand".to_owned(), String::new()),
        Some(Curb::NoTasks) => ("no tasks", "no task for it is on hand".to_owned(), String::new()),
        Some(Curb::Excluded { hits_other_vendors: false }) => (
            "excluded",
            "cc_config.xml excludes it, and BOINC takes no lesser card in its place".to_owned(),
            setup.then_restart(&format!("To use the other card, set use_all_gpus in {} too.", setup.cc_config())),
        ),
        Some(Curb::Excluded { hits_other_vendors: true }) => (
            "excluded",
            "an exclusion without <type> covers that device number of every vendor".to_owned(),
            setup.then_restart(&format!("In {}, give the exclusion a <type>, such as intel_gpu.", setup.cc_config())),
        ),
        Some(Curb::LacksInterface) => (
            "lacks CUDA or OpenCL",
            "its tasks need CUDA or OpenCL, which BOINC does not have for it".to_owned(),
            setup.then_restart("Remove any <no_opencl> or <coproc> from cc_config.xml, or else install that part of the driver."),
        ),
        Some(Curb::ShareTooLarge(share)) => (
            "gpu_usage is too high",
            format!("the project's app_config.xml sets gpu_usage to {share}, so each task waits for that many whole GPUs"),
            setup.then_restart("gpu_usage is the share of a GPU that one task takes: write 0.5 to run two at once."),
        ),
        Some(Curb::ShareJustOver(share)) => (
            "gpu_usage is a little too high",
            format!("one more task with a gpu_usage of {share} does not quite fit"),
            setup.then_restart(&format!("In the project's app_config.xml, write {}.", share_for((1.0 / share).round() as u32))),
        ),
        Some(Curb::MaxConcurrent(most)) => (
            "max_concurrent",
            format!("the project's app_config.xml allows {} on the whole computer", count(most as usize, "running task")),
            format!("Raise the limit, or set it to 0 for none. {}", read_config_files()),
        ),
        Some(Curb::Cpus { usable }) => (
            "too few CPUs",
            format!("its tasks are booked for more than the {} that BOINC may use", count(usable as usize, "CPU")),
            format!("Lower cpu_usage in the project's app_config.xml. {}", in_computing_preferences("Or allow more CPUs")),
        ),
        Some(Curb::Memory) => (
            "too little memory",
            "another task would need more memory than BOINC may use".to_owned(),
            in_computing_preferences("Allow more memory"),
        ),
    };
    let name = format!("{} {}", capitalised(load.device.card.group.log_name()), load.device.number);
    let state = match load.tasks {
        0 => "is idle".to_owned(),
        tasks => format!("runs only {}", count(tasks as usize, "task")),
    };
    Why::new(brief, format!("{name} {state}: {cause}."), step)
}

/// The largest share of two decimals of which so many fit on a card with every client.
pub fn share_for(tasks: u32) -> f64 {
    if tasks == 5 { 0.19 } else { f64::from(100 / tasks.max(1)) / 100.0 }
}

fn left_out(gpu: &Gpu, host: &Host) -> Why {
    let (card, setup) = (&gpu.card, Setup::of(host));
    let is_in_file = ClientOptions::in_file(host).is_some_and(|options| options.uses_all_gpus);
    let (reason, step) = match host.coproc(card.group) {
        _ if card.group == Group::Other => (
            "the client has room for only seven coprocessors".to_owned(),
            "Remove OpenCL drivers that are not needed.".to_owned(),
        ),
        Some(_) if is_in_file || host.saw(&HostEvent::UseAllGpus) => (
            "use_all_gpus takes effect only at a start".to_owned(),
            capitalised(&setup.restart()) + ".",
        ),
        Some(best) => (
            format!("the client takes {} for the better one", best.name()),
            setup.then_restart(&format!(
                "In {}, put <use_all_gpus>1</use_all_gpus> inside <options>.",
                setup.cc_config()
            )),
        ),
        None => (
            "the client has left it out".to_owned(),
            "Look for a \"Config: ignoring\" line in the whole log. \
             If there is none, set use_all_gpus in cc_config.xml."
                .to_owned(),
        ),
    };
    Why::new(
        format!("{} {} is not used", card.group.log_name(), gpu.number),
        format!("{} is not used, because {reason}.", card.name()),
        step,
    )
}
