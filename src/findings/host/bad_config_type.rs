use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "bad-config-type",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "A setting names something that does not exist",
    explanation: "\
        A setting with a wrong type, device number or plan class has no effect. The types are \
        NVIDIA, ATI, intel_gpu and apple_gpu, with that case, and the model name for any other \
        GPU. An Apple GPU changes its type with client 8.0, which also brought ignore_apple_dev. \
        app_config.xml names plan classes, never GPU types.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let host = case.host;
    let use_own = format!("Use a type that this client has: {}.", own_types(case));
    let use_class =
        "Write the plan class of the app version, as the task's properties show it.".to_owned();
    for (what, at) in events(case) {
        let unknown_type = |name| {
            format!(
                "The exclusion in cc_config.xml has no effect, because this client has no GPU type \"{name}\"."
            )
        };
        let lacks = |group: Group, number: i64| {
            let mut numbers =
                host.gpus.iter().filter(|gpu| gpu.card.group == group).map(|gpu| gpu.number);
            host.listed.contains(&group)
                && host.coproc(group).is_some()
                && numbers.all(|own| own < number)
        };
        let (message, advice) = match what {
            HostEvent::BadExclusionType(name) => (unknown_type(name), use_own.clone()),
            HostEvent::Excluded(Some(name), ..) if has_type(case, name) == Some(false) => (unknown_type(name), use_own.clone()),
            HostEvent::Excluded(Some(name), Some(number), _) if lacks(Group::of_type(name), *number) => {
                (format!("The exclusion in cc_config.xml names {name} device {number}, which this client does not list."), "Devices are numbered from 0 for each vendor.".to_owned())
            }
            HostEvent::Ignored(Group::AppleGpu, _) if host.coprocs.iter().any(|gpu| gpu.is_apple() && gpu.group == Group::Other) => {
                ("The setting ignore_apple_dev has no effect, because this client has no apple_gpu type.".to_owned(), "Use <exclude_gpu> with the model name, or upgrade to 8.0.2 or later on macOS.".to_owned())
            }
            HostEvent::UnmatchedAppConfig(class) => (format!("The entry for plan class \"{class}\" in app_config.xml matches no app version."), use_class.clone()),
            HostEvent::AppConfigClass(class) if has_type(case, class) == Some(true) || class.starts_with("Apple M") => {
                (format!("The entry in app_config.xml has the GPU type \"{class}\" where a plan class belongs."), use_class.clone())
            }
            HostEvent::AppConfigZeroGpus => ("A gpu_usage of 0 in app_config.xml is no share of a GPU.".to_owned(), "Write a fraction such as 0.5, or 1.".to_owned()),
            _ => continue,
        };
        out.add(Warning, message).seen(at, "the setting").advice(advice);
    }
}

#[test]
fn cases() {
    RULE.fires(paste("apple-exclude-gpu-bad-type"), "Apple M2 Pro");
    RULE.fires(capture("7.20.5/apple-m2--ignore-apple-dev/event_log.txt"), "ignore_apple_dev");
    RULE.fires(
        capture("8.2.15-apple/apple-m2--app-config-model-name/app_config.xml"),
        "where a plan class belongs",
    );
    RULE.spares(capture("8.2.15-apple/apple-m2--exclude-apple_gpu/event_log.txt"));
}
