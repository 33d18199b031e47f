use super::example::one_class;
use super::subjects::tag_in;
use crate::findings::prelude::*;
use crate::plan::Selector;

pub static RULE: Rule = Rule {
    code: "gpu-type-unmatchable",
    actor: Actor::Admin,
    title: "The class can never find its GPU",
    explanation: "\
        No host has the GPU that the class asks for, so its app versions are never sent.\n\n\
        gpu_type is case-sensitive. Write nvidia, amd, ati, intel_gpu or apple_gpu. Any other \
        text must equal the whole type that a client reports. Server 1.4 has no apple_gpu, and \
        calls the GPU of every 7.x Mac \"Apple\". Later servers keep the chip's name, so \
        \"Apple\" matches nothing there.\n\n\
        <opencl/> rejects every GPU that is reported under its model name. double_precision_fp \
        rejects every Apple GPU.",
    example: Example {
        wrong: one_class!("<name>opencl_amd</name>", "<gpu_type>AMD</gpu_type>", "<opencl/>"),
        right: one_class!("<name>opencl_amd</name>", "<gpu_type>amd</gpu_type>", "<opencl/>"),
    },
    source: "PLAN_CLASS_SPEC::check in sched/plan_class_spec.cpp",
    check,
};

/// Why a class's `gpu_type` matches no host.
pub enum Mismatch {
    /// With the reason as a sentence, and the type that would match.
    Misnamed {
        why: &'static str,
        meant: &'static str,
    },
    ServerLacksApple,
    PartOfModelName,
}

pub fn unmatchable(case: &Case, class: &Class) -> Option<Mismatch> {
    let Selector::Type(name) = selector(case, class) else { return None };
    let lower = name.to_ascii_lowercase();
    let is_apple = lower.starts_with("apple") || lower == "metal";
    if is_apple && !case.server.traits().knows_apple_gpu {
        return (name != "Apple").then_some(Mismatch::ServerLacksApple);
    }
    let is_chip = name.starts_with("Apple M") || name.starts_with("Apple A");
    if is_chip || ["NVIDIA", "ATI", "apple_gpu"].contains(&name.as_str()) {
        return None;
    }
    let (why, meant) = match lower.as_str() {
        "metal" => ("Metal is an interface, not a GPU type.", "apple_gpu"),
        _ if is_apple => ("Macs report apple_gpu or a whole chip name.", "apple_gpu"),
        "nvidia" | "cuda" | "nvidia_gpu" | "nvidia gpu" => {
            ("The type for NVIDIA is nvidia, in lower case.", "nvidia")
        }
        "amd" | "ati" | "radeon" | "amd_gpu" | "amd/ati gpu" => {
            ("The type for AMD is amd, in lower case.", "amd")
        }
        _ if lower.starts_with("intel") => {
            ("The type for Intel is intel_gpu, in lower case.", "intel_gpu")
        }
        "mali" | "adreno" | "powervr" | "opencl" => return Some(Mismatch::PartOfModelName),
        _ => return None,
    };
    Some(Mismatch::Misnamed { why, meant })
}

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        match unmatchable(case, class) {
            Some(mismatch) => wrong_type(case, class, &mismatch, out),
            None => opencl_on_generic_gpu(case, class, out),
        }
        apple_traps(case, class, out);
    }
}

fn wrong_type(case: &Case, class: &Class, mismatch: &Mismatch, out: &mut Findings) {
    let Some(field) = class.field(Tag::GpuType) else { return };
    let (why, advice) = match *mismatch {
        Mismatch::Misnamed { why, meant } => (why.to_owned(), format!("Write gpu_type {meant}.")),
        Mismatch::ServerLacksApple => (
            format!("Server {} does not support apple_gpu.", case.server),
            "Upgrade the server to 1.6, and use gpu_type apple_gpu.".to_owned(),
        ),
        Mismatch::PartOfModelName => (
            "It must equal a GPU's whole model name.".to_owned(),
            "Copy the whole type from a host's scheduler request.".to_owned(),
        ),
    };
    let message =
        format!("{} matches no host with gpu_type \"{}\". {why}", named(class), field.text);
    let finding =
        out.raise(Error, tag_in(class, Tag::GpuType), message).at(field.at).advice(advice);
    if let Mismatch::Misnamed { meant, .. } = mismatch {
        finding.fix(Proposal::set_value(field, meant));
    }
}

