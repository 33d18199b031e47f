use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-blocked",
    stage: Stage::Detected,
    actor: Actor::Volunteer,
    title: "Windows keeps BOINC from the GPU",
    explanation: "\
        A client installed as a Windows service cannot reach the GPU driver, and one in a Remote \
        Desktop session suspends its GPU tasks. No plan class is at fault.\n\n\
        Reinstall BOINC without the service option, or log in at the console. Remote tools that \
        share the console session do not block the GPU.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        let (message, seen, advice) = match what {
            HostEvent::ServiceInstall => (
                "BOINC runs as a Windows service, which cannot use a GPU.",
                "Running as a daemon (GPU computing disabled)",
                "Reinstall BOINC without the service option.",
            ),
            HostEvent::RemoteDesktop => (
                "A Remote Desktop session has switched GPU tasks off.",
                "Remote desktop in use; disabling GPU tasks",
                "Log in at the console, or use a remote tool that shares the console session.",
            ),
            _ => continue,
        };
        out.add(Error, message).seen(at, seen).advice(advice).stops_work(true);
    }
}

#[test]
fn cases() {
    RULE.fires(paste("windows-service-install"), "service");
    RULE.fires(paste("remote-desktop"), "Remote Desktop");
    RULE.spares(text(
        "Remote desktop in use; disabling GPU tasks\nRemote desktop not in use; enabling GPU tasks",
    ));
}
