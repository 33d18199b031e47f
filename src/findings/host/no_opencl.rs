use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "no-opencl",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "The GPU has no OpenCL",
    explanation: "\
        The client found this GPU through CUDA, CAL or Metal but not through OpenCL, so every \
        class with <opencl/> rejects it.\n\n\
        Install the vendor's OpenCL driver, and check that no_opencl is not set in \
        cc_config.xml.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in case
        .host
        .coprocs
        .iter()
        .filter(|gpu| gpu.group != Group::Other && gpu.has_opencl.is_false())
    {
        // Many projects need only CUDA.
        let severity =
            if gpu.cuda.present.is_true() || gpu.cal.present.is_true() { Note } else { Warning };
        out.add(severity, format!("{} is reported without OpenCL, so OpenCL classes reject it.", gpu.name()))
            .seen(gpu.has_opencl.span().or(gpu.at), "have_opencl 0")
            .advice("Install the vendor's OpenCL driver, and check that cc_config.xml does not set no_opencl.");
    }
}

#[test]
fn cases() {
    RULE.fires(host("mac_m2_c8_0_metal_only"), "without OpenCL");
    RULE.spares(paste("xml-cut-off-mid-tag"));
}
