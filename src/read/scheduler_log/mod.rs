//! A server's `scheduler.log`, split into its requests.

mod class_reason;
mod entries;
#[cfg(feature = "cli")]
pub mod excerpt;
mod gate_reason;
mod processes;
mod request;
#[cfg(test)]
mod tests;
mod versions;
#[cfg(feature = "shell")]
mod whole_log;

pub use processes::read;
pub use request::LoggedRequest;
#[cfg(feature = "shell")]
pub use whole_log::WholeLog;
