//! Facts as users store them: a JSON file, or the same deflated into a link.
//!
//! The stored types are frozen. They hold each stored name as a literal, and are converted to and
//! from the working types, so a change to those is a compile error here and not a broken link.

mod file;
mod hardware;
mod link;
mod mirror;
mod v1;
mod v2;

pub use file::Facts;
pub use link::{from_fragment, to_fragment};

/// A host without its places in the input, for comparing what two texts say.
#[cfg(test)]
pub fn as_json(host: &crate::host::Host) -> serde_json::Value {
    serde_json::to_value(file::freeze_host(host)).unwrap()
}
