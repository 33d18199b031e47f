//! From a request and the project's app versions to what the scheduler sends.
//!
//! `rows` takes each version through the gates: those of `admission`, which hold for the whole host,
//! then its own, then those of `task_limits`. `rank` picks among what is left, and `job` tries the job.
//! `buda` adds a row for each variant of a Docker app, and `shared_room` serves the resources in turn.

mod admission;
mod buda;
mod client;
mod gate;
mod job;
mod old_search;
mod rank;
mod requests;
mod row;
mod rows;
mod shared_room;
mod task_limits;

#[cfg(feature = "shell")]
pub use admission::has_redundancy_class;
pub use admission::{HostGate, host_gates, min_client};
pub use client::{interface_named_in, missing_interface};
pub use gate::Gate;
pub use job::{disk_room, run_seconds};
pub use requests::refusing_switches;
pub use row::{Dispatch, Row};
pub use rows::{guessed_resources, hidden_by, run};
pub use shared_room::{SERVING_ORDER, SharedLimit};
