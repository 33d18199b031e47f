//! Changes that are tried before they are shown: edits to a spec, and ways to make a host eligible.

mod automatic;
pub mod builder;
mod diff;
mod flips;
mod remedies;
mod verify;

pub use automatic::fix_automatically;
pub use diff::diff;
pub use flips::{Flip, flips};
pub use remedies::{Remedy, remedies};
pub use verify::{budget, changed, verify};
