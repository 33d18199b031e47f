//! From an application's needs to classes that do what they say, their folders, and the steps to
//! publish them.

mod classes;
#[cfg(feature = "cli")]
mod files;
mod needs;
mod steps;
#[cfg(test)]
mod tests;

pub use classes::{Built, build};
#[cfg(feature = "cli")]
pub use files::Change;
pub use needs::{Interface, Needs};
