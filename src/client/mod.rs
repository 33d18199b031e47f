//! What a BOINC client makes of devices, by its version and OS. Follows the `gpu_*` sources of
//! releases 7.20.5 to 8.2.15.

mod detect;
mod flops;
mod select;

pub use detect::{detect, reason_dropped};
pub use flops::{is_plausible, nvidia_cores};
pub use select::{MOST_COPROCS, report, select};

use crate::host::{Coproc, Fact, Group, Host, Metal, Os, Version};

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
    let lower = vendor.to_ascii_lowercase();
    if vendor.contains("NVIDIA") {
        Group::Nvidia
    } else if ["ATI", "AMD", "Advanced Micro Devices, Inc."]
        .iter()
        .any(|name| vendor.contains(name))
    {
        Group::Amd
    } else if lower.contains("intel") {
        Group::IntelGpu
    } else if has_apple_group && lower.contains("apple") {
        Group::AppleGpu
    } else {
        Group::Other
    }
}

/// Predicts how another client would report what this one did.
pub fn regroup(host: &mut Host, client: Client) {
    let has_left = |card: &Coproc| {
        card.group == Group::AppleGpu && !client.has_apple_group() && card.has_opencl.is_false()
    };
    host.coprocs.retain(|card| !has_left(card));
    host.gpus.retain(|gpu| !has_left(&gpu.card));
    for card in host.coprocs.iter_mut().chain(host.gpus.iter_mut().map(|gpu| &mut gpu.card)) {
        regroup_card(card, client);
    }
    host.coprocs.sort_by_key(|coproc| coproc.group);
}

fn regroup_card(card: &mut Coproc, client: Client) {
    let old_group = card.group;
    if card.is_apple() {
        let name = card.opencl.name.text().unwrap_or(card.name()).to_owned();
        card.group = if client.has_apple_group() { Group::AppleGpu } else { Group::Other };
        card.type_name = Coproc::new(card.group, &name).type_name;
    }
    if card.group != old_group {
        card.metal = Metal::default();
        card.available_ram = card.opencl.global_memory.clone();
    }
    let is_new_nvidia = card.group == Group::Nvidia && card.opencl.nv_major.value() >= Some(9);
    if card.group != old_group || card.group == Group::Other || is_new_nvidia {
        card.peak_flops = Fact::maybe(flops::reported(card, client.version));
    }
}
