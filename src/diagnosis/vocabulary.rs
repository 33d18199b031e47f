//! The terms of a diagnosis that programs see too.

use serde::{Deserialize, Serialize};

/// A stage on a GPU's way to work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The driver lists it.
    Detected,
    /// The client gives it a type.
    Grouped,
    /// A class accepts it.
    PlanClass,
    /// The scheduler sends a job.
    Dispatched,
    /// The application runs on it.
    App,
    /// Of a report that a later release wrote.
    #[serde(other)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    Unknown,
}

impl Stage {
    pub(crate) const ALL: [Self; 5] =
        [Self::Detected, Self::Grouped, Self::PlanClass, Self::Dispatched, Self::App];
}

/// Whether a project sends GPU tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum GpuWork {
    /// The input shows that GPU tasks came.
    GotWork,
    /// None came, or none can.
    NoWork,
    /// The input does not tell.
    #[serde(other)]
    Unknown,
}

/// Whether a GPU gets work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// It gets tasks, or nothing is known to stand in their way.
    Eligible,
    /// Its program comes as CPU tasks.
    BookedAsCpu,
    /// It gets none, or they do not run.
    Refused,
    /// The input holds only a project's files.
    NoHost,
    /// The input does not tell.
    #[serde(other)]
    Unknown,
}

impl Outcome {
    pub(crate) fn is_stop(self) -> bool {
        matches!(self, Self::Refused | Self::BookedAsCpu)
    }
}
