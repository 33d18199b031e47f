//! The enums behind the report's released `String` fields. A value from a later release is unknown.

use strum::{Display, EnumString};

use super::{AppVersion, Check, PlanClass, Served, Step, Verdict};
use crate::diagnosis::Outcome;

impl Verdict {
    pub(crate) fn state(&self) -> Outcome {
        self.outcome.parse().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum StepStatus {
    Passed,
    Stopped,
    #[default]
    Unknown,
    Unchecked,
    NotReached,
}

impl Step {
    pub(crate) fn state(&self) -> StepStatus {
        self.status.parse().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ClassAnswer {
    Accepted,
    Rejected,
    #[default]
    Unknown,
}

impl PlanClass {
    pub(crate) fn state(&self) -> ClassAnswer {
        self.verdict.parse().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CheckResult {
    Pass,
    Fail,
    #[default]
    Unknown,
    Skipped,
}

impl Check {
    pub(crate) fn state(&self) -> CheckResult {
        self.result.parse().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum VersionStatus {
    FrontRunner,
    Outranked,
    Hidden,
    Rejected,
    #[default]
    Unknown,
}

impl AppVersion {
    pub(crate) fn state(&self) -> VersionStatus {
        self.status.parse().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Service {
    GpuJob,
    BookedAsCpu,
    CpuJob,
    Nothing,
    #[default]
    Unknown,
}

impl Served {
    pub(crate) fn state(&self) -> Service {
        self.outcome.parse().unwrap_or_default()
    }
}
