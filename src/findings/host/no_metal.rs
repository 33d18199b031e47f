use crate::findings::prelude::*;
use crate::host::leading_integer;

pub static RULE: Rule = Rule {
    code: "no-metal",
    actor: Actor::Volunteer,
    title: "The client found no Metal support",
    explanation: "\
        The client never calls Metal. It reads the line \"Metal Support: Metal N\" from \
        system_profiler. macOS 12 and earlier word that line otherwise, and so may a later one, as \
        \"Metal: Supported\". The GPU has Metal all the same, but is reported with level 0.\n\n\
        This matters only to classes with gpu_type apple and min_metal_support. Before macOS 13, an \
        upgrade may help. Otherwise the project must test min_os_version instead.",
    example: Example {
        wrong: "\
            <coproc_apple_gpu><count>1</count> <model>Apple M1</model>\n\
            <have_metal>0</have_metal> <metal_support>0</metal_support> <have_opencl>1</have_opencl>\n\
            </coproc_apple_gpu>",
        right: "\
            <coproc_apple_gpu><count>1</count> <model>Apple M1</model>\n\
            <have_metal>1</have_metal> <metal_support>3</metal_support> <have_opencl>1</have_opencl>\n\
            </coproc_apple_gpu>",
    },
    source: "COPROC_APPLE::get in client/gpu_detect.cpp",
    check,
};

/// macOS 13, which brought the line that the client looks for.
const FIRST_DARWIN_WITH_LINE: i64 = 22;
const TEST_THE_OS: &str = "the class should test min_os_version, and not min_metal_support.";

fn check(case: &Case, out: &mut Findings) {
    let darwin = case.host.machine.os_version.text().and_then(leading_integer);
    let (actor, advice) = match darwin {
        Some((FIRST_DARWIN_WITH_LINE.., _)) => (
            Actor::Admin,
            format!("The client has not understood what macOS says of Metal, so {TEST_THE_OS}"),
        ),
        Some(_) => (
            Actor::Volunteer,
            "Upgrade to macOS 13 or later, \
             whose system_profiler prints the line that the client looks for."
                .to_owned(),
        ),
        None => (
            Actor::Volunteer,
            format!("If macOS is older than 13, upgrade it. If not, {TEST_THE_OS}"),
        ),
    };
    let lacks_metal = |gpu: &&Coproc| gpu.group == Group::AppleGpu && gpu.metal.present.is_false();
    for gpu in case.host.coprocs.iter().filter(lacks_metal) {
        let name = gpu.name();
        let message =
            format!("{name} is reported without Metal, so a class that checks Metal rejects it.");
        out.raise(Warning, Subject::Gpu(name.to_owned()), message)
            .seen(gpu.metal.present.span().or(gpu.at), "have_metal 0")
            .by(actor)
            .advice(&advice);
    }
}

#[test]
fn only_an_older_macos_is_told_to_upgrade() {
    let on =
        |darwin| RULE.fires(text(RULE.example.wrong).set("os_version", darwin), "without Metal");
    let (old, new) = (on("21.6.0"), on("23.4.0"));
    assert_eq!((old.actor, new.actor), (Actor::Volunteer, Actor::Admin));
    assert!(old.advice.contains("macOS 13") && !new.advice.contains("macOS 13"));
}
