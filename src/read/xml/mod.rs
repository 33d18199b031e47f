//! BOINC's XML, which need not be well-formed, as elements that know whether they are whole.

mod build;
mod entities;
mod tree;

pub use build::is_elision;
pub use entities::unescape;
pub use tree::{Element, Tree, stated};
