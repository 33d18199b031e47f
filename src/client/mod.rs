//! What a BOINC client makes of devices, by its version and OS. Follows the `gpu_*` sources of
//! releases 7.20.5 to 8.2.15.

mod cuda;
mod detect;
mod flops;
mod grouping;
mod regroup;
mod select;

pub use detect::{detect, reason_dropped};
pub use flops::{is_plausible, nvidia_cores};
pub use grouping::{Client, group_of_vendor};
pub use regroup::regroup;
pub use select::{MOST_COPROCS, report, select};
