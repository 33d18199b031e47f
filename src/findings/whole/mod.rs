//! What only all of a project's files together show. `check` asks for these, and `lint` does not.

pub mod class_unreachable;
pub mod class_unused;
pub mod folder_misread;
mod trial;
pub mod version_misplaced;
