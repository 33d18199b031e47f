use std::collections::{BTreeMap, HashSet};

use super::example::one_class;
use crate::dispatch::interface_named_in;
use crate::findings::Severity;
use crate::findings::edit::Rename;
use crate::findings::prelude::*;
use crate::plan::{Resource, Selector, builtin, compile};

pub static RULE: Rule = Rule {
    code: "name-implies-other-resource",
    actor: Actor::Admin,
    title: "The class name suggests another resource",
    explanation: "\
        The server may never send the class's app versions. It guesses which resources a project \
        has apps for from the class names alone. It looks for cuda or nvidia, then ati or amd, \
        then intel_gpu, then apple_gpu. Any other name counts as CPU. If no name suggests a \
        resource, no tasks are sent for it. Words such as native, static and simulation contain \
        \"ati\".\n\n\
        The client reads the name too. A GPU app version needs OpenCL if its class contains \
        opencl. Otherwise it needs CUDA for cuda, and CAL for ati. The client aborts the task if \
        the GPU lacks that.\n\n\
        A project that has changed its scheduler may guess differently.",
    example: Example {
        wrong: one_class!("<name>opencl_mac</name>", "<gpu_type>apple_gpu</gpu_type>", "<opencl/>"),
        right: one_class!(
            "<name>opencl_mac_apple_gpu</name>",
            "<gpu_type>apple_gpu</gpu_type>",
            "<opencl/>"
        ),
    },
    source: "SCHED_SHMEM::scan_tables in sched/sched_shmem.cpp",
    check,
};

/// A class of the spec, or a built-in one that the project uses.
struct Candidate<'a> {
    name: &'a str,
    reserves: Resource,
    finds_gpu: bool,
    in_spec: Option<&'a Class>,
}

fn check(case: &Case, out: &mut Findings) {
    let guessed = case.project.guessed_resources();
    let of_variants: HashSet<_> =
        case.project.variants().map(|(_, own)| own.class.as_str()).collect();
    let mut in_use = BTreeMap::new();
    for version in case.project.live_versions() {
        in_use.entry(version.plan_class.as_str()).or_insert(version);
    }
    let mut taken: HashSet<_> =
        classes(case).map(Class::name).chain(in_use.keys().copied()).map(str::to_owned).collect();
    for candidate in candidates(case) {
        let Candidate { name, reserves, .. } = candidate;
        let version = in_use.get(name);
        let is_never_sent =
            (version.is_some() || of_variants.contains(name)) && !guessed.contains(&reserves);
        let Some((severity, message)) = harm(case, &candidate, is_never_sent) else { continue };
        let field = candidate.in_spec.and_then(|class| class.field(Tag::Name));
        let finding = out.raise(severity, Subject::Class(name.to_owned()), message);
        finding.at(field.map(|field| field.at).or(version.and_then(|version| version.at)));
        let better = free_name(case, &candidate, &taken);
        finding.advice(advice(case, &candidate, better.as_deref()));
        let Some(better) = better else { continue };
        if let Some(field) = field {
            let edit = Edit::replace(field.value_at, &better);
            finding.fix(Proposal {
                rename: Some(Rename { old: name.to_owned(), new: better.clone() }),
                ..Proposal::review(format!("Rename it {better}"), [edit])
            });
        }
        taken.insert(better);
    }
    out.own_task_faults(case);
}

fn candidates<'a>(case: &Case<'a>) -> Vec<Candidate<'a>> {
    let mut all = Vec::new();
    for class in classes(case) {
        all.push(Candidate {
            name: class.name(),
            reserves: compile::resource(class, case.server),
            finds_gpu: has_device(case, class),
            in_spec: Some(class),
        });
    }
    if case.spec.is_none() && case.project.names_classes() && !case.project.is_spec_unknown() {
        for decision in case.decisions.iter().filter(|decision| !decision.rules.is_undefined()) {
            all.push(Candidate {
                name: &decision.rules.name,
                reserves: decision.rules.booking.resource(),
                finds_gpu: !matches!(decision.rules.selector, Selector::None),
                in_spec: None,
            });
        }
    }
    all.retain(|candidate| !candidate.name.is_empty());
    all
}

/// What the name makes the client or the server do. `None` if it misleads neither.
fn harm(case: &Case, candidate: &Candidate, is_never_sent: bool) -> Option<(Severity, String)> {
    let Candidate { name, reserves, .. } = *candidate;
    if let Some(interface) = unwanted_interface(candidate) {
        let message = format!(
            "Class {name} has its tasks aborted on GPUs without {interface}. \
             The client takes the name to mean that they need it."
        );
        return Some((if reserves == Resource::Amd { Warning } else { Error }, message));
    }
    let (guess, word) = case.server.guess(name);
    if guess == reserves {
        return None;
    }
    let clue = if word.is_empty() {
        "contains no GPU type".to_owned()
    } else {
        format!("contains \"{word}\"")
    };
    let message = format!(
        "Class {name} uses the {}, but the server counts it as {} work. Its name {clue}.",
        reserves.label(),
        guess.label()
    );
    Some((if is_never_sent { Error } else { Warning }, message))
}

