//! The platforms and devices of a listing so far, beside the numbers that it announced.

use crate::host::{Device, Platform};

/// `clinfo` describes every platform first, and then gives each a section with its devices.
#[derive(Default)]
pub struct Tally {
    pub platforms: Vec<Platform>,
    pub platform_count: Option<usize>,
    /// What each section so far says it holds.
    pub device_counts: Vec<Option<usize>>,
    pub devices: usize,
    pub work_item_sizes: Vec<String>,
}

impl Tally {
    pub fn is_worth_keeping(&self) -> bool {
        let is_described = |device: &Device| !device.opencl.vendor.is_unknown();
        match self.platform_count {
            Some(count) => count == 0 || !self.platforms.is_empty(),
            None => self.platforms.iter().any(|platform| platform.devices.iter().any(is_described)),
        }
    }

    pub fn is_whole(&self, has_appendix: bool) -> bool {
        // The extensions come last in every layout.
        let is_finished = |device: &Device| {
            !device.opencl.extensions.is_unknown() || device.error("CL_DEVICE_EXTENSIONS").is_some()
        };
        let last_device = self.platforms.last().and_then(|last| last.devices.last());
        let mut sections = self.platforms.iter().zip(&self.device_counts);
        self.platform_count == Some(self.device_counts.len())
            && sections.all(|(platform, &count)| count == Some(platform.devices.len()))
            && (has_appendix || last_device.is_none_or(is_finished))
    }

    pub fn open_section(&mut self, device_count: Option<usize>) {
        self.device_counts.push(device_count);
        if self.platforms.len() < self.device_counts.len() {
            self.platforms.push(Platform::default());
        }
    }

    pub fn section(&mut self) -> Option<&mut Platform> {
        self.platforms.get_mut(self.device_counts.len().checked_sub(1)?)
    }

    pub fn add_device(&mut self) {
        if self.device_counts.is_empty() {
            self.open_section(None);
        }
        self.devices += 1;
        self.work_item_sizes.clear();
        if let Some(platform) = self.section() {
            platform.devices.push(Device::default());
        }
    }
}
