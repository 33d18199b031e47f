use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-disabled-by-config",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "A setting switches a GPU off",
    explanation: "\
        cc_config.xml can switch off all GPUs or OpenCL, ignore a device, or exclude one for a \
        project. An exclusion changes neither the count nor the description in a request; if it \
        covers every device, the client stops asking for that type.\n\n\
        The words \"(ignored by config)\" on a device line do not show this: the client also \
        prints them for a lesser GPU. Only a \"Config:\" line does.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    let has_no_gpu_left = host.lists_all() && host.coprocs.is_empty();
    for (what, at) in events(case) {
        let (message, tag, is_total) = match what {
            HostEvent::GpusSwitchedOff => {
                ("All GPUs are switched off in cc_config.xml.".to_owned(), "no_gpus", true)
            }
            HostEvent::OpenClSwitchedOff => (
                "OpenCL is switched off in cc_config.xml.".to_owned(),
                "no_opencl",
                has_no_gpu_left,
            ),
            HostEvent::Ignored(group, number)
                if !host.is_settled(*group)
                    || host.gpus.iter().any(|gpu| gpu.card.group == *group)
                    || has_no_gpu_left =>
            {
                (
                    format!("{} {number} is ignored in cc_config.xml.", group.log_name()),
                    "ignore_*_dev",
                    has_no_gpu_left,
                )
            }
            HostEvent::Excluded(name, device, all_apps)
                if name.as_ref().is_none_or(|name| is_valid(case, name)) =>
            {
                let which = device.map_or("Every GPU".to_owned(), |number| format!("GPU {number}"));
                let of_type =
                    name.as_ref().map_or(String::new(), |name| format!(" of type {name}"));
                let scope = if *all_apps { "a project" } else { "an app" };
                let is_total = *all_apps && host.gpus.len() == 1 && device.unwrap_or(0) == 0;
                (
                    format!("{which}{of_type} is excluded for {scope} in cc_config.xml."),
                    "exclude_gpu",
                    is_total,
                )
            }
            _ => continue,
        };
        let advice = format!("If that is not meant, remove <{tag}> and restart BOINC.");
        out.add(Warning, message).seen(at, format!("<{tag}>")).advice(advice).stops_work(is_total);
    }
}

fn is_valid(case: &Case, type_name: &str) -> bool {
    has_type(case, type_name) != Some(false)
        && !case.host.saw(&HostEvent::BadExclusionType(type_name.to_owned()))
}

#[test]
fn cases() {
    RULE.fires(capture("8.2.15-apple/apple-m2--exclude-apple_gpu/event_log.txt"), "excluded");
    RULE.fires(
        capture("8.2.15/nvidia-unequal--ignore-dev-1/event_log.txt"),
        "NVIDIA GPU 1 is ignored",
    );
    RULE.spares(capture("8.2.15/nvidia-unequal/event_log.txt"));
    RULE.spares(paste("apple-exclude-gpu-bad-type"));
}
