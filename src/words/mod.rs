//! Checks, gates and figures in plain words. Nothing here decides anything.

mod checks;
mod gates;

pub use checks::{
    actual, can_volunteer_meet, check_passed, check_title, failure, requirement, short_reason,
    what_settles,
};
pub use gates::{aborted, gate, version};

use crate::host::{GB, MB};

/// Up to `decimals` places, without trailing zeros.
pub fn figure(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return "unknown".to_owned();
    }
    let text = format!("{value:.decimals$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

pub fn megabytes(bytes: f64) -> String {
    if bytes.is_finite() { format!("{} MB", figure(bytes / MB, 0)) } else { figure(bytes, 0) }
}

pub fn gigabytes(bytes: f64) -> String {
    if bytes < GB { megabytes(bytes) } else { format!("{} GB", figure(bytes / GB, 1)) }
}

pub fn flops(speed: f64) -> String {
    match speed {
        _ if !speed.is_finite() => figure(speed, 0),
        1e12.. => format!("{} TFLOPS", figure(speed / 1e12, 2)),
        _ => format!("{} GFLOPS", figure(speed / 1e9, 2)),
    }
}

/// `102` as `1.2`.
pub fn two_parts(number: f64) -> String {
    format!("{}.{}", (number / 100.0).floor(), number % 100.0)
}

/// `80004` as `8.0.4`.
pub fn three_parts(number: f64) -> String {
    format!("{}.{}", (number / 1e4).floor(), two_parts(number % 1e4))
}

pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

/// The first few, and how many more there are.
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    const MOST: usize = 6;
    let shown: Vec<_> = items.iter().take(MOST).map(AsRef::as_ref).collect();
    let more = if items.len() > MOST {
        format!(" and {} more", items.len() - MOST)
    } else {
        String::new()
    };
    shown.join(", ") + &more
}

/// A sentence as a clause. Only an ordinary first word loses its capital.
pub fn decapitalised(text: &str) -> String {
    const NAMES: [&str; 8] =
        ["Apple", "Intel", "Mali", "Radeon", "Qualcomm", "Adreno", "Linux", "Windows"];
    let first = text.split(' ').next().unwrap_or_default();
    let is_ordinary = first.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        && first.is_ascii()
        && !NAMES.contains(&first);
    if is_ordinary { first.to_ascii_lowercase() + &text[first.len()..] } else { text.to_owned() }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map_or_else(String::new, |first| {
        first.to_ascii_uppercase().to_string() + characters.as_str()
    })
}
