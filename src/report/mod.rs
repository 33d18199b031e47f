//! The [`Report`], and its forms for people and programs.
//!
//! `build` puts it together from the diagnosis. `blocks` lays it out, and decides nothing.

pub(crate) mod blocks;
mod build;
mod classes;
mod dispatch;
mod escape;
mod findings;
mod forms;
mod host;
mod inputs;
mod labels;
mod model;
mod path;
mod places;
mod probed;
mod projects;
pub(crate) mod render;
mod reply;
mod served;
pub(crate) mod states;
mod unseen;
mod verdict;

pub(crate) use build::{Depth, analyze, describe, saved_report};
pub(crate) use classes::class_without_places;
pub use forms::Format;
pub(crate) use labels::Tone;
pub use model::*;

pub(crate) const SCHEMA: u32 = 1;
