use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "apple-model-type",
    actor: Actor::Volunteer,
    title: "An Apple GPU goes by its model name",
    explanation: "\
        Only a macOS client from 8.0 on reports an Apple GPU as apple_gpu. Older clients, and \
        every Linux (Asahi) client, send a generic coproc named after the chip, such as \"Apple \
        M2\". Server 1.4 renames that to \"Apple\". No stock server treats it as a resource. Its \
        work request is ignored, it never counts as OpenCL-capable, and no spec can reserve it.\n\n\
        On macOS, upgrade the client to 8.0.2 or later. The server must be 1.6 or later. On \
        Linux no upgrade changes the type. What is left is the anonymous platform, or sending \
        the GPU program as a CPU task. A Mac that gets GPU tasks in one of these ways, or from a \
        changed scheduler, loses them when it upgrades.",
    example: Example {
        wrong: "\
            Starting BOINC client version 7.24.3 for arm64-apple-darwin\n\
            OpenCL: Apple M2 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 10 GFLOPS peak)",
        right: "\
            Starting BOINC client version 8.0.4 for arm64-apple-darwin\n\
            OpenCL: Apple GPU 0: Apple M2 (driver version 1.2 1.0, device version OpenCL 1.2, 10923MB, 10923MB available, 80 GFLOPS peak)",
    },
    source: "COPROCS::get_opencl in client/gpu_opencl.cpp",
    check,
};

/// Where that is not the first thing to mend.
fn check(case: &Case, out: &mut Findings) {
    for gpu in case.host.coprocs.iter().filter(|gpu| gpu.is_apple()) {
        out.note_if_ungrouped(case, gpu);
    }
}

#[test]
fn an_old_mac_is_told_to_upgrade() {
    assert!(RULE.fires(paste("apple-m2-7x-no-work"), "Apple M2").advice.starts_with("Upgrade"));
}

#[test]
fn no_upgrade_helps_on_linux() {
    assert_eq!(RULE.fires(host("linux_asahi_m1"), "no upgrade").actor, Actor::Admin);
}

#[test]
fn a_mac_with_client_8_has_the_type() {
    RULE.spares(paste("apple-m4-8211-healthy"));
    RULE.spares(paste("apple-m2-7x-no-work").set("client", "8.2.15"));
}
