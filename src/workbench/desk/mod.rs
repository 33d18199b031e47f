//! All that the user has given the page. Every action is a change to a [`Desk`].

mod adding;
mod editing;
mod replacing;
mod saved;
mod state;
#[cfg(test)]
mod tests;

pub use adding::Arrival;
pub use state::{Desk, Guess, Old, Step};
