//! New classes, as they are written into a spec.

use crate::plan::Server;

pub const OLD_MAC_CLASS: &str = "mac_legacy";

pub const CPU_TASK_COSTS: &str = "\
    Such a task comes only if the host asks for CPU tasks. It reserves one core, so BOINC runs \
    one for each core on the single GPU. A plain CPU version of the same app outranks it. \
    Setting max_threads to 64 cures both, but reserves every core.";

pub fn element(name: &str, tags: &[String]) -> String {
    let lines: String = tags.iter().map(|tag| format!("    {tag}\n")).collect();
    format!("<plan_class>\n    <name>{name}</name>\n{lines}</plan_class>")
}

/// On server 1.4 no Mac's GPU can be reserved, so there it has no client limit.
pub fn old_mac_tags(server: Server) -> Vec<String> {
    let mut tags = vec!["<cpu_model_regex>^Apple [AM]</cpu_model_regex>".to_owned()];
    if server.traits().knows_apple_gpu {
        tags.push("<max_core_client_version>79999</max_core_client_version>".to_owned());
    }
    tags
}