fn opencl_on_generic_gpu(case: &Case, class: &Class, out: &mut Findings) {
    let Some(flag) = class.set(Tag::OpenCl) else { return };
    let finds_only_generic = match selector(case, class) {
        Selector::Type(name) => Group::of_type(&name) == Group::Other,
        Selector::Regex(pattern) => {
            Group::NAMED.iter().all(|group| pattern.is_match(group.type_name()) == Some(false))
        }
        _ => false,
    };
    if finds_only_generic {
        let message = format!(
            "{} rejects every GPU that it finds. \
             The server sees no OpenCL on a GPU that is reported under its model name.",
            named(class)
        );
        out.raise(Error, tag_in(class, Tag::OpenCl), message)
            .at(flag.at)
            .advice("Remove <opencl/> and any OpenCL or memory limits.")
            .fix(Proposal::remove(spec_bytes(case), flag));
    }
}

fn apple_traps(case: &Case, class: &Class, out: &mut Findings) {
    let gpu_type = class.text(Tag::GpuType);
    if let Some(regex) = class.field(Tag::GpuTypeRegex)
        && gpu_type.starts_with("apple_gpu")
    {
        let message = format!(
            "{} can accept a 7.x Mac through its regex. \
             Its tasks then need apple_gpu, which that client does not have.",
            named(class)
        );
        out.raise(Warning, tag_in(class, regex.tag), message)
            .at(regex.at)
            .advice("Remove gpu_type_regex.")
            .fix(Proposal::remove(spec_bytes(case), regex));
    }
    if let Some(flag) = class.set(Tag::DoublePrecision)
        && class.has(Tag::OpenCl)
        && gpu_type.starts_with("apple")
    {
        let message =
            format!("{} rejects every Apple GPU. None has double precision.", named(class));
        out.raise(Warning, tag_in(class, flag.tag), message)
            .at(flag.at)
            .advice("Remove <double_precision_fp/> if the app can run without it.")
            .fix(Proposal::remove(spec_bytes(case), flag));
    }
}

#[test]
fn a_type_in_capitals_is_corrected() {
    RULE.fixes(class("amd gpu_type=AMD"), "<gpu_type>AMD</gpu_type>", ">amd<");
    RULE.fixes(class("apple_gpu gpu_type=Apple"), "<gpu_type>Apple</gpu_type>", ">apple_gpu<");
}

#[test]
fn opencl_rejects_a_gpu_that_goes_by_its_model_name() {
    RULE.fixes(class("x gpu_type=Apple~M2 opencl"), "<opencl/>", "</gpu_type>\n</plan_class>");
}

#[test]
fn apple_gpu_takes_no_regex() {
    RULE.fixes(
        on_master("apple_gpu gpu_type=apple_gpu gpu_type_regex=[Aa]pple"),
        "<gpu_type_regex>[Aa]pple</gpu_type_regex>",
        "</gpu_type>\n</plan_class>",
    );
}

#[test]
fn no_apple_gpu_has_double_precision() {
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu opencl double_precision_fp"),
        "<double_precision_fp/>",
        "<opencl/>\n</plan_class>",
    );
}

#[test]
fn server_1_4_knows_only_the_type_apple() {
    RULE.fires(class("apple_gpu gpu_type=apple_gpu").server(Server::V1_4), "Server 1.4");
    RULE.spares(class("x gpu_type=Apple").server(Server::V1_4));
}

#[test]
fn the_working_apple_class_is_left_alone() {
    RULE.spares(class("opencl_apple_gpu gpu_type=apple_gpu opencl"));
}

#[test]
fn apple_gpu_is_not_offered_to_a_server_that_lacks_it() {
    let finding = RULE.fires(class("x gpu_type=metal").server(Server::V1_4), "matches no host");
    assert!(finding.proposal.is_none() && finding.advice.starts_with("Upgrade the server"));
}
