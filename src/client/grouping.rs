//! Which group a client puts a device in.

use crate::host::{Group, Os, Version};

/// The client whose behaviour is predicted.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    pub version: Version,
    pub os: Option<Os>,
}

impl Client {
    /// The Apple group is compiled into macOS builds only.
    pub fn has_apple_group(self) -> bool {
        self.os == Some(Os::Macos) && self.version >= Version::APPLE_GROUP
    }
}

/// Only the device's vendor text counts, and `ATI` matches inside any word.
pub fn group_of_vendor(vendor: &str, has_apple_group: bool) -> Group {
    const AMD_NAMES: [&str; 3] = ["ATI", "AMD", "Advanced Micro Devices, Inc."];
    let lower = vendor.to_ascii_lowercase();
    if vendor.contains("NVIDIA") {
        Group::Nvidia
    } else if AMD_NAMES.iter().any(|name| vendor.contains(name)) {
        Group::Amd
    } else if lower.contains("intel") {
        Group::IntelGpu
    } else if has_apple_group && lower.contains("apple") {
        Group::AppleGpu
    } else {
        Group::Other
    }
}
