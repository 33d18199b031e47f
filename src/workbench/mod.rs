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
mod role;
pub mod splice;
pub mod timeline;

pub use desk::{Arrival, Desk, Guess, Old, Step};
pub use document::{Document, LARGE, Origin};
pub use history::History;
pub use role::{Look, Role, Side};
