//! Whether OpenCL offers double precision on a card.

use super::name::{Designation, Name};
use super::nvidia::capabilities;
use crate::host::{Coproc, Group, Os};

pub fn has_double_precision(gpu: &Coproc, os: Option<Os>) -> Option<bool> {
    const FIRST_CAPABILITY: u16 = 103;
    // Version 1.0 has no query for it, whatever the hardware can do.
    if gpu.opencl.device_version.text().is_some_and(|version| version.starts_with("OpenCL 1.0")) {
        return Some(false);
    }
    let model = gpu.model.text()?;
    match gpu.group {
        Group::Nvidia => {
            let all = capabilities(model, None);
            let [oldest, newest] = [all.first()?, all.last()?].map(|&own| own >= FIRST_CAPABILITY);
            (oldest == newest).then_some(oldest)
        }
        Group::Amd => amd(&Name::new(model)),
        Group::IntelGpu if os == Some(Os::Macos) => Some(false),
        Group::IntelGpu => intel(&Name::new(model)).filter(|&has| !has || os.is_some()),
        Group::AppleGpu => Some(false),
        Group::Other => None,
    }
}

#[rustfmt::skip]
const AMD_WITH: [&str; 31] = [
    "CYPRESS", "HEMLOCK", "CAYMAN", "TAHITI", "PITCAIRN", "CAPEVERDE", "VERDE", "OLAND", "HAINAN", "BONAIRE",
    "HAWAII", "TONGA", "FIJI", "ICELAND", "SPECTRE", "SPOOKY", "KALINDI", "MULLINS", "CARRIZO", "STONEY",
    "ELLESMERE", "BAFFIN", "VEGA", "NAVI", "RX", "R7", "R9", "FURY", "VII", "INSTINCT", "PRO",
];
#[rustfmt::skip]
const AMD_WITHOUT: [&str; 11] = [
    "CEDAR", "REDWOOD", "JUNIPER", "BARTS", "TURKS", "CAICOS", "LOVELAND", "WRESTLER", "SUMO", "BEAVERCREEK", "WINTERPARK",
];

/// Every card from the HD 7700 on has it, and a few before.
fn amd(name: &Name) -> Option<bool> {
    // Mesa's Rusticl offers it only on request, and the name does not tell Rusticl from Clover.
    if name.has_any(&["RADEONSI", "RUSTICL"]) {
        return None;
    } else if name.has_any(&AMD_WITHOUT) {
        return Some(false);
    } else if name.has_any(&AMD_WITH) {
        return Some(true);
    }
    match name.designation() {
        None => name.has("GRAPHICS").then_some(true),
        Some(Designation { letters: "RX" | "GFX", .. }) => Some(true),
        Some(Designation { number, suffix, .. }) if name.has("HD") => match (number, suffix) {
            (5830..=5970 | 6930..=6990, "") | (7700..=7990, _) => Some(true),
            (5000..=5799 | 6000..=6899, _) => Some(false),
            _ => None,
        },
        Some(
            Designation { number: 600..=899, suffix: "M", .. }
            | Designation { number: 8040..=8060, suffix: "S", .. },
        ) => Some(true),
        Some(_) => None,
    }
}

/// From Broadwell to Comet Lake, and again from Meteor Lake and Arc B on.
fn intel(name: &Name) -> Option<bool> {
    if let Some(id) = name.words().find_map(|word| word.strip_prefix("0X")?.get(..2)) {
        return match id {
            "16" | "19" | "59" | "3E" | "9B" | "7D" | "64" | "E2" => Some(true),
            "8A" | "9A" | "4C" | "46" | "A7" | "56" => Some(false),
            _ => None,
        };
    }
    if name.has_any(&["IVYBRIDGE", "HASWELL", "XE"]) {
        return Some(false);
    }
    match name.designation() {
        designation if name.has("ARC") => Some(designation.is_none_or(|own| own.letters != "A")),
        None => name.has("IRIS").then_some(false),
        Some(Designation { letters: "GEN", number: 8 | 9, .. }) => Some(true),
        Some(Designation { letters: "" | "P", number, .. }) => match number {
            500..=655 | 5300..=6300 => Some(true),
            710..=770 | 2500..=5200 => Some(false),
            _ => None,
        },
        Some(_) => None,
    }
}
