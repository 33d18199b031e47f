//! Why a client reports a GPU under its model name. This is the one definition of an old Mac.

use super::{Coproc, Group, Host, Inventory, Os, Version};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ungrouped {
    /// A Mac with a client before 8.0, or an input that does not rule that out.
    OldMac,
    /// A Mac with a client from 8.0 that was built without the Apple group.
    UnusualMacBuild,
    /// Only clients for macOS have the Apple group.
    AppleOffMacos,
    OtherVendor,
}

impl Host {
    /// The OS as far as it decides how an Apple GPU is grouped.
    pub fn os_for_grouping(&self) -> Option<Os> {
        if self.all_cards().any(|card| card.group == Group::AppleGpu) {
            return Some(Os::Macos);
        }
        let devices = self.inventory.iter().flat_map(Inventory::devices);
        let listed = devices.map(|(_, device)| &device.opencl);
        let mut drivers = self.all_cards().map(|card| &card.opencl).chain(listed);
        let has_apples_driver = drivers.any(|opencl| {
            opencl.extensions.contains("cl_APPLE_") == Some(true)
                || opencl.driver_version.text() == Some("1.2 1.0")
        });
        self.os().or(has_apples_driver.then_some(Os::Macos))
    }

    /// `None` for a GPU in one of the four groups.
    pub fn why_ungrouped(&self, gpu: &Coproc) -> Option<Ungrouped> {
        if gpu.group != Group::Other {
            return None;
        }
        if !gpu.is_apple() {
            return Some(Ungrouped::OtherVendor);
        }
        let is_new_client = self.machine.client.value() >= Some(Version::APPLE_GROUP);
        Some(match self.os_for_grouping() {
            Some(Os::Macos) | None if !is_new_client => Ungrouped::OldMac,
            Some(Os::Macos) => Ungrouped::UnusualMacBuild,
            // With a new client and no OS in view, Linux is the usual reason.
            Some(_) | None => Ungrouped::AppleOffMacos,
        })
    }

    #[cfg(feature = "shell")]
    pub fn is_old_mac(&self) -> bool {
        self.coprocs.iter().any(|gpu| self.why_ungrouped(gpu) == Some(Ungrouped::OldMac))
    }
}
