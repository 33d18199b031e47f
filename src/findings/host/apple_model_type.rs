use crate::case::os_for_grouping;
use crate::findings::prelude::*;
use crate::host::{Os, Version};

pub static RULE: Rule = Rule {
    code: "apple-model-type",
    stage: Stage::Grouped,
    actor: Actor::Volunteer,
    title: "An Apple GPU goes by its model name",
    explanation: "\
        Only a macOS client from 8.0 on reports an Apple GPU as apple_gpu. Older clients, and \
        every Linux (Asahi) client, send a generic coproc named after the chip, such as \"Apple \
        M2\". Server 1.4 renames that to \"Apple\". No server treats it as a resource: its work \
        request is ignored, it never counts as OpenCL-capable, and no spec can book it.\n\n\
        On macOS, upgrade the client to 8.0.2 or later; the server must be 1.6 or later. On \
        Linux no upgrade changes the type. What is left is the anonymous platform, or sending \
        the GPU program as a CPU job.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for gpu in case.host.coprocs.iter().filter(|gpu| gpu.group == Group::Other && gpu.is_apple()) {
        let name = &gpu.type_name;
        let upgrade = "Upgrade the BOINC client to 8.0.2 or later; the project needs server 1.6 or later and a class with gpu_type apple_gpu.";
        let linux =
            "On Linux (Asahi) no upgrade changes this: only macOS clients have the apple_gpu type.";
        let is_new = case.resolved.stated_client >= Some(Version::APPLE_GROUP);
        let (actor, advice) = match os_for_grouping(case.host) {
            Some(Os::Macos) if !is_new => (Actor::Volunteer, format!("{upgrade} {linux}")),
            None if !is_new => (Actor::Volunteer, format!("On macOS: {upgrade} {linux}")),
            _ => (
                Actor::Admin,
                format!(
                    "{linux} Use the anonymous platform, or send the GPU program as a CPU job."
                ),
            ),
        };
        out.add(Warning, format!("The client reports this GPU as \"{name}\", not apple_gpu, so no server can book it."))
            .seen(gpu.at, format!("type {name}"))
            .advice(advice)
            .by(actor);
    }
}

#[test]
fn cases() {
    assert!(RULE.fires(paste("apple-m2-7x-no-work"), "Apple M2").advice.starts_with("Upgrade"));
    assert!(
        RULE.fires(host("linux_asahi_m1"), "Apple M1")
            .advice
            .starts_with("On Linux (Asahi) no upgrade")
    );
    RULE.spares(paste("apple-m4-8211-healthy"));
    RULE.spares(paste("apple-m2-7x-no-work").set("client", "8.2.15"));
}
