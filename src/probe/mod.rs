//! Asks this machine what a BOINC client would ask it, and saves the answers as text.

mod child;
mod cuda_listing;
mod ffi;
mod format;
mod machine;
mod opencl_listing;
mod protocol;
mod registration;
mod saved;
#[cfg(test)]
mod tests;
mod trial;

pub use child::query_drivers;
pub use format::is_only_a_probe;
pub use saved::{ClientState, run};
