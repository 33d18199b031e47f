//! The host's documents and the project's, each as chips over one editor.

mod chips;
mod editor;
mod excerpt;
mod help;
mod paint;
mod pane;

pub use editor::editor_id;
pub use pane::Inputs;
