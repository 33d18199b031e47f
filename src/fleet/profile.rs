//! What is kept of one host. Many hosts share each half of it.

use super::changes::Change;
use crate::host::{Group, Version};
use crate::plan::Verdict;

pub struct Profile {
    pub(super) hardware: Hardware,
    pub(super) outcome: Outcome,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Hardware {
    pub client: Option<Version>,
    pub gpus: Vec<ProfiledGpu>,
    /// It may have GPUs beyond those.
    pub has_unknown_gpus: bool,
    pub has_inferred_gpu: bool,
    pub is_mac: bool,
    pub is_old_mac: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ProfiledGpu {
    pub group: Group,
    pub model: Box<str>,
    /// Some task may reserve it.
    pub is_served: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Outcome {
    /// One for each class.
    pub answers: Vec<ClassAnswer>,
    pub gets_gpu_tasks: Option<bool>,
    /// A Mac that would get them with client 8.
    pub needs_upgrade: bool,
    /// Whether one of its GPUs gets tasks only after the change.
    pub gains_gpu_tasks: Option<bool>,
    pub class_changes: Vec<Change>,
    pub task_changes: Vec<Change>,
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
