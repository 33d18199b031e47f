//! Version numbers, and how BOINC reads them out of text.

use std::fmt;

/// A BOINC release, such as 8.0.4.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    pub const NEWEST_CLIENT: Self = Self(8, 2, 15);
    pub const LAST_CLIENT_7: Self = Self(7, 24, 3);
    pub const APPLE_GROUP: Self = Self(8, 0, 0);

    /// Reads `8`, `8.2` or `8.2.15`, and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.').map(|part| part.parse::<u32>().ok());
        let version = Self(
            parts.next()??,
            parts.next().unwrap_or(Some(0))?,
            parts.next().unwrap_or(Some(0))?,
        );
        parts.next().is_none().then_some(version)
    }

    /// 8.0.4 is 80004.
    pub fn number(self) -> f64 {
        f64::from(self.0) * 1e4 + f64::from(self.1) * 100.0 + f64::from(self.2)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// A leading integer as C reads it, and the text after it.
pub fn leading_integer(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_ascii_start();
    let sign = usize::from(text.starts_with(['-', '+']));
    let end = sign + text.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
    Some((text[..end].parse().ok()?, &text[end..]))
}

/// Up to `N` leading integers with dots between them, and how many there were.
pub fn dotted_prefix<const N: usize>(mut text: &str) -> ([f64; N], usize) {
    let mut parts = [0.0; N];
    for (index, part) in parts.iter_mut().enumerate() {
        let Some((number, rest)) = leading_integer(text) else { return (parts, index) };
        *part = number as f64;
        text = rest.strip_prefix('.').unwrap_or_default();
    }
    (parts, N)
}

/// Exactly `N` leading integers with dots between them; anything may follow.
pub fn dotted<const N: usize>(text: &str) -> Option<[f64; N]> {
    let (parts, count) = dotted_prefix(text);
    (count == N).then_some(parts)
}

/// `OpenCL 1.2 ...` is 102; any other text is 0.
pub fn opencl_version(device_version: &str) -> f64 {
    let parts = device_version.strip_prefix("OpenCL").and_then(dotted);
    parts.map_or(0.0, |[major, minor]| 100.0 * major + minor)
}

/// `OpenCL 1.2 AMD-APP (1800.11)` is 180011. BOINC reads the number in single precision.
pub fn opencl_revision(device_version: &str) -> f64 {
    let Some((_, tail)) = device_version.rsplit_once('(') else { return 0.0 };
    let tail = tail.trim_start();
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(tail);
    let end = whole + tail[whole..].strip_prefix('.').map_or(0, |fraction| 1 + digits(fraction));
    tail[..end].parse::<f32>().map_or(0.0, |number| f64::from(number * 100.0).round())
}

/// An NVIDIA driver as one number. The minor part has two digits of room, so 550.120 is 55099.
pub fn packed_driver(major: f64, minor: f64) -> f64 {
    major * 100.0 + minor.min(99.0)
}
