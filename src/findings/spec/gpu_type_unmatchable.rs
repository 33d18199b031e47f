use crate::findings::prelude::*;
use crate::plan::Selector;

pub static RULE: Rule = Rule {
    code: "gpu-type-unmatchable",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "The class can never find its GPU",
    explanation: "\
        gpu_type is case-sensitive: nvidia, amd or ati, anything beginning with intel, and \
        apple_gpu. Any other text must equal a coprocessor's whole type. Server 1.4 has no \
        apple_gpu and calls every 7.x Mac's GPU \"Apple\"; later servers keep the chip's name, \
        so \"Apple\" matches nothing there.\n\n\
        A generic coprocessor never counts as OpenCL-capable, and no Apple GPU has double \
        precision, so those flags reject them all.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

/// Why the class's type matches no host, and the type that would.
pub fn unmatchable(case: &Case, class: &Class) -> Option<(&'static str, Option<&'static str>)> {
    let Selector::Type(name) = selector(case, class) else { return None };
    let (lower, knows_apple) = (name.to_ascii_lowercase(), case.server.traits().knows_apple_gpu);
    let is_chip = name.starts_with("Apple M") || name.starts_with("Apple A");
    Some(match (name.as_str(), lower.as_str()) {
        ("NVIDIA" | "ATI", _) => return None,
        ("Apple", _) if !knows_apple => return None,
        _ if lower.starts_with("apple") && !knows_apple => {
            ("server 1.4 drops apple_gpu and calls every older Apple GPU \"Apple\"", None)
        }
        ("apple_gpu", _) => return None,
        _ if lower.starts_with("apple") && !is_chip => {
            ("Macs report apple_gpu or a whole chip name", Some("apple_gpu"))
        }
        (_, "metal") => ("Metal is an interface, not a type", Some("apple_gpu")),
        (_, "nvidia" | "cuda" | "nvidia_gpu" | "nvidia gpu") => {
            ("the word for NVIDIA is nvidia, in lower case", Some("nvidia"))
        }
        (_, "amd" | "ati" | "radeon" | "amd_gpu" | "amd/ati gpu") => {
            ("the word for AMD is amd, in lower case", Some("amd"))
        }
        _ if lower.starts_with("intel") => {
            ("the word for Intel is intel_gpu, in lower case", Some("intel_gpu"))
        }
        (_, "mali" | "adreno" | "powervr" | "opencl") => {
            ("it must equal a GPU's whole model name", None)
        }
        _ => return None,
    })
}

fn check(case: &Case, out: &mut Findings) {
    let bytes = spec_bytes(case);
    for class in classes(case) {
        let (name, gpu_type) = (named(class), class.text(Tag::GpuType));
        let finds_only_generic = match selector(case, class) {
            Selector::Type(name) => Group::of_type(&name) == Group::Other,
            Selector::Regex(pattern) => {
                Group::NAMED.iter().all(|group| pattern.is_match(group.type_name()) == Some(false))
            }
            _ => false,
        };
        if let (Some((why, meant)), Some(field)) =
            (unmatchable(case, class), class.field(Tag::GpuType))
        {
            out.add(Error, format!("{name} matches no host with gpu_type \"{gpu_type}\": {why}."))
                .at(field.at)
                .advice(meant.map_or("Upgrade the server to 1.6 for Apple GPUs; for others, copy the type from a host's request.".to_owned(), |meant| format!("Write {meant}.")))
                .fix(meant.map(|meant| Proposal::set_value(field, meant)));
        } else if let Some(flag) = class.set(Tag::OpenCl).filter(|_| finds_only_generic) {
            out.add(Error, format!("{name} rejects every GPU that it finds, because the server takes no generic coproc for OpenCL-capable."))
                .at(flag.at)
                .advice("Remove <opencl/> and any OpenCL or memory limits.")
                .fix(Proposal::remove(bytes, flag));
        }
        if let Some(regex) =
            class.field(Tag::GpuTypeRegex).filter(|_| gpu_type.starts_with("apple_gpu"))
        {
            out.add(Warning, format!("{name} can accept a 7.x Mac through its regex and book apple_gpu, which that client lacks.")).at(regex.at).advice("Leave the regex out.").fix(Proposal::remove(bytes, regex));
        }
        if let Some(flag) = class
            .set(Tag::DoublePrecision)
            .filter(|_| class.has(Tag::OpenCl) && gpu_type.starts_with("apple"))
        {
            out.add(
                Warning,
                format!("{name} rejects every Apple GPU, because none has double precision."),
            )
            .at(flag.at)
            .advice("Remove the flag if the app can do without.")
            .fix(Proposal::remove(bytes, flag));
        }
    }
}

#[test]
fn cases() {
    RULE.fixes(class("amd gpu_type=AMD"), "<gpu_type>AMD</gpu_type>", ">amd<");
    RULE.fixes(class("apple_gpu gpu_type=Apple"), "<gpu_type>Apple</gpu_type>", ">apple_gpu<");
    RULE.fixes(class("x gpu_type=Apple~M2 opencl"), "<opencl/>", "</gpu_type>\n</plan_class>");
    RULE.fixes(
        on_master("apple_gpu gpu_type=apple_gpu gpu_type_regex=[Aa]pple"),
        "<gpu_type_regex>[Aa]pple</gpu_type_regex>",
        "</gpu_type>\n</plan_class>",
    );
    RULE.fixes(
        class("apple_gpu gpu_type=apple_gpu opencl double_precision_fp"),
        "<double_precision_fp/>",
        "<opencl/>\n</plan_class>",
    );
    RULE.fires(class("apple_gpu gpu_type=apple_gpu").server(Server::V1_4), "server 1.4");
    RULE.spares(class("x gpu_type=Apple").server(Server::V1_4));
    RULE.spares(class("opencl_apple_gpu gpu_type=apple_gpu opencl"));
}
