//! What a BOINC client makes of devices, by its version and OS. Follows the `gpu_*` sources of
//! releases 7.20.5 to 8.2.15.

mod cuda;
mod detect;
mod dropped;
mod flops;
mod grouping;
mod regroup;
mod request;
mod schedule;
mod select;

pub use detect::detect;
pub use dropped::reason_dropped;
pub use flops::{FALLBACK_FLOPS, is_plausible, nvidia_operations};
pub use grouping::{Client, group_of_vendor};
pub use regroup::regroup;
pub use request::report;
pub use schedule::{Curb, DeviceLoad, tasks_at_once};
pub use select::{MOST_COPROCS, select};
