//! The facts beside the GPU that plan classes test, in the words of the BOINC client.
//!
//! Classes match these texts with patterns, so one that cannot be worded alike is left out.

mod any;
mod linux;
mod macos;
mod windows;
mod wording;

pub use any::describe;
