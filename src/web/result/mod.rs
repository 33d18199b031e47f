//! The verdict, and all that stands under it.

mod checklist;
mod configuration;
mod evidence;
mod findings;
mod gpus;
mod matrix;
mod outcome;
mod path;
mod projects;
mod reply;
mod timeline;
mod trace;
mod verdict;
mod welcome;
mod what_if;

pub use matrix::MatrixView;
pub use outcome::Outcome;
pub use what_if::ServerChoice;
