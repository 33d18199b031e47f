//! The terms of a diagnosis that programs see too.

use serde::{Deserialize, Serialize};

/// Who can make a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    /// Nothing needs doing.
    Nobody,
    /// The computer's owner.
    Volunteer,
    /// The project's admin.
    Admin,
    /// Whoever builds the application.
    Developer,
}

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
}
