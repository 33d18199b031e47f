//! The command: gathers files and prints the report.

mod args;
mod carets;
mod commands;
mod explain;
mod files;
mod fleet;
mod lint;
mod output;
#[cfg(feature = "opencl")]
mod probe;
#[cfg(feature = "opencl")]
mod save;
mod write;

pub use commands::main;
