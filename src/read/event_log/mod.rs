//! The client's event log in any of its shapes, and `boinccmd --get_host_info`.

mod columns;
mod dates;
mod devices;
mod features;
mod history;
mod host_info;
mod join;
mod message;
mod project_line;
mod projects;
mod recognise;
mod records;
mod rpc;
mod run;
mod settle;
mod stamps;
mod statements;
mod stretches;
mod task_line;
mod tasks;
#[cfg(test)]
mod tests;
mod topics;
mod wrapping;
mod wsl;

pub use join::join;
pub use run::read;
pub use stretches::long_stretches;
