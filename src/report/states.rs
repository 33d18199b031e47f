//! The states of a report's parts. One that a later release adds is read as unknown.

use serde::{Deserialize, Serialize};

macro_rules! states {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
        #[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        $item
    )*};
}

states! {
    /// How a GPU fares at one stage.
    pub enum StepStatus {
        /// The input shows that it gets through.
        Passed,
        /// Work stops here.
        Stopped,
        /// Nothing stops it, but nothing shows this stage either.
        Unchecked,
        /// An earlier stage is the end.
        NotReached,
        /// The input does not tell.
        #[serde(other)]
        Unknown,
    }

    /// Whether a problem still holds.
    pub enum ProblemState {
        /// Nothing shows that it has ended.
        Current,
        /// It ended within the input, or the client has started again since.
        Past,
        /// Of a report that a later release wrote.
        #[serde(other)]
        #[cfg_attr(feature = "cli", schemars(skip))]
        Unknown,
    }

    /// A class's answer to a host.
    pub enum ClassAnswer {
        /// Every check passes.
        Accepted,
        /// A check certainly fails.
        Rejected,
        /// The input does not tell.
        #[serde(other)]
        Unknown,
    }

    /// The result of one check.
    pub enum CheckResult {
        /// The host meets it.
        Pass,
        /// The host does not.
        Fail,
        /// The server does not make it for this host.
        Skipped,
        /// The input does not tell.
        #[serde(other)]
        Unknown,
    }

    /// What became of an app version.
    pub enum VersionStatus {
        /// It is the one that is sent.
        FrontRunner,
        /// Another is sent in its place.
        Outranked,
        /// The server does not load it.
        Hidden,
        /// A gate stops it.
        Rejected,
        /// The input does not tell.
        #[serde(other)]
        Unknown,
    }

    /// What a GPU, or the CPU, is sent.
    pub enum Service {
        /// Tasks that reserve the GPU.
        GpuJob,
        /// A GPU program as CPU tasks.
        BookedAsCpu,
        /// CPU tasks.
        CpuJob,
        /// No task.
        Nothing,
        /// The input does not tell.
        #[serde(other)]
        Unknown,
    }
}
