use std::collections::BTreeMap;

use crate::findings::prelude::*;
use crate::plan::{Rules, Spec};

pub static RULE: Rule = Rule {
    code: "class-undefined",
    actor: Actor::Admin,
    title: "An app version's class does not exist",
    explanation: "\
        An app version names a plan class that the server does not have, so it is never sent. A \
        spec file replaces all built-in classes. It must define every class that is in use.\n\n\
        Without a spec, some built-in names do not work as they seem to. An AMD OpenCL class \
        must both begin with opencl_ati and contain amd. opencl_cpu_intel rejects Intel's own \
        runtime. cuda and cuda23 accept only compute capability 1.x. wsl, or a name such as \
        ati15, sends CPU tasks with a speed of 0.",
    example: Example {
        wrong: "\
app,platform,version_num,plan_class
sieve,windows_x86_64,100,opencl_ati_101
",
        right: "\
app,platform,version_num,plan_class
sieve,windows_x86_64,100,opencl_ati_amd_101
",
    },
    source: "app_plan in sched/sched_customize.cpp",
    check,
};

struct Problem {
    /// Follows the class's name.
    effect: &'static str,
    advice: String,
}

fn check(case: &Case, out: &mut Findings) {
    if !case.project.names_classes() || case.project.is_spec_unknown() {
        return;
    }
    let mut in_use = BTreeMap::new();
    for version in case.project.live_versions() {
        in_use.insert(version.plan_class.as_str(), version);
    }
    for decision in case.decisions {
        let rules = decision.rules;
        let name = &rules.name;
        let problem = match case.spec {
            Some(spec) if rules.is_undefined() => Some(not_in_spec(name, spec)),
            Some(_) => None,
            None if rules.is_undefined() => Some(not_built_in(name)),
            None => built_in_trap(rules),
        };
        let Some(Problem { effect, advice }) = problem else { continue };
        let version = in_use.get(name.as_str());
        let severity = if rules.is_undefined()
            && (version.is_some() || case.project.variants().any(|(_, own)| own.class == *name))
        {
            Error
        } else {
            Warning
        };
        out.raise(severity, Subject::Class(name.clone()), format!("Class {name} {effect}"))
            .at(version.and_then(|version| version.at))
            .advice(words::in_spec(case, &advice));
    }
}

fn not_in_spec(name: &str, spec: &Spec) -> Problem {
    const MOST_COMPARED: usize = 500;
    let mut defined = spec.classes.iter().take(MOST_COMPARED).map(Class::name);
    let near = defined.find(|other| !other.is_empty() && strsim::levenshtein(other, name) <= 2);
    Problem {
        effect: "is not in the spec, so no host gets it. A spec replaces the built-in classes.",
        advice: match near {
            Some(near) => {
                format!("Define it in the spec, or use {near} if that is the class you mean.")
            }
            None => "Define it in the spec.".to_owned(),
        },
    }
}

fn not_built_in(name: &str) -> Problem {
    if name.starts_with("opencl_a") && !name.contains("apple") {
        return Problem {
            effect: "rejects every host. \
                     A built-in AMD name must begin with opencl_ati and contain amd.",
            advice: "Use opencl_ati_amd_102, or define the class in a spec.".to_owned(),
        };
    }
    Problem {
        effect: "is not built into this server, so no host gets it.",
        advice: "Define it in plan_class_spec.xml.".to_owned(),
    }
}

fn built_in_trap(rules: &Rules) -> Option<Problem> {
    let has = |id: &str| rules.checks.iter().any(|check| check.id == id);
    let effect = if has("max_nvidia_compcap") {
        "rejects every modern card. The built-in class accepts only compute capability 1.x."
    } else if has("no_opencl_cpu") {
        "rejects Intel's own runtime. The built-in class needs a vendor named exactly \"intel\"."
    } else if rules.checks.is_empty() && rules.name != "nci" || rules.books_gpu_as_cpu() {
        "sends CPU tasks with a speed of 0. \
         The built-in code accepts the name and skips its checks."
    } else {
        return None;
    };
    Some(Problem { effect, advice: "Define the class in plan_class_spec.xml.".to_owned() })
}

#[test]
fn a_spec_replaces_the_built_in_classes() {
    RULE.fires(
        class("cuda_sieve gpu_type=nvidia").app_versions(versions("cuda_sieve")),
        "opencl_apple_gpu is not in the spec",
    );
}

#[test]
fn a_built_in_amd_name_needs_both_ati_and_amd() {
    RULE.fires(Input::new().app_versions(versions("pc-gpus")), "opencl_ati_101 rejects every host");
}

#[test]
fn built_in_cuda_is_for_the_oldest_cards() {
    RULE.fires(host("win_rtx3080").class("cuda"), "capability 1.x");
}

#[test]
fn built_in_wsl_checks_nothing() {
    RULE.fires(host("win_rtx3080").class("wsl"), "speed of 0");
}

#[test]
fn working_built_in_classes_are_left_alone() {
    RULE.spares(Input::new().app_versions(versions("gpu-and-cpu")));
    RULE.spares(host("win_rx6700xt"));
}
