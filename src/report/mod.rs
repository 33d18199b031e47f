//! The [`Report`], and its forms for people and programs.
//!
//! `build` puts it together from the diagnosis. `blocks` lays it out, and decides nothing.

pub(crate) mod blocks;
mod build;
#[cfg(any(feature = "cli", feature = "workbench"))]
pub(crate) mod checklist;
mod classes;
mod configuration;
mod dispatch;
mod escape;
mod findings;
mod forms;
mod host;
#[cfg(feature = "cli")]
pub(crate) mod html;
mod inputs;
mod labels;
mod model;
#[cfg(feature = "shell")]
pub(crate) mod offers;
mod path;
mod places;
mod probed;
mod projects;
pub(crate) mod render;
mod reply;
mod saved;
mod served;
mod states;
#[cfg(feature = "workbench")]
mod tone;
mod unseen;
mod verdict;

#[cfg(any(feature = "cli", feature = "workbench"))]
pub(crate) use build::describe;
pub(crate) use build::{Depth, analyze};
pub use forms::Format;
#[cfg(feature = "shell")]
pub(crate) use forms::apply_replacements;
pub use model::*;
#[cfg(feature = "workbench")]
pub(crate) use {build::saved_report, classes::class_without_places, places::Places, tone::Tone};

pub(crate) const SCHEMA: u32 = 1;
