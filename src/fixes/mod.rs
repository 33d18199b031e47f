//! Changes that are tried before they are shown: edits to a spec, and ways to make a host eligible.

#[cfg(feature = "cli")]
mod automatic;
mod changes;
pub mod class_text;
pub mod config;
mod diff;
mod flips;
mod gates;
mod last_resort;
mod publish;
mod remedies;
mod verify;

#[cfg(feature = "cli")]
pub use automatic::fix_automatically;
pub use diff::diff;
#[cfg(feature = "shell")]
pub use diff::marked_lines;
pub use flips::{Flip, flips};
pub use last_resort::last_resort;
#[cfg(feature = "shell")]
pub use publish::first_class;
pub use remedies::{Remedy, Step, remedies};
pub use verify::{budget, changed, verify};
