//! Facts as users store them: a JSON file, or the same deflated into a link.
//!
//! The stored types are frozen. They hold each stored name as a literal, and are converted to and
//! from the working types, so a change to those is a compile error here and not a broken link.
//! Events and messages, which grow in number, are guarded by a sample instead.

mod file;
mod hardware;
mod link;
mod mirror;
#[cfg(test)]
mod tests;
mod v1;
mod v2;
mod v3;

pub use file::{Facts, LeftOut};
pub use link::from_fragment;
#[cfg(any(feature = "workbench", test))]
pub use link::to_fragment;
#[cfg(test)]
pub use tests::{as_json, unplaced};
