//! The output of `clinfo -l`, which gives names and nothing else.

use super::model_name::vendor_group;
use super::paste::{Found, Paste};
use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{Device, DeviceKind, Fact, Group, Inventory, Os, Platform, leading_integer};
use crate::source::{Span, prefix};

enum Line<'a> {
    Platform { number: i64, name: &'a str },
    Device { name: &'a str, is_last: bool },
}

fn parse(line: &str) -> Option<Line<'_>> {
    if let Some(rest) = line.strip_prefix("Platform #") {
        let (number, name) = numbered(rest)?;
        return Some(Line::Platform { number, name });
    }
    // A forum may take the backtick of the last branch for markup.
    let branch = line.trim_start_matches(['+', '`', '\'', '\\']);
    let (_, name) = numbered(branch.strip_prefix("-- Device #")?)?;
    Some(Line::Device { name, is_last: !line.starts_with('+') })
}

fn numbered(text: &str) -> Option<(i64, &str)> {
    let (number, rest) = leading_integer(text)?;
    Some((number, prefix(rest.strip_prefix(": ")?.trim(), 255)))
}

pub fn read(paste: &Paste) -> Result<Found> {
    let text = paste.text;
    if !text.mentions(&["Platform #"]) {
        return Ok(Found::default());
    }
    let mut listing = Listing::default();
    let mut has_other_text = false;
    for words in text.as_str().lines().map(str::trim).filter(|line| !line.is_empty()) {
        match parse(words) {
            Some(line) => listing.add(line, text.span_of(words))?,
            None => has_other_text = true,
        }
    }
    // Other programs number their platforms too, but draw no branches.
    let is_clinfo = listing.devices > 0 || !has_other_text || text.as_str().contains("clinfo -");
    let document = if is_clinfo { listing.into_document() } else { None };
    Ok(Found { documents: document.into_iter().collect(), ..Found::default() })
}

#[derive(Default)]
struct Listing {
    platforms: Vec<Platform>,
    devices: usize,
    at: Option<Span>,
    has_gap: bool,
    /// The branch of the latest device goes on.
    awaits_device: bool,
}

impl Listing {
    fn add(&mut self, line: Line, at: Span) -> Result<()> {
        match line {
            Line::Platform { number, name } => {
                // Of two listings the later counts.
                if number == 0 {
                    *self = Self::default();
                }
                self.has_gap |= self.awaits_device || number != self.platforms.len() as i64;
                self.awaits_device = false;
                let name = Fact::seen(name.to_owned(), at);
                self.platforms.push(Platform { name, ..Platform::default() });
            }
            Line::Device { name, is_last } => {
                let Some(platform) = self.platforms.last_mut() else { return Ok(()) };
                platform.devices.push(device(name, platform.name.text().unwrap_or_default(), at));
                self.devices += 1;
                self.awaits_device = !is_last;
            }
        }
        self.at = Some(self.at.map_or(at, |start| start.to(at)));
        Limit::DEVICES.check(self.devices.max(self.platforms.len()))
    }

    fn into_document(self) -> Option<Document> {
        let mut document = Document::new(Kind::ClinfoList, self.at?);
        let is_whole = !self.has_gap && !self.awaits_device;
        if !is_whole {
            document.cut_at = self.at.map(|at| Span { start: at.end, ..at });
        }
        document
            .remarks
            .push("has only names, so each device's vendor and kind are guessed".to_owned());
        // Only macOS has Apple's platform.
        if let Some(apple) = self.platforms.iter().find(|one| one.name.text() == Some("Apple")) {
            document.host.machine.os = apple.name.map(|_| Os::Macos);
        }
        document.host.inventory =
            Some(Inventory { platforms: Some(self.platforms), is_whole, ..Inventory::default() });
        Some(document)
    }
}

fn device(name: &str, platform: &str, at: Span) -> Device {
    // Apple's platform also holds other vendors' GPUs.
    let of_platform = vendor_group(platform).filter(|&group| group != Group::AppleGpu);
    let vendor = vendor_group(name).or(of_platform).map(|group| group.vendor().to_owned());
    let mut device = Device { kind: kind(name, platform), at: Some(at), ..Device::default() };
    device.opencl.name = Fact::seen(name.to_owned(), at);
    device.opencl.vendor = Fact::maybe(vendor);
    device
}

fn kind(name: &str, platform: &str) -> DeviceKind {
    const CPU_STARTS: [&str; 4] = ["pthread", "cpu", "basic", "llvmpipe"];
    const CPU_WORDS: [&str; 7] =
        [" CPU", "Core(TM)", "Xeon", "Processor", "Ryzen", "EPYC", "VirtualApple"];
    // Mesa names an integrated GPU after its processor.
    let is_mesa = ["Clover", "rusticl"].contains(&platform);
    if CPU_STARTS.iter().any(|start| name.starts_with(start))
        || !is_mesa && CPU_WORDS.iter().any(|word| name.contains(word))
    {
        DeviceKind::Cpu
    } else if name.contains("FPGA") {
        DeviceKind::Accelerator
    } else {
        DeviceKind::Gpu
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::testing::{document, is_recognised, reading};

    const SEVERAL: &str = "$ clinfo -l
Platform #0: NVIDIA CUDA
 +-- Device #0: NVIDIA GeForce RTX 4060
 `-- Device #1: GRID T4-8Q
Platform #1: Clover
Platform #2: Portable Computing Language
 `-- Device #0: cpu-haswell-AMD Ryzen 5 5600G with Radeon Graphics
Platform #3: rusticl
 +-- Device #0: AMD Radeon Graphics (radeonsi, renoir)
 `-- Device #1: Mali-G610
";

    fn inventory(text: &str) -> Inventory {
        document(text).host.inventory.unwrap()
    }

    #[test]
    fn each_platform_has_its_devices_with_their_likely_vendors() {
        let inventory = inventory(SEVERAL);
        let devices: Vec<_> = inventory
            .devices()
            .map(|(_, device)| (device.kind, device.opencl.vendor.text()))
            .collect();
        let gpu = |vendor| (DeviceKind::Gpu, vendor);
        let (nvidia, amd) = (Some("NVIDIA"), Some("AMD"));
        assert_eq!(
            devices,
            [gpu(nvidia), gpu(nvidia), (DeviceKind::Cpu, amd), gpu(amd), gpu(None)]
        );
        assert!(inventory.is_whole);
        assert!(inventory.devices().all(|(_, device)| device.opencl.device_version.is_unknown()));
    }

    #[test]
    fn apples_platform_shows_macos_with_or_without_the_backtick() {
        let text = "Platform #0: Apple\n `-- Device #0: Apple M3 Pro\n";
        for text in [text, &text.replace('`', "")] {
            assert_eq!(document(text).host.os(), Some(Os::Macos));
            assert_eq!(inventory(text).devices().count(), 1);
            assert!(reading(text).repairs[0].1.is_empty());
        }
        let asahi = "Platform #0: rusticl\n `-- Device #0: Apple M1 (G13G B1)\n";
        assert_eq!(document(asahi).host.os(), None);
    }

    #[test]
    fn an_open_branch_or_a_missing_platform_shows_a_cut() {
        assert!(!inventory(SEVERAL.split(" `--").next().unwrap()).is_whole);
        assert!(!inventory(&SEVERAL[SEVERAL.find("Platform #2").unwrap()..]).is_whole);
    }

    #[test]
    fn another_programs_platforms_are_no_listing() {
        assert!(!is_recognised("Platform #0: NVIDIA CUDA\n* Device #1: GeForce GTX 1080"));
        assert_eq!(inventory("Platform #0: Clover").devices().count(), 0);
    }
}
