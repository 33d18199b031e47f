use crate::findings::prelude::*;
use crate::source::Span;

pub static RULE: Rule = Rule {
    code: "bad-config-type",
    actor: Actor::Volunteer,
    title: "A setting names something that does not exist",
    explanation: "\
        A setting with a wrong type, device number or plan class has no effect. The types are \
        NVIDIA, ATI, intel_gpu and apple_gpu, with that case, and the model name for any other \
        GPU. An Apple GPU changes its type with client 8.0, which also brought ignore_apple_dev. \
        app_config.xml names plan classes, never GPU types.",
    example: Example {
        wrong: "\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin\n\
            OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)\n\
            Host name: mac\n\
            <cc_config><options><exclude_gpu>\n\
            <url>https://example.org/</url> <type>Apple M2</type>\n\
            </exclude_gpu></options></cc_config>",
        right: "\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin\n\
            OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)\n\
            Host name: mac\n\
            <cc_config><options><exclude_gpu>\n\
            <url>https://example.org/</url> <type>apple_gpu</type>\n\
            </exclude_gpu></options></cc_config>",
    },
    source: "process_gpu_exclusions in client/log_flags.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (_, exclusion) in exclusions(case) {
        let Some(name) = &exclusion.what.gpu_type else { continue };
        if case.host.has_type(name) == Some(false) {
            unknown_type(case, name, exclusion.at, out);
        } else if let Some(number) = exclusion.what.device
            && lacks_device(case, Group::of_type(name), number)
        {
            unknown_device(name, number, exclusion.at, out);
        }
    }
    for (what, at) in events(case) {
        match what {
            HostEvent::BadExclusionType(name) => unknown_type(case, name, at, out),
            _ => other_setting(case, what, at, out),
        }
    }
}

fn lacks_device(case: &Case, group: Group, number: i64) -> bool {
    let host = case.host;
    let mut devices = host.gpus.iter().filter(|gpu| gpu.card.group == group);
    host.listed.contains(&group)
        && host.coproc(group).is_some()
        && devices.all(|gpu| gpu.number < number)
}

fn unknown_device(name: &str, number: i64, at: Option<Span>, out: &mut Findings) {
    let message = format!(
        "The exclusion in cc_config.xml names {name} device {number}, \
         which this client does not list."
    );
    out.raise(Warning, Subject::Device { group: Group::of_type(name), number }, message)
        .seen(at, "<exclude_gpu>")
        .advice("Correct device_num, then restart BOINC. Each vendor's devices count from 0.");
}

fn unknown_type(case: &Case, name: &str, at: Option<Span>, out: &mut Findings) {
    let types: Vec<_> = case.host.coprocs.iter().map(|coproc| &coproc.type_name).collect();
    let own_types = if types.is_empty() { "none".to_owned() } else { words::list(&types) };
    let message = format!(
        "The exclusion in cc_config.xml has no effect, \
         because this client has no GPU type \"{name}\"."
    );
    out.raise(Warning, Subject::GpuType(name.to_owned()), message)
        .seen(at, "<exclude_gpu>")
        .advice(format!("Use a type that this client has: {own_types}. Then restart BOINC."));
}

fn other_setting(case: &Case, what: &HostEvent, at: Option<Span>, out: &mut Findings) {
    let use_class = "Write the plan class of the app version, as the task's properties show it. \
                     Then restart BOINC.";
    let goes_by_model = |gpu: &Coproc| gpu.is_apple() && gpu.group == Group::Other;
    let is_gpu_type =
        |name: &str| case.host.has_type(name) == Some(true) || name.starts_with("Apple M");
    let mut warn = |tag: &str, value: &str, message: &str, advice: &str| {
        out.raise(Warning, Subject::setting(tag, value), message)
            .seen(at, format!("<{tag}>"))
            .advice(advice);
    };
    match what {
        HostEvent::Ignored { group: Group::AppleGpu, .. }
            if case.host.coprocs.iter().any(goes_by_model) =>
        {
            warn(
                "ignore_apple_dev",
                "",
                "The setting ignore_apple_dev has no effect, \
                 because this client has no apple_gpu type.",
                "Use <exclude_gpu> with the model name, or upgrade to 8.0.2 or later on macOS.",
            )
        }
        HostEvent::UnmatchedAppConfig(class) => warn(
            "plan_class",
            class,
            &format!(
                "The entry for plan class \"{class}\" in app_config.xml matches no app version."
            ),
            use_class,
        ),
        HostEvent::AppConfigClass(class) if is_gpu_type(class) => warn(
            "plan_class",
            class,
            &format!(
                "The entry in app_config.xml has the GPU type \"{class}\" where a plan class \
                 belongs."
            ),
            use_class,
        ),
        _ => {}
    }
}

#[test]
fn an_exclusion_needs_a_type_that_the_client_has() {
    RULE.fires(paste("apple-exclude-gpu-bad-type"), "Apple M2 Pro");
    RULE.spares(capture("8.2.15-apple/apple-m2--exclude-apple_gpu/event_log.txt"));
}

#[test]
fn client_7_cannot_ignore_an_apple_gpu() {
    RULE.fires(capture("7.20.5/apple-m2--ignore-apple-dev/event_log.txt"), "ignore_apple_dev");
}

#[test]
fn app_config_names_classes_and_not_types() {
    RULE.fires(
        capture("8.2.15-apple/apple-m2--app-config-model-name/app_config.xml"),
        "where a plan class belongs",
    );
}
