use crate::findings::prelude::*;
use crate::plan::{Resource, Rules, Selector};

pub static RULE: Rule = Rule {
    code: "class-undefined",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "An app version's class does not exist",
    explanation: "\
        A spec file replaces all built-in classes, so a class that it lacks is rejected for \
        every host. Without a spec, the built-in names have traps: an AMD OpenCL class must both \
        begin with opencl_ati and contain amd; opencl_cpu_intel misses Intel's own runtime; cuda \
        and cuda23 take only capability 1.x; and wsl, or a name such as ati15, is accepted on \
        the CPU at a speed of 0.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let live = case.project.versions.iter().flatten().filter(|version| !version.is_deprecated);
    let mut rows = std::collections::BTreeMap::new();
    rows.extend(live.map(|version| (version.plan_class.as_str(), version)));
    for rules in case
        .decisions
        .iter()
        .map(|decision| decision.rules)
        .filter(|_| case.project.names_classes())
    {
        let (name, row) = (&rules.name, rows.get(rules.name.as_str()));
        let is_undefined = rules.checks.iter().any(|check| check.id == "unknown_class");
        let (effect, advice) = match (is_undefined, case.spec) {
            (true, Some(spec)) => {
                let near = spec
                    .classes
                    .iter()
                    .take(500)
                    .map(Class::name)
                    .find(|other| strsim::levenshtein(other, name) <= 2);
                (
                    "is not in the spec, which replaces the built-in classes",
                    near.map_or("Define it in the spec.".to_owned(), |near| {
                        format!("Define it in the spec, or use {near}.")
                    }),
                )
            }
            (true, None) if name.starts_with("opencl_a") && !name.contains("apple") => (
                "rejects every host: a built-in AMD name must begin with opencl_ati and contain amd",
                "Use opencl_ati_amd_102, or define the class in a spec.".to_owned(),
            ),
            (true, None) => {
                ("is not built into this server", "Define it in plan_class_spec.xml.".to_owned())
            }
            (false, None) => match builtin_trap(rules) {
                Some(effect) => (effect, "Define the class in plan_class_spec.xml.".to_owned()),
                None => continue,
            },
            (false, Some(_)) => continue,
        };
        let finding = out
            .add(
                if is_undefined && row.is_some() { Error } else { Warning },
                format!("Class {name} {effect}."),
            )
            .advice(advice);
        finding.at(row.and_then(|version| version.at));
    }
}

fn builtin_trap(rules: &Rules) -> Option<&'static str> {
    let has = |id: &str| rules.checks.iter().any(|check| check.id == id);
    if has("max_nvidia_compcap") {
        Some("is built in only for compute capability 1.x, and rejects every later card")
    } else if has("no_opencl_cpu") {
        Some("is built in for a vendor named exactly \"intel\", and rejects Intel's own runtime")
    } else {
        let is_bare = rules.checks.is_empty() && rules.name != "nci"
            || !matches!(rules.selector, Selector::None)
                && rules.booking.resource() == Resource::Cpu;
        is_bare.then_some(
            "is accepted by the built-in code without its checks, on the CPU at a speed of 0",
        )
    }
}

#[test]
fn cases() {
    RULE.fires(
        class("cuda_sieve gpu_type=nvidia").app_versions(versions("cuda_sieve")),
        "opencl_apple_gpu is not in the spec",
    );
    RULE.fires(Input::new().app_versions(versions("pc-gpus")), "opencl_ati_101 rejects every host");
    RULE.fires(host("win_rtx3080").class("cuda"), "capability 1.x");
    RULE.fires(host("win_rtx3080").class("wsl"), "speed of 0");
    RULE.spares(Input::new().app_versions(versions("gpu-and-cpu")));
    RULE.spares(host("win_rx6700xt"));
}
