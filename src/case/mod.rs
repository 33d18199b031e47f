//! One host, one project and one server, put together and decided.

mod attachments;
mod choice;
mod decided;
mod doubts;
pub mod gallery;
mod input;
mod merge;
mod project;
mod resolve;
mod route;
mod scenario;
mod settings;
mod share;

pub use attachments::Attachments;
pub use decided::Case;
pub use input::{Input, Intake};
pub use merge::Notes;
pub use project::{Compiled, Project};
pub use resolve::{Comparison, Resolved, make_idle, resolve};
pub use route::{Prospect, Route, serves};
pub use scenario::Scenario;
pub use settings::{KEYS, Settings, is_what_if};
