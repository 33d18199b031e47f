//! What becomes of each GPU at each project, why, and who can act. It holds no sentence.
//!
//! `host_stop`, `holds`, `exchanges`, `tasks` and `prediction` each find reasons of one kind.
//! `question` weighs them for one GPU at one project, and `whole` picks the one to lead with.

mod bearing;
mod conclusion;
mod exchanges;
mod holds;
mod host_stop;
mod logged;
mod news;
mod prediction;
mod question;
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
pub use prediction::Prediction;
pub use reason::{Reason, Silence};
pub use tasks::{TaskFault, library_misses, missing_types};
pub use unseen::{Unseen, is_offered};
pub use unusable_driver::UnusableDriver;
pub use vocabulary::{Actor, Cause, GpuWork, Outcome, Stage};
pub use whole::{Diagnosis, ProjectDiagnosis, has_unbound_files};
