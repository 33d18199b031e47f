//! What becomes of each GPU at each project, why, and who can act. It holds no sentence.
//!
//! `host_stop`, `tasks`, `holds`, `exchanges`, `idle_cards` and `prediction` each find obstacles of one
//! kind. `collect` gathers them all, `ranking` puts them in order, and `history` dates them.

#[cfg(feature = "shell")]
pub mod at_server;
mod collect;
mod exchanges;
mod gpu;
mod history;
mod holds;
mod host_stop;
mod idle_cards;
mod logged;
mod obstacle;
mod prediction;
mod projects;
mod ranking;
mod refusal;
mod reply;
mod tasks;
mod unseen;
mod unusable_driver;
mod vocabulary;

pub use gpu::GpuDiagnosis;
pub use holds::is_in_effect;
pub use host_stop::{HostStop, Undetected, host_stops, without_opencl_gpu};
pub use idle_cards::{IdleCard, left_out};
pub use obstacle::{Obstacle, Problem, Silence};
pub use prediction::{Doubt, Prediction};
pub use projects::{Diagnosis, ProjectDiagnosis, has_unbound_files};
pub use refusal::{Refusal, can_volunteer_meet};
pub use reply::Delivery;
pub use tasks::{TaskFault, library_misses, missing_types};
pub use unseen::{Unseen, is_offered};
pub use unusable_driver::UnusableDriver;
pub use vocabulary::{GpuWork, Outcome, Stage};
