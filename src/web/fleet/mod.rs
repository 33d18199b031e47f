//! What the project on the desk does to many hosts.

mod counting;
mod panel;
mod summary;

pub use panel::Fleet;
