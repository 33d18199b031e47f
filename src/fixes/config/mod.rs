//! Changes to the client's two configuration files. Each file is read again before it is offered.

mod editor;
mod mending;
mod wishes;

pub use mending::{MendedFile, mended_files};
pub use wishes::Wish;
