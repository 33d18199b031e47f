//! What a scheduler's log shows: who asked, who got tasks, and why the others did not.

mod join;
mod layout;
mod requests;

pub use join::{Hosts, Observed};
pub use layout::name_of;
pub use requests::Log;
