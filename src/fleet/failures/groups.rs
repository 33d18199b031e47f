//! The ways in which hosts can be grouped.

use crate::fleet::traits::Traits;
use crate::host::{Group, Os};
use crate::plan::models;
use crate::words::{three_parts, two_parts};

/// A host, as one version sees it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub traits: &'a Traits,
    /// Of the version's GPU.
    pub group: Option<Group>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Driver,
    Capability,
    Memory,
    OsVersion(Os),
    Client,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Series,
    Model,
    System,
    SystemName,
    CpuVendor,
}

#[derive(Clone, PartialEq)]
pub enum Selection {
    Range(Range),
    Named(Label, String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub scale: Scale,
    pub low: i64,
    pub high: i64,
    /// The nearest values outside it that hosts have. Without one, it is open on that side.
    pub below: Option<i64>,
    pub above: Option<i64>,
}

impl Scale {
    pub const ALL: [Self; 7] = [
        Self::Driver,
        Self::Capability,
        Self::Memory,
        Self::OsVersion(Os::Windows),
        Self::OsVersion(Os::Linux),
        Self::OsVersion(Os::Macos),
        Self::Client,
    ];

    pub fn of(self, Subject { traits, group }: Subject) -> Option<i64> {
        match self {
            Self::Driver => traits.gpu(group)?.driver,
            Self::Capability => traits.gpu(group)?.capability,
            Self::Memory => traits.gpu(group)?.megabytes,
            Self::OsVersion(os) => traits.os_version.filter(|_| traits.os == Some(os)),
            Self::Client => traits.client.map(|client| client.number() as i64),
        }
    }

    fn in_words(self, value: i64) -> String {
        match self {
            Self::Driver => format!("{}.{:02}", value / 100, value % 100),
            Self::Capability => two_parts(value as f64),
            Self::Memory => format!("{value} MB"),
            Self::OsVersion(Os::Windows) => windows_version(value),
            Self::OsVersion(_) | Self::Client => three_parts(value as f64),
        }
    }
}

impl Label {
    pub const ALL: [Self; 5] =
        [Self::Series, Self::Model, Self::System, Self::SystemName, Self::CpuVendor];

    pub fn of(self, Subject { traits, group }: Subject) -> Option<String> {
        match self {
            Self::Series => models::series(&traits.gpu(group)?.model),
            Self::Model => Some(traits.gpu(group)?.model.to_string()),
            Self::System => Some(traits.os?.key().to_owned()),
            Self::SystemName => traits.os_name.as_deref().map(str::to_owned),
            Self::CpuVendor => traits.cpu_vendor.as_deref().map(str::to_owned),
        }
    }
}

impl Selection {
    pub fn contains(&self, subject: Subject) -> bool {
        match self {
            Self::Named(label, name) => label.of(subject).as_ref() == Some(name),
            Self::Range(Range { scale, low, high, below, above }) => {
                scale.of(subject).is_some_and(|value| {
                    (below.is_none() || value >= *low) && (above.is_none() || value <= *high)
                })
            }
        }
    }

    /// As the JSON has it.
    pub fn attribute(&self) -> &'static str {
        match self {
            Self::Range(range) => match range.scale {
                Scale::Driver => "driver",
                Scale::Capability => "compute_capability",
                Scale::Memory => "gpu_ram",
                Scale::OsVersion(_) => "os_version",
                Scale::Client => "client",
            },
            Self::Named(Label::Series | Label::Model, _) => "model",
            Self::Named(Label::System | Label::SystemName, _) => "os",
            Self::Named(Label::CpuVendor, _) => "cpu",
        }
    }

    /// It follows "on".
    pub fn in_words(&self) -> String {
        let range = match self {
            Self::Named(Label::Series, name) => return format!("the {name} series"),
            Self::Named(Label::CpuVendor, name) => return format!("{name} CPUs"),
            Self::Named(_, name) => return name.clone(),
            Self::Range(range) => range,
        };
        let noun = match range.scale {
            Scale::Driver => "driver",
            Scale::Capability => "compute capability",
            Scale::Memory => "cards with",
            Scale::OsVersion(Os::Windows) => "Windows",
            Scale::OsVersion(Os::Macos) => "Darwin",
            Scale::OsVersion(_) => "Linux",
            Scale::Client => "client",
        };
        let [low, high] = [range.low, range.high].map(|value| range.scale.in_words(value));
        match (range.below, range.above) {
            (None, Some(_)) => format!("{noun} {high} or less"),
            (Some(_), None) => format!("{noun} {low} or more"),
            _ if low == high => format!("{noun} {low}"),
            _ => format!("{noun} {low} to {high}"),
        }
    }
}

/// A build of five digits runs into the minor number, which is 0 from Windows 10 on.
fn windows_version(packed: i64) -> String {
    match packed / 100_000_000 {
        10 => format!("10.0.{}", packed / 100 % 1_000_000),
        major => format!("{major}.{}.{}", packed / 1_000_000 % 100, packed / 100 % 10_000),
    }
}
