use crate::diagnosis::is_in_effect;
use crate::findings::prelude::*;
use crate::host::{Attachment, Exclusion, Seen};

pub static RULE: Rule = Rule {
    code: "gpu-disabled-by-config",
    actor: Actor::Volunteer,
    title: "A setting switches a GPU off",
    explanation: "\
        cc_config.xml can switch off all GPUs or OpenCL, ignore a device, or exclude one for a \
        project. An exclusion changes neither the count nor the description in a request. If it \
        covers every device, the client stops asking for that type.\n\n\
        The words \"(ignored by config)\" on a device line do not show this: the client also \
        prints them for a lesser GPU. Only a \"Config:\" line does.",
    example: Example {
        wrong: "<cc_config><options><no_gpus>1</no_gpus></options></cc_config>",
        right: "<cc_config><options><no_gpus>0</no_gpus></options></cc_config>",
    },
    source: "CC_CONFIG::show and process_gpu_exclusions in client/log_flags.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    let may_have = |group| {
        !host.is_settled(group)
            || host.coprocs.is_empty()
            || host.gpus.iter().any(|gpu| gpu.card.group == group)
    };
    for (what, at) in events(case) {
        let stop = match *what {
            HostEvent::GpusSwitchedOff => HostStop::GpusSwitchedOff,
            HostEvent::OpenClSwitchedOff => HostStop::OpenClSwitchedOff,
            HostEvent::Ignored { group, number } if may_have(group) => {
                HostStop::Ignored { group, number }
            }
            _ => continue,
        };
        // Ignoring the CPU's built-in GPU, or one card while another has tasks, is a choice.
        let is_built_in = matches!(stop, HostStop::Ignored { group: Group::IntelGpu, .. });
        let has_other = host.coprocs.iter().any(|gpu| gpu.group != Group::IntelGpu);
        let is_choice = is_built_in && has_other || case.loads.iter().any(|load| load.tasks > 0);
        out.host_stop(if is_choice { Note } else { Warning }, case, stop, at);
    }
    for (project, exclusion) in exclusions(case) {
        if is_in_effect(&exclusion.what, host) {
            excluded(project, exclusion, words::Setup::of(host), out);
        }
    }
}

/// Only a note, as it holds for one project. Where it stops that project, the diagnosis says so.
fn excluded(
    project: &Attachment,
    exclusion: &Seen<Exclusion>,
    setup: words::Setup,
    out: &mut Findings,
) {
    let Exclusion { gpu_type, device, is_for_all_apps, .. } = &exclusion.what;
    let which = device.map_or("Every GPU".to_owned(), |number| format!("GPU {number}"));
    let of_type = gpu_type.as_ref().map_or(String::new(), |name| format!(" of type {name}"));
    let name = project.label().unwrap_or("a project");
    let scope = if *is_for_all_apps { name.to_owned() } else { format!("an app of {name}") };
    let subject = Subject::setting("exclude_gpu", format!("{name} {gpu_type:?} {device:?}"));
    out.raise(Note, subject, format!("{which}{of_type} is excluded for {scope} in cc_config.xml."))
        .seen(exclusion.at, "<exclude_gpu>")
        .advice(words::remove_exclusion("If that is not intended, remove", setup));
}

#[test]
fn an_exclusion_counts_only_with_a_type_that_exists() {
    RULE.fires(capture("8.2.15-apple/apple-m2--exclude-apple_gpu/event_log.txt"), "excluded");
    RULE.spares(paste("apple-exclude-gpu-bad-type"));
}

#[test]
fn only_a_config_line_shows_that_a_gpu_is_ignored() {
    RULE.fires(
        capture("8.2.15/nvidia-unequal--ignore-dev-1/event_log.txt"),
        "NVIDIA GPU 1 is ignored",
    );
    RULE.spares(capture("8.2.15/nvidia-unequal/event_log.txt"));
}
