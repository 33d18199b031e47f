//! A host's main platform, which the database does not keep.

use crate::host::{Host, Os};

/// Only where the OS and CPU leave one likely answer. On ARM, Linux and Android may run 32-bit
/// clients, and Windows an emulated one.
pub fn infer(host: &Host) -> Option<&'static str> {
    let vendor = host.machine.cpu_vendor.text()?;
    let is_x86 = ["GenuineIntel", "AuthenticAMD"].contains(&vendor);
    let version = host.machine.os_version.text();
    match host.os()? {
        Os::Macos if vendor == "Apple" => Some("arm64-apple-darwin"),
        Os::Macos if is_x86 => Some("x86_64-apple-darwin"),
        Os::Windows if is_x86 && version?.contains("x64") => Some("windows_x86_64"),
        Os::Linux if is_x86 => {
            let version = version?;
            let is_unusual =
                ["686", "i386", "pae", "musl", "Alpine"].iter().any(|sign| version.contains(sign));
            (!is_unusual).then_some("x86_64-pc-linux-gnu")
        }
        _ => None,
    }
}
