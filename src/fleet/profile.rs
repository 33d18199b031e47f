//! What is kept of one host.

use crate::host::{Group, Version};
use crate::plan::{Resource, Verdict};

/// All that the summary needs of one host. Many hosts share one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Profile {
    pub(super) client: Option<Version>,
    pub(super) gpus: Vec<ProfiledGpu>,
    pub(super) is_old_mac: bool,
    /// One for each class.
    pub(super) answers: Vec<ClassAnswer>,
    pub(super) shifts: Vec<ClassShift>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProfiledGpu {
    pub group: Group,
    pub model: String,
    /// Some class may book it.
    pub is_served: bool,
}

/// A [`Verdict`] in few bytes, since a fleet has very many.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassAnswer {
    Accepted,
    Unknown,
    Rejected { check: u16 },
}

impl From<Verdict> for ClassAnswer {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Accepted,
            Verdict::Unknown(_) => Self::Unknown,
            Verdict::Rejected(check) => {
                Self::Rejected { check: u16::try_from(check).unwrap_or(u16::MAX) }
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassShift {
    /// The index among the survey's compared classes.
    pub class: u16,
    pub shift: Shift,
}

/// What a class's answer becomes from the old side to the new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    Loses,
    Moves {
        from: Resource,
        to: Resource,
    },
    /// GPUs, CPUs, memory or the command line.
    Resizes,
    BecomesUnknown,
    Gains(Resource),
}
