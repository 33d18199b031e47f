//! What to change first. The first pass over the hosts finds leads, and the second tries them.

mod leads;
mod ranking;
mod trials;

pub use leads::{Lead, leads_for, strongest};
#[cfg(feature = "cli")]
pub use ranking::blocks;
pub use ranking::{Advice, ranked};
pub use trials::{Effect, Trial, propose};
