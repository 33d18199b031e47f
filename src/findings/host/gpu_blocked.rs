use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-blocked",
    actor: Actor::Volunteer,
    title: "Windows keeps BOINC from the GPU",
    explanation: "\
        A client installed as a Windows service cannot reach the GPU driver, and one in a Remote \
        Desktop session suspends its GPU tasks. No plan class is at fault.\n\n\
        Reinstall BOINC without the service option, or log in at the console. Remote tools that \
        share the console session do not block the GPU.",
    example: Example {
        wrong: "Running as a daemon (GPU computing disabled)",
        right: "OpenCL: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, device version OpenCL 3.0, 8188MB, 8188MB available, 15114 GFLOPS peak)",
    },
    source: "check_coprocs_usable in client/cpu_sched.cpp, and CLIENT_STATE::init in client/client_state.cpp",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    out.own_host_stops(Error, case);
}

#[test]
fn a_service_cannot_use_the_gpu() {
    RULE.fires(paste("windows-service-install"), "service");
}

#[test]
fn remote_desktop_blocks_it_until_the_session_ends() {
    RULE.fires(paste("remote-desktop"), "Remote Desktop");
    RULE.spares(text(
        "Remote desktop in use; disabling GPU tasks\nRemote desktop not in use; enabling GPU tasks",
    ));
}
