//! Checks as data. Spec classes and built-in classes compile to the same ones.

use super::regex::Pattern;
use super::usage::Booking;
use crate::host::{Group, Version};
use crate::source::Span;

/// A class as the server runs it.
#[derive(Debug, Clone)]
pub struct Rules {
    pub name: String,
    pub selector: Selector,
    /// In the scheduler's order.
    pub checks: Vec<Check>,
    pub booking: Booking,
}

/// How a class finds its device, which is a separate step from booking it.
#[derive(Debug, Clone, PartialEq)]
pub enum Selector {
    None,
    Group(Group),
    Type(String),
    Regex(Pattern),
}

#[derive(Debug, Clone)]
pub struct Check {
    /// What `stopped_at` reports.
    pub id: &'static str,
    pub test: Test,
    /// The tag that asks for it.
    pub at: Option<Span>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    Limit(Limit),
    Holds(Condition),
    Matches(Property, Pattern),
    HasFeature(String),
    /// A project preference of the volunteer's matches.
    Preference {
        tag: String,
        pattern: Pattern,
        passes_if_absent: bool,
    },
    /// Some OpenCL CPU meets these limits, and has double precision if that is asked.
    OpenClCpu {
        limits: Vec<Limit>,
        needs_doubles: bool,
    },
    /// Applies only where the condition holds.
    When(Condition, Box<Test>),
    /// Rejects at random, with this probability.
    Chance(f64),
    Never,
    /// Whatever a class asks for whose definition was not seen.
    Unseen,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limit {
    pub quantity: Quantity,
    pub bound: Bound,
    pub value: f64,
    /// Some checks let a host through that reports 0.
    pub zero_passes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Min,
    Max,
    Equal,
    Not,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    UserId,
    WorkUnitId,
    Batch,
    Cpus,
    UsableRam,
    OsVersion,
    AndroidVersion,
    Libc,
    Client,
    VirtualBox,
    DistroVersion,
    CalTarget,
    CalVersion,
    Capability,
    CudaVersion,
    CudaDriver,
    Metal,
    OpenClVersion,
    OpenClRevision,
    Memory(Memory),
    GpuFlops,
}

/// Which figure stands for a GPU's memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    OpenCl,
    Cuda,
    Available,
    /// The class never looks one up, so it is 0.
    Unread,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    OsVersionReadable,
    IsAndroid,
    AndroidVersionReadable,
    IsWindows,
    IsNotWindows,
    IsDarwin,
    HasSse3,
    VirtualBoxInstalled,
    VirtualBoxUsable,
    VirtualBoxReadable,
    Accelerated,
    Is64Bit(bool),
    WslAllowed,
    HasDistro,
    /// With the lowest libc version.
    HasUsableDistro(f64),
    DockerAllowed,
    HasDockerDistro,
    DockerInstalled,
    IntelOpenClCpu,
    HasDevice,
    AtiLibraries,
    AmdLibraries,
    HasCal,
    CalReadable,
    CudaKnown,
    HasOpenCl,
    LacksOpenCl,
    OpenClVersionReadable,
    DoublePrecision,
    /// A distro lists the GPU under this name, or under the device's type if the name is empty.
    WslGpu {
        name: &'static str,
        cuda_will_do: bool,
        opencl_will_do: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    OsVersion,
    CpuVendor,
    CpuModel,
    Summary,
}

impl Test {
    pub fn limit(quantity: Quantity, bound: Bound, value: f64) -> Self {
        Self::Limit(Limit { quantity, bound, value, zero_passes: false })
    }

    pub fn min(quantity: Quantity, value: f64) -> Self {
        Self::limit(quantity, Bound::Min, value)
    }

    pub fn min_client(version: Version) -> Self {
        Self::min(Quantity::Client, version.number())
    }

    pub fn unless_zero(self) -> Self {
        match self {
            Self::Limit(limit) => Self::Limit(Limit { zero_passes: true, ..limit }),
            other => other,
        }
    }

    /// Whether every host that passes this passes the other too.
    #[cfg(feature = "shell")]
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Limit(own), Self::Limit(other))
                if *own == (Limit { value: own.value, ..*other }) =>
            {
                match own.bound {
                    Bound::Min => own.value >= other.value,
                    Bound::Max => own.value <= other.value,
                    Bound::Equal | Bound::Not => own.value == other.value,
                }
            }
            (Self::When(condition, own), Self::When(same, other)) if condition == same => {
                own.implies(other)
            }
            _ => self == other,
        }
    }

    pub fn when(self, condition: Condition) -> Self {
        Self::When(condition, Box::new(self))
    }
}
