//! The devices that an application meets: a driver's own listing, or stand-ins for one.

use super::milkyway::is_listed_amd_chip;
use crate::host::{Coproc, Device, DeviceKind, Fact, Fill, Group, Host, OpenCl, Platform};

#[derive(Debug, Clone, Default)]
pub struct Card {
    /// The name to show, which is known even where the driver's own is not.
    pub label: String,
    pub device: Device,
    pub platform: usize,
    pub platform_name: Option<String>,
    /// The entry of `Host::coprocs` that this card stands in for.
    pub stands_for: Option<usize>,
}

impl Card {
    pub fn is_gpu(&self) -> bool {
        self.device.kind == DeviceKind::Gpu
    }

    /// The client schedules accelerators too, though no library or application finds one.
    pub fn is_scheduled(&self) -> bool {
        matches!(self.device.kind, DeviceKind::Gpu | DeviceKind::Accelerator)
    }

    pub fn has_extension(&self, name: &str) -> Option<bool> {
        self.device.opencl.extensions.contains(name)
    }
}

#[derive(Debug, Default)]
pub struct Hardware {
    /// In the driver's order, platform by platform.
    pub cards: Vec<Card>,
    pub has_no_platform: bool,
    /// The order is the driver's, so positions mean something.
    pub is_listing: bool,
    pub is_whole: bool,
    pub assumed: Vec<String>,
}

impl Hardware {
    pub fn of(host: &Host) -> Self {
        if let Some(inventory) = &host.inventory
            && let Some(platforms) = &inventory.platforms
            // A listing that broke off before its first device tells less than the client does.
            && (inventory.is_whole || inventory.devices().next().is_some())
        {
            return Self::listed(platforms, inventory.is_whole);
        }
        Self::standing_in(host)
    }

    fn listed(platforms: &[Platform], is_whole: bool) -> Self {
        let mut cards = Vec::new();
        for (position, platform) in platforms.iter().enumerate() {
            cards.extend(platform.devices.iter().map(|device| Card {
                label: device.name().to_owned(),
                device: device.clone(),
                platform: position,
                platform_name:
                    platform.name.text().map(|name| crate::source::prefix(name, 128).to_owned()),
                stands_for: None,
            }));
        }
        Self {
            cards,
            has_no_platform: platforms.is_empty(),
            is_listing: true,
            is_whole,
            assumed: Vec::new(),
        }
    }

    fn standing_in(host: &Host) -> Self {
        let mut hardware = Self { is_whole: host.lists_all(), ..Self::default() };
        for (position, coproc) in host.coprocs.iter().enumerate() {
            if !coproc.has_opencl.is_false() {
                hardware.assume("With no listing from the driver, each coprocessor stands for one GPU, in the client's order and at the position where the client tells a task to look.");
                let card = hardware.stand_in(coproc);
                hardware.cards.push(Card {
                    platform: position,
                    stands_for: Some(position),
                    ..card
                });
            }
        }
        hardware
    }

    fn stand_in(&mut self, coproc: &Coproc) -> Card {
        let mut device =
            Device { kind: DeviceKind::Gpu, opencl: coproc.opencl.clone(), ..Device::default() };
        let opencl = &mut device.opencl;
        let has_opencl = coproc.has_opencl.is_true() || !opencl.device_version.is_unknown();
        let maker = if coproc.is_apple() { Group::AppleGpu } else { coproc.group };
        if has_opencl && opencl.vendor.is_unknown() && maker != Group::Other {
            self.assume(&format!(
                "The vendor text of the {} is \"{}\".",
                maker.log_name(),
                maker.vendor()
            ));
            opencl.vendor = Fact::inferred(maker.vendor().to_owned());
        }
        if coproc.cuda.major.value().is_some_and(|major| major > 0) {
            opencl.nv_major.fill_from(&coproc.cuda.major);
            opencl.nv_minor.fill_from(&coproc.cuda.minor);
        }
        if opencl.has_nvidia_queries() == Some(true) {
            self.assume("NVIDIA's warp size is 32.");
            device.extras.warp_size = Fact::inferred(32);
        }
        if coproc.group == Group::Amd && !has_chip_name(coproc, opencl) {
            opencl.name = Fact::default();
        }
        let platform_name = match opencl.platform_version.contains("CUDA") {
            Some(true) => {
                self.assume("The platform whose version names CUDA is called \"NVIDIA CUDA\".");
                Some("NVIDIA CUDA".to_owned())
            }
            Some(false) => Some(String::new()),
            None => None,
        };
        Card { label: coproc.name().to_owned(), device, platform_name, ..Card::default() }
    }

    fn assume(&mut self, assumption: &str) {
        if !self.assumed.iter().any(|known| known == assumption) {
            self.assumed.push(assumption.to_owned());
        }
    }
}

/// The client puts an AMD card's board or CAL name in place of the one that applications see.
fn has_chip_name(coproc: &Coproc, opencl: &OpenCl) -> bool {
    let cannot_be_renamed =
        opencl.has_amd_queries() == Some(false) && !coproc.cal.present.is_true();
    cannot_be_renamed
        || opencl
            .name
            .text()
            .is_some_and(|name| name.starts_with("gfx") || is_listed_amd_chip(name))
}