/// What the client demands of the GPU because of the name, though the app does not use it.
fn unwanted_interface(candidate: &Candidate) -> Option<&'static str> {
    let interface = interface_named_in(candidate.name)?;
    let is_unwanted = match (interface, candidate.reserves) {
        (_, Resource::Cpu) | ("OpenCL", _) | ("CUDA", Resource::Nvidia) => false,
        ("CAL", Resource::Amd) => {
            candidate.in_spec.is_some_and(|class| class.has(Tag::OpenCl) && !class.has(Tag::Cal))
        }
        _ => true,
    };
    is_unwanted.then_some(interface)
}

fn advice(case: &Case, candidate: &Candidate, better: Option<&str>) -> String {
    let resource = candidate.reserves.label();
    let Some(better) = better else {
        return match candidate.reserves {
            Resource::Cpu => {
                "Make the class reserve the GPU, or take the GPU's word out of its name.".to_owned()
            }
            Resource::MinerAsic => {
                "No name suggests an ASIC. Check that the class's tasks are sent.".to_owned()
            }
            _ => words::in_spec(
                case,
                &format!("Define it in the spec, under a name that suggests only the {resource}."),
            ),
        };
    };
    let rename = format!("Name it {better}, and publish its app versions under that name.");
    let names_gpu_outright = candidate
        .name
        .split('_')
        .any(|part| ["cuda", "nvidia", "ati", "amd", "gpu"].contains(&part));
    if candidate.reserves == Resource::Cpu && names_gpu_outright {
        let (guess, _) = case.server.guess(candidate.name);
        format!("{rename} If it should use the GPU, add gpu_type {} instead.", guess.key())
    } else {
        format!(
            "{rename} The server sends no {resource} tasks unless some class name suggests them."
        )
    }
}

/// A name that misleads nobody, that no other class has, and under which the class still exists.
fn free_name(case: &Case, candidate: &Candidate, taken: &HashSet<String>) -> Option<String> {
    let reserves = candidate.reserves;
    // Where a class wants a GPU and reserves none, its type is at fault rather than its name.
    let has_cuda = candidate.in_spec.is_some_and(|class| class.has(Tag::Cuda));
    if (candidate.finds_gpu || has_cuda) && reserves == Resource::Cpu {
        return None;
    }
    let plain = plain_name(candidate);
    if candidate.in_spec.is_none() {
        let rules = builtin::compile(&plain, case.server);
        let works = !rules.is_undefined() && rules.booking.resource() == reserves;
        return (works && !taken.contains(&plain)).then_some(plain);
    }
    let mut names = vec![plain.clone()];
    if reserves == Resource::Cpu && !plain.ends_with("cpu") {
        names.push(format!("{plain}_cpu"));
    }
    names.extend((2..10).map(|number| format!("{plain}_v{number}")));
    names.into_iter().find(|name| !taken.contains(name) && case.server.guess(name).0 == reserves)
}

/// Keeps the parts of the name that mislead nobody, and ends with the resource's word.
fn plain_name(candidate: &Candidate) -> String {
    let is_for_cpu = candidate.reserves == Resource::Cpu;
    let is_harmless = |part: &&str| {
        if ["cuda", "nvidia", "ati", "amd"].iter().any(|word| part.contains(word)) {
            return false;
        }
        is_for_cpu && *part != "gpu"
            || !["intel", "apple", "gpu", ""].contains(&&*part.to_ascii_lowercase())
    };
    let mut parts: Vec<_> = candidate.name.split('_').filter(is_harmless).collect();
    let uses_opencl = candidate.in_spec.is_some_and(|class| class.has(Tag::OpenCl));
    if uses_opencl && !is_for_cpu && !candidate.name.contains("opencl") {
        parts.insert(0, "opencl");
    }
    if !is_for_cpu || parts.is_empty() {
        parts.push(candidate.reserves.key());
    }
    parts.join("_")
}

#[test]
fn a_gpu_class_gets_its_resources_word() {
    RULE.fixes(
        class("opencl_intel gpu_type=intel_gpu opencl"),
        "<name>opencl_intel</name>",
        "<name>opencl_intel_gpu</name>",
    );
}

#[test]
fn a_word_that_contains_ati_is_dropped() {
    RULE.fixes(
        class("metal_native gpu_type=apple_gpu"),
        "<name>metal_native</name>",
        "<name>metal_apple_gpu</name>",
    );
    RULE.fixes(class("arm64_static"), "<name>arm64_static</name>", "<name>arm64</name>");
}

#[test]
fn it_is_an_error_when_no_other_name_suggests_the_gpu() {
    assert_eq!(
        RULE.fires(
            class("mac_opencl gpu_type=apple_gpu").app_versions(versions("mac_opencl")),
            "CPU work"
        )
        .severity,
        Error
    );
}

#[test]
fn a_clients_log_shows_the_aborted_task() {
    RULE.fires(
        capture("8.2.15-apple/apple-m2--reply-ati-in-class-name/event_log.txt"),
        "to mean CAL",
    );
}

#[test]
fn ati_is_harmless_beside_opencl() {
    RULE.spares(class("opencl_ati_101 gpu_type=amd opencl"));
}

#[test]
fn a_cuda_class_without_a_gpu_type_keeps_its_name() {
    assert!(RULE.fires(class("cuda_fermi cuda"), "uses the CPU").proposal.is_none());
}

#[test]
fn a_built_in_class_is_not_given_a_name_that_the_server_lacks() {
    let finding = RULE.fires(host("mac_m1_c8_0").class("opencl_apple_gpu_native_102"), "\"ati\"");
    assert!(finding.advice.starts_with("Define it in the spec"), "{}", finding.advice);
}
