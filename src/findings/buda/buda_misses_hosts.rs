use super::{gpu_class, one_variant};
use crate::findings::prelude::*;
use crate::host::{BUDA_WRAPPER, CpuType, LimitScope, Variant};
use crate::plan::Rules;

pub static RULE: Rule = Rule {
    code: "buda-misses-hosts",
    actor: Actor::Admin,
    title: "A Docker app does not reach hosts that could run it",
    explanation: "\
        On master, a Windows host gets a Docker GPU class only if a WSL distro reports that GPU. \
        No released client does, up to 8.2.15.\n\n\
        The server takes a platform for arm only if its name holds those letters. So Linux on \
        aarch64 gets no variant.\n\n\
        Beside its class, a GPU variant is judged as the wrapper's version, which is for the CPU. \
        A volunteer who switches the CPU off gets none, nor does a host at its limit of CPU tasks. \
        The deadline is reckoned at the speed of one CPU.",
    example: Example {
        wrong: one_variant!("apps/buda/1.00/aarch64-unknown-linux-gnu__docker/wrapper", {
            r#""cpu_type": "arm", "plan_class": """#
        }),
        right: one_variant!("apps/buda/1.00/arm64-apple-darwin__docker/wrapper", {
            r#""cpu_type": "arm", "plan_class": """#
        }),
    },
    source: "choose_buda_variant in sched/buda.cpp",
    check,
};

/// For one host, the diagnosis tells what stops it.
fn check(case: &Case, out: &mut Findings) {
    if !case.is_about_project() || case.project.variants().next().is_none() {
        return;
    }
    let has_wrapper_for = |word: &str| {
        case.project
            .live_versions()
            .any(|own| own.app == BUDA_WRAPPER && own.platform.contains(word))
    };
    if has_wrapper_for("aarch64")
        && case.project.variants().all(|(_, own)| own.cpu_type != CpuType::Other)
    {
        let message = "Hosts on aarch64 get no Docker task, though the wrapper has a version for them. \
                       The server takes that platform for neither intel nor arm.";
        out.raise(Note, Subject::Input("aarch64"), message)
            .advice("Publish an ordinary app version for them.");
    }
    for (app, variant) in case.project.variants() {
        let Some(class) = gpu_class(case, variant) else { continue };
        judged_as_cpu(case, out);
        if has_wrapper_for("windows") && variant.cpu_type == CpuType::Intel {
            on_windows(class, variant, app.file_of(variant), out);
        }
    }
}

fn judged_as_cpu(case: &Case, out: &mut Findings) {
    let limits = case.view.context.config.task_limits();
    let is_limited = limits.iter().any(|limit| {
        limit.scope == LimitScope::Cpu
            && limit.tasks > 0
            && limit.app.as_deref().is_none_or(|app| app == BUDA_WRAPPER)
    });
    let (severity, message, advice) = if is_limited {
        (
            Warning,
            "A host at its limit of CPU tasks gets no GPU variant, as the server counts those as CPU tasks.",
            "Raise max_wus_in_progress, or give the other apps a cpu_limit of their own in its place.",
        )
    } else {
        (
            Note,
            "A volunteer who switches the CPU off gets no GPU variant, as the server counts those as CPU tasks.",
            "Tell volunteers to leave \"Use CPU\" on, and set deadlines that one CPU would meet.",
        )
    };
    out.raise(severity, Subject::Input("as_cpu"), message).advice(advice);
}

fn on_windows(class: &Rules, variant: &Variant, path: String, out: &mut Findings) {
    if let Some(check) = class.checks.iter().find(|check| check.id == "wsl_gpu") {
        let message = format!(
            "No Windows host gets variant {}. No released client reports a GPU in WSL.",
            variant.name
        );
        out.raise(Note, Subject::Class(class.name.clone()), message)
            .at(check.at)
            .in_file(path, None)
            .advice("For Windows, publish an ordinary app version.");
    }
}

#[cfg(test)]
fn with_class(class: &str) -> Input {
    let folder = one_variant!("apps/buda/1.00/windows_x86_64__docker/wrapper", {
        r#""cpu_type": "intel", "plan_class": "nvidia""#
    });
    example(folder).spec(spec(class)).server(Server::Master)
}

#[test]
fn windows_gets_no_gpu_variant_on_master() {
    RULE.fires(with_class("nvidia gpu_type=nvidia docker cuda"), "No released client");
    let outside_docker = findings(&with_class("nvidia gpu_type=nvidia cuda"));
    assert!(outside_docker.iter().all(|finding| !finding.message.contains("Windows")));
}

#[test]
fn a_limit_on_cpu_tasks_is_a_warning() {
    let input = with_class("nvidia gpu_type=nvidia docker cuda");
    assert_eq!(RULE.fires(input.clone(), "switches the CPU off").severity, Note);
    let limited = input.config("<config><max_wus_in_progress>2</max_wus_in_progress></config>");
    assert_eq!(RULE.fires(limited, "limit of CPU tasks").severity, Warning);
}
