//! What is kept of one host. Many hosts share each half of it.

use super::advice::{Effect, Lead};
use super::changes::Change;
use super::traits::Traits;
use crate::host::{Group, Version};
use crate::plan::{Decision, Device, Selector, Verdict, models};

pub struct Profile {
    pub(super) hardware: Hardware,
    pub(super) outcome: Outcome,
    pub(super) traits: Option<Box<Traits>>,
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
    pub count: u8,
    pub leads: Vec<Lead>,
}

impl ProfiledGpu {
    pub fn teraflops(&self) -> f64 {
        models::teraflops(self.group, &self.model) * f64::from(self.count)
    }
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
    pub effects: Vec<Effect>,
}

/// A [`Verdict`] in few bytes, since a fleet has very many.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassAnswer {
    Accepted,
    Unknown,
    Rejected {
        check: u16,
        /// The host has no GPU that the class is for, so no other reason matters.
        lacks_gpu: bool,
    },
}

impl From<&Decision<'_>> for ClassAnswer {
    fn from(class: &Decision) -> Self {
        match class.verdict {
            Verdict::Accepted => Self::Accepted,
            Verdict::Unknown(_) => Self::Unknown,
            Verdict::Rejected(check) => Self::Rejected {
                check: u16::try_from(check).unwrap_or(u16::MAX),
                lacks_gpu: matches!(class.device, Device::Absent)
                    && !matches!(class.rules.selector, Selector::None),
            },
        }
    }
}
