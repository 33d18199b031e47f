//! The forms of the page's values. Numbers and names are alike in every language; units are not.

use super::gpu_line;
use crate::host::{Rough, Version};

pub fn is_cpu_vendor(value: &str) -> bool {
    ["GenuineIntel", "AuthenticAMD", "Apple", "ARM", "Qualcomm", "HygonGenuine", "CentaurHauls"]
        .contains(&value)
}

pub fn is_count(value: &str) -> bool {
    value.parse::<u16>().is_ok()
}

pub fn is_dashes(value: &str) -> bool {
    value == "---"
}

pub fn is_os_name(value: &str) -> bool {
    let names = ["Darwin", "Microsoft Windows", "Linux", "Android", "FreeBSD", "OpenBSD", "NetBSD"];
    let mut rests = names.iter().filter_map(|name| value.strip_prefix(name));
    rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// `8.0.2`, perhaps with a brand in brackets.
pub fn client(value: &str) -> Option<Version> {
    let number = value.split_once(" (").map_or(value, |(number, _)| number);
    Version::parse(number).filter(|_| number.matches('.').count() == 2)
}

fn number_and_unit(value: &str) -> Option<(&str, &str)> {
    let end = value.find(|letter: char| !letter.is_ascii_digit() && !".,".contains(letter))?;
    (end > 0).then(|| (&value[..end], value[end..].trim_start()))
}

/// `16 GB`, `16 Go` or `16 ГБ`.
pub fn memory(value: &str) -> Option<Rough> {
    let (number, unit) = number_and_unit(value)?;
    // The server writes a point. A comma before the decimals is a translator's, and no grouping.
    let has_decimal_comma = number.rsplit_once(',').is_some_and(|(_, last)| last.len() < 3);
    if unit.chars().count() > 3 || has_decimal_comma {
        return None;
    }
    match unit.chars().next()? {
        'G' | 'Г' => gpu_line::memory(&format!("{number} GB")),
        'M' | 'М' => gpu_line::memory(&format!("{number} MB")),
        _ => None,
    }
}

/// The words behind a speed. Those behind a size or a transfer rate begin with an abbreviation.
pub fn speed_unit(value: &str) -> Option<&str> {
    let (_, unit) = number_and_unit(value)?;
    let first_word = unit.split([' ', '/']).next()?;
    (first_word.chars().count() > 3).then_some(unit)
}

/// Operations a second.
pub fn speed(value: &str) -> Option<f64> {
    let (number, unit) = number_and_unit(value)?;
    let flops = match unit {
        "billion ops/sec" => number.replace(',', "").parse::<f64>().ok()? * 1e9,
        "million ops/sec" => number.replace(',', "").parse::<f64>().ok()? * 1e6,
        // Old sites count in millions, and then no CPU has so small a figure.
        _ => {
            speed_unit(value)?;
            number.parse::<f64>().ok().filter(|&billions| billions < 100.0)? * 1e9
        }
    };
    flops.is_finite().then_some(flops)
}
