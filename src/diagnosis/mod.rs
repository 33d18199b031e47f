//! What becomes of each GPU at each project, why, and who can act. It holds no sentence.
//!
//! `host_stop`, `holds`, `exchanges`, `tasks`, `idle_cards` and `prediction` each find reasons of one
//! kind. `ranking` puts them in order for one GPU at one project, `problems` adds their history, and
//! `whole` picks the project and GPU to lead with.

mod bearing;
mod conclusion;
mod exchanges;
mod holds;
mod host_stop;
mod idle_cards;
mod logged;
mod news;
mod prediction;
mod problems;
mod question;
mod ranking;
mod reason;
mod reply;
mod tasks;
mod unseen;
mod unusable_driver;
mod vocabulary;
mod whole;

pub use bearing::{LOW_QUOTA, can_volunteer_meet};
pub use conclusion::Conclusion;
pub use holds::is_in_effect;
pub use host_stop::{HostStop, Undetected, host_stops};
pub use idle_cards::{IdleCard, left_out};
pub use prediction::Prediction;
pub use problems::{GpuDiagnosis, Problem};
pub use reason::{Reason, Silence};
pub use tasks::{TaskFault, library_misses, missing_types};
pub use unseen::{Unseen, is_offered};
pub use unusable_driver::UnusableDriver;
pub use vocabulary::{Actor, Cause, GpuWork, Outcome, Stage};
pub use whole::{Diagnosis, ProjectDiagnosis, has_unbound_files};
