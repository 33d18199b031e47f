//! Numbers with their units.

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

/// `55105` as `551.05`.
pub fn nvidia_driver(packed: i64) -> String {
    format!("{}.{:02}", packed / 100, packed % 100)
}

/// `130` as `2 minutes`.
pub fn duration(seconds: i64) -> String {
    const MINUTE: f64 = 60.0;
    const HOUR: f64 = 60.0 * MINUTE;
    let (amount, unit) = match seconds as f64 {
        seconds if seconds >= HOUR => (seconds / HOUR, "hour"),
        seconds if seconds >= 2.0 * MINUTE => (seconds / MINUTE, "minute"),
        seconds => (seconds, "second"),
    };
    super::count(amount.round() as usize, unit)
}

/// An app's version as BOINC shows it: 112 is 1.12.
pub fn app_version(number: i64) -> String {
    format!("{}.{:02}", number / 100, (number % 100).abs())
}
