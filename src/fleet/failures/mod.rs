//! Which hosts a version fails on, by the result table. Hosts are counted, not tasks.

mod finding;
mod groups;
mod layout;
mod remedy;
mod results;
mod search;

pub use finding::{Failure, Kind, failures};
pub use layout::blocks;
pub use results::Results;
