//! The number that an unreadable value stands for, such as 16384 for "16 GB".

use crate::findings::prelude::*;
use crate::host::{Version, packed_driver};
use crate::plan::spec::{Kind, Unit};
use crate::source::Span;

struct Reading {
    number: f64,
    /// False where the text could mean two things.
    is_certain: bool,
}

impl Reading {
    fn certain(number: f64) -> Self {
        Self { number, is_certain: true }
    }

    fn likely(number: f64) -> Self {
        Self { number, is_certain: false }
    }
}

/// The fix is automatic only if the text has one meaning.
pub fn plain_number(tag: Tag, text: &str, at: Span) -> Option<Proposal> {
    let text = text.trim_matches(['"', '\'', '\u{a0}']).to_ascii_lowercase();
    let Reading { number, is_certain } = if tag.kind() == Kind::Flag {
        flag(&text)?
    } else {
        version(tag.unit(), &text).or_else(|| size(tag.unit(), &text)).or_else(|| decimal(&text))?
    };
    let is_usable = number.is_finite() && (tag.kind() == Kind::Real || number.fract() == 0.0);
    is_usable.then(|| Proposal {
        is_automatic: is_certain,
        ..Proposal::review(format!("Write {number}"), [Edit::replace(at, &number.to_string())])
    })
}

fn flag(text: &str) -> Option<Reading> {
    match text {
        "true" | "yes" | "on" => Some(Reading::certain(1.0)),
        "false" | "no" | "off" => Some(Reading::certain(0.0)),
        _ => None,
    }
}

/// `None` for a number that is packed already, such as 80200.0.
fn version(unit: Unit, text: &str) -> Option<Reading> {
    let version = Version::parse(text).filter(|_| text.contains('.'))?;
    let (major, minor) = (f64::from(version.0), f64::from(version.1));
    Some(match unit {
        Unit::ClientVersion | Unit::ThreePartVersion if major < 100.0 => {
            Reading::certain(version.number())
        }
        Unit::OsVersion if major < 100.0 => Reading::likely(version.number()),
        Unit::Capability | Unit::OpenClVersion | Unit::LibcVersion if major < 100.0 => {
            Reading::certain(major * 100.0 + minor)
        }
        Unit::CudaVersion if major < 100.0 => Reading::certain(major * 1000.0 + minor * 10.0),
        Unit::DriverVersion if major < 1000.0 => Reading::likely(packed_driver(major, minor)),
        _ => return None,
    })
}

fn size(unit: Unit, text: &str) -> Option<Reading> {
    if unit != Unit::Megabytes {
        return None;
    }
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let megabytes = match &text[digits.len()..] {
        "gib" | "gb" | "g" => 1024.0,
        "mib" | "mb" | "m" => 1.0,
        _ => return None,
    };
    Some(Reading::certain(digits.trim().parse::<f64>().ok()? * megabytes))
}

fn decimal(text: &str) -> Option<Reading> {
    match text.split_once(',') {
        Some((whole, thousands)) if thousands.len() == 3 && whole != "0" => {
            Some(Reading::likely(text.replace(',', "").parse().ok()?))
        }
        _ => Some(Reading::certain(text.replace(',', ".").parse().ok()?)),
    }
}
