//! Asks this machine what a BOINC client would ask it, and saves the answers as text.

mod format;
mod machine;
mod opencl;
mod process;
mod queries;
mod saved;
mod system;
#[cfg(test)]
mod tests;

pub use format::is_only_a_probe;
pub use queries::query_drivers;
pub use saved::{data_directories, run};
