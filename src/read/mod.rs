//! Recognises the documents in a paste and reads each into facts.

pub mod app_versions;
mod client_files;
mod clinfo;
mod clinfo_list;
pub mod config;
mod coproc_xml;
mod document;
mod enclosed;
mod error_page;
mod event_log;
mod folder;
mod host_page;
mod host_summary;
pub mod host_table;
mod kind;
mod model_name;
mod other_kind;
pub mod own_files;
mod paste;
pub mod preferences;
mod project_file;
mod project_state;
mod public_versions;
mod readers;
mod reading;
mod request;
mod room;
pub mod saved_probe;
mod scheduler_log;
pub mod secrets;
mod server_message;
pub mod system_profiler;
mod task_output;
mod template;
#[cfg(test)]
mod testing;
mod xml;

pub use document::{Document, Moment};
pub use folder::Folder;
pub use kind::Kind;
pub use project_file::ProjectFile;
pub use reading::Reading;
pub use request::{Identity, Recency, saved_request};
pub use scheduler_log::{LoggedRequest, excerpt};
pub use xml::unescape;
