//! The command: gathers files and prints the report.

mod annotations;
mod args;
mod carets;
mod check;
mod commands;
mod doctor;
mod documents;
mod explain;
mod files;
mod fleet;
mod folder;
mod formats;
mod hosts;
mod lint;
mod listing;
mod new;
mod output;
#[cfg(feature = "opencl")]
mod probe;
mod project;
mod requests;
#[cfg(feature = "opencl")]
mod save;
mod sources;
mod write;

pub use commands::main;
