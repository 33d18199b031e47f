//! What the command asks of the operating system.

mod cards;
mod process;
mod system;

pub use cards::cards;
pub use system::{ThisMachine, data_directories};
#[cfg(feature = "opencl")]
pub use {
    process::{Finished, capture},
    system::{Reply, System},
};
