//! What stands between a card and the client on Linux, below CUDA and OpenCL.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Barrier {
    NoKernelDriver,
    /// It drives the display, and has no CUDA.
    Nouveau,
    /// The card is kept for a virtual machine.
    PassedThrough,
    /// The account that runs the client may not open one of the card's device files.
    Closed {
        /// Whose members may, where joining it is the usual cure.
        owners: Option<DeviceGroup>,
        /// The account has the packages' name. Any other name is personal.
        is_boinc: bool,
    },
    /// The account has joined the group since the client started.
    JoinedLate,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeviceGroup {
    Render,
    Video,
}
