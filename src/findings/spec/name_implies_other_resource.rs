use crate::dispatch::{guessed_resources, interface_named_in};
use crate::findings::edit::Rename;
use crate::findings::exchange::logged;
use crate::findings::prelude::*;
use crate::plan::{Resource, Selector, compile};

pub static RULE: Rule = Rule {
    code: "name-implies-other-resource",
    stage: Stage::Dispatched,
    actor: Actor::Admin,
    title: "The class name suggests another resource",
    explanation: "\
        The server guesses which resources a project has apps for from class names alone. The \
        first of cuda or nvidia, ati or amd, intel_gpu and apple_gpu in a name decides; anything \
        else is CPU. If no name suggests a resource, its versions are chosen and never sent. \
        Words such as native, static and simulation contain \"ati\".\n\n\
        The client reads names too: a GPU version whose class contains opencl needs OpenCL, \
        otherwise cuda needs CUDA, otherwise ati needs CAL. It aborts the task if the GPU lacks \
        that. A project that runs a changed scheduler may guess otherwise.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    let versions = case.project.versions.as_deref();
    let guessed = versions.map(|versions| guessed_resources(versions, case.server));
    let defined = classes(case).map(|class| {
        (class.name(), compile::resource(class, case.server), has_device(case, class), Some(class))
    });
    let built_in = case.decisions.iter().map(|decision| decision.rules).filter(|rules| {
        case.spec.is_none()
            && case.project.names_classes()
            && rules.checks.iter().all(|check| check.id != "unknown_class")
    });
    let built_in = built_in.map(|rules| {
        (
            rules.name.as_str(),
            rules.booking.resource(),
            !matches!(rules.selector, Selector::None),
            None,
        )
    });
    for (name, books, finds_gpu, class) in
        defined.chain(built_in).filter(|(name, ..)| !name.is_empty())
    {
        let (guess, word) = case.server.guess(name);
        let is_used = versions.is_some_and(|versions| {
            versions.iter().any(|version| version.plan_class == name && !version.is_deprecated)
        });
        let is_blocked =
            is_used && guessed.as_ref().is_some_and(|guessed| !guessed.contains(&books));
        let wrong_interface =
            interface_named_in(name).filter(|&interface| match (interface, books) {
                (_, Resource::Cpu) | ("OpenCL", _) | ("CUDA", Resource::Nvidia) => false,
                ("CAL", Resource::Amd) => {
                    class.is_some_and(|class| class.has(Tag::OpenCl) && !class.has(Tag::Cal))
                }
                _ => true,
            });
        let because = if word.is_empty() {
            "no GPU word is in it".to_owned()
        } else {
            format!("it contains \"{word}\"")
        };
        let (severity, message) = match wrong_interface {
            Some(interface) => (
                if books == Resource::Amd { Warning } else { Error },
                format!(
                    "Clients abort the tasks of class {name} on a GPU without {interface}, which they take its name to need."
                ),
            ),
            None if guess != books => (
                if is_blocked { Error } else { Warning },
                format!(
                    "Class {name} books the {}, but the server takes its name for {} work, as {because}.",
                    books.label(),
                    guess.label()
                ),
            ),
            None => continue,
        };
        let finding = out.add(severity, message);
        // Where a class finds a GPU and books the CPU, its type is at fault rather than its name.
        let better = (!finds_gpu || books != Resource::Cpu)
            .then(|| better_name(name, books, class.is_some_and(|class| class.has(Tag::OpenCl))));
        finding.advice(better.as_ref().map_or("Make the class book the GPU, or take the GPU's word out of its name.".to_owned(), |better| {
            format!("Name it {better}, and publish its app versions under that name. Unless another class name suggests the {}, nothing is sent.", books.label())
        }));
        if let Some(field) = class.and_then(|class| class.field(Tag::Name)) {
            let is_free = |better: &String| classes(case).all(|other| other.name() != better);
            let rename = |better: String| Proposal {
                rename: Some(Rename { old: name.to_owned(), new: better.clone() }),
                ..Proposal::review(
                    format!("Rename it {better}"),
                    [Edit::replace(field.value_at, &better)],
                )
            };
            finding.at(field.at).fix(
                better.filter(|_| classes(case).nth(500).is_none()).filter(is_free).map(rename),
            );
        } else if let Some(at) = versions
            .into_iter()
            .flatten()
            .find(|version| version.plan_class == name)
            .and_then(|version| version.at)
        {
            finding.at(at);
        }
    }
    logged::misleading_name(case, out);
}

/// Keeps the parts of the name that mislead nobody, and ends with the resource's word.
fn better_name(name: &str, books: Resource, uses_opencl: bool) -> String {
    let is_harmless = |part: &&str| {
        !["cuda", "nvidia", "ati", "amd"].iter().any(|word| part.contains(word))
            && (books == Resource::Cpu && *part != "gpu"
                || !["intel", "apple", "gpu", ""].contains(&&*part.to_ascii_lowercase()))
    };
    let mut parts: Vec<_> = name.split('_').filter(is_harmless).collect();
    if uses_opencl && books != Resource::Cpu && !name.contains("opencl") {
        parts.insert(0, "opencl");
    }
    if books != Resource::Cpu || parts.is_empty() {
        parts.push(books.key());
    }
    parts.join("_")
}

#[test]
fn cases() {
    RULE.fixes(
        class("opencl_intel gpu_type=intel_gpu opencl"),
        "<name>opencl_intel</name>",
        "<name>opencl_intel_gpu</name>",
    );
    RULE.fixes(
        class("metal_native gpu_type=apple_gpu"),
        "<name>metal_native</name>",
        "<name>metal_apple_gpu</name>",
    );
    RULE.fixes(class("arm64_static"), "<name>arm64_static</name>", "<name>arm64</name>");
    assert_eq!(
        RULE.fires(
            class("mac_opencl gpu_type=apple_gpu").app_versions(versions("mac_opencl")),
            "CPU work"
        )
        .severity,
        Error
    );
    RULE.fires(
        capture("8.2.15-apple/apple-m2--reply-ati-in-class-name/event_log.txt"),
        "suggests CAL",
    );
    RULE.spares(class("opencl_ati_101 gpu_type=amd opencl"));
}
