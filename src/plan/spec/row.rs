//! The columns of the table of tags.

use super::Tag;
use crate::host::{Group, MB};
use crate::plan::Server;
use crate::plan::check::Bound;

/// How the server reads a tag's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Keeps its text even when the end tag is wrong.
    Name,
    Word,
    Regex,
    Integer,
    Real,
    Flag,
}

/// What a tag's number stands for. Versions are packed into one integer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Megabytes,
    Flops,
    /// Between 0 and 1.
    Fraction,
    /// Packed differently on each system.
    OsVersion,
    /// 8.2.4 is 80204.
    ClientVersion,
    /// 7.1.2 is 70102.
    ThreePartVersion,
    /// 1.2 is 102.
    OpenClVersion,
    /// 7.5 is 705.
    Capability,
    /// 2.35 is 235.
    LibcVersion,
    /// 12.4 is 12040.
    CudaVersion,
    /// NVIDIA's 551.23 is 55123.
    DriverVersion,
}

impl Unit {
    /// From the number in the spec to the host's figure that it is compared with.
    pub fn scale(self) -> f64 {
        if self == Self::Megabytes { MB } else { 1.0 }
    }
}

/// What a class must have, or the server reads a tag and never uses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prerequisite {
    Flag(Tag),
    /// Another number, not 0.
    With(Tag),
    /// That tag overrides this one.
    Without(Tag),
    Vendor(Group),
    NvidiaOrAmd,
    Gpu,
    NoGpu,
    /// Both the name of a preference and its regex.
    WholePreference,
    /// No class makes the server use the tag.
    Unattainable,
}

pub struct Row {
    pub name: &'static str,
    pub kind: Kind,
    pub bound: Option<Bound>,
    pub unit: Unit,
    pub prerequisites: &'static [Prerequisite],
    pub first_server: Server,
    pub last_server: Server,
    pub default: f64,
    /// A repeat adds to the earlier ones instead of overwriting them.
    pub is_repeatable: bool,
    /// Other integers are cut to 32 bits.
    pub has_64_bits: bool,
}

pub const fn row(name: &'static str, kind: Kind) -> Row {
    Row {
        name,
        kind,
        bound: None,
        unit: Unit::Plain,
        prerequisites: &[],
        first_server: Server::V1_4,
        last_server: Server::Master,
        default: 0.0,
        is_repeatable: false,
        has_64_bits: false,
    }
}

impl Row {
    pub const fn bound(self, bound: Bound) -> Self {
        Self { bound: Some(bound), ..self }
    }

    pub const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub const fn min(self, unit: Unit) -> Self {
        self.bound(Bound::Min).unit(unit)
    }

    pub const fn max(self, unit: Unit) -> Self {
        self.bound(Bound::Max).unit(unit)
    }

    pub const fn needs(self, prerequisites: &'static [Prerequisite]) -> Self {
        Self { prerequisites, ..self }
    }

    pub const fn since(self, first_server: Server) -> Self {
        Self { first_server, ..self }
    }

    pub const fn until(self, last_server: Server) -> Self {
        Self { last_server, ..self }
    }

    pub const fn or(self, default: f64) -> Self {
        Self { default, ..self }
    }

    pub const fn long(self) -> Self {
        Self { has_64_bits: true, ..self }
    }

    pub const fn repeatable(self) -> Self {
        Self { is_repeatable: true, ..self }
    }
}
