//! A card's peak in single precision, to within a factor of two or three. It only orders advice.

use super::name::{Designation, Name};
use super::nvidia::capabilities;
use crate::host::Group;

pub fn teraflops(group: Group, model: &str) -> f64 {
    let name = Name::new(model);
    match group {
        Group::Nvidia => nvidia(&name, capabilities(model, None).last().copied()),
        Group::Amd => amd(&name),
        Group::IntelGpu
            if name.has("ARC") && name.designation().is_some_and(|own| !own.letters.is_empty()) =>
        {
            12.0
        }
        Group::IntelGpu if name.has_any(&["ARC", "XE"]) => 2.5,
        Group::AppleGpu | Group::Other if name.has("APPLE") => {
            let sizes = [("ULTRA", 25.0), ("MAX", 13.0), ("PRO", 6.5)];
            sizes.into_iter().find(|(word, _)| name.has(word)).map_or(3.5, |(_, speed)| speed)
        }
        _ => 0.5,
    }
}

/// A card's speed beside that of the middle one of its series, by the digit that gives its rank.
fn by_rank(digit: u32) -> f64 {
    [0.1, 0.1, 0.15, 0.2, 0.35, 0.6, 1.0, 1.6, 2.3, 3.3][digit as usize % 10]
}

fn nvidia(name: &Name, capability: Option<u16>) -> f64 {
    let middle = match capability {
        Some(..300) => 1.0,
        Some(300..600) => 2.2,
        Some(600..700) | None => 4.4,
        Some(700..800) => 6.0,
        Some(800..809) => 13.0,
        Some(809..) => 18.0,
    };
    middle
        * match name.designation() {
            Some(Designation { letters: "MX", .. }) => 0.3,
            Some(Designation { letters: "", number, .. }) if name.has("GEFORCE") => {
                by_rank(number / 10)
            }
            Some(Designation { number: 400..=1200, .. }) => 0.3,
            _ => 1.5,
        }
}

fn amd(name: &Name) -> f64 {
    match name.designation() {
        Some(Designation { number: 9000.., .. }) if name.has("RX") => 35.0,
        Some(Designation { number: number @ 5000.., .. }) if name.has_any(&["RX", "PRO"]) => {
            [6.5, 9.0, 20.0][(number as usize / 1000 - 5).min(2)] * by_rank(number / 100)
        }
        Some(Designation { number: number @ 400..=599, .. }) => 2.6 * by_rank(number / 10),
        Some(Designation { letters: "GFX", .. }) => 8.0,
        _ if name.has("GRAPHICS") || name.has("HD") => 1.2,
        _ if name.has_any(&["VEGA", "VII", "INSTINCT"]) => 12.0,
        _ => 3.0,
    }
}

#[test]
fn well_known_cards_are_near_their_published_peak() {
    for (group, model, peak) in [
        (Group::Nvidia, "NVIDIA GeForce RTX 4090", 82.6),
        (Group::Nvidia, "GeForce GTX 1050 Ti", 2.1),
        (Group::Nvidia, "NVIDIA GeForce GT 730", 0.7),
        (Group::Amd, "AMD Radeon RX 6800 XT", 20.7),
        (Group::Amd, "Radeon RX 580 Series", 6.2),
        (Group::IntelGpu, "Intel(R) UHD Graphics 630", 0.45),
        (Group::AppleGpu, "Apple M2 Max", 13.6),
    ] {
        assert!((0.5..2.0).contains(&(teraflops(group, model) / peak)), "{model}");
    }
}
