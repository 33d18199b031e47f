//! The page without the browser: its documents, their history, and what it shows of them.

pub mod analysis;
pub mod colour;
mod desk;
mod document;
pub mod examples;
pub mod guide;
mod history;
pub mod link;
pub mod matrix;
pub mod splice;

pub use desk::{Desk, Step};
pub use document::{Document, LARGE, Origin, Role, Side};
pub use history::History;
