//! Recognises the documents in a paste and reads each into facts.

pub mod app_versions;
mod card_list;
pub mod client_config;
mod client_files;
mod client_status;
mod clinfo;
mod clinfo_list;
mod computer;
pub mod config;
mod coproc_info;
mod coproc_xml;
#[cfg(feature = "shell")]
pub mod data_directory;
mod document;
mod enclosed;
mod entry;
mod error_page;
mod event_log;
mod folder;
#[cfg(feature = "shell")]
pub mod glance;
mod host_page;
mod host_summary;
pub mod host_table;
mod kind;
#[cfg(feature = "workbench")]
mod likeness;
mod model_name;
mod moment;
pub mod other_kind;
pub mod own_files;
mod paste;
mod pause_reason;
pub mod preferences;
mod project_file;
mod project_parts;
mod project_state;
mod public_versions;
mod readers;
mod reading;
#[cfg(feature = "shell")]
mod records;
mod reply;
mod request;
#[cfg(feature = "shell")]
pub mod result_table;
mod room;
mod rpc_status;
pub mod saved_probe;
mod saved_request;
mod scheduler_log;
pub mod secrets;
#[cfg(feature = "shell")]
pub mod selection;
mod server_message;
mod state_tasks;
pub mod system_profiler;
mod task_output;
mod template;
#[cfg(test)]
mod testing;
mod xml;

pub use computer::Computer;
pub use document::{Document, ProjectApps};
pub use entry::{Entry, ProjectDocument, folder_name};
pub use folder::{Deployment, Folder};
pub use kind::Kind;
#[cfg(feature = "workbench")]
pub use likeness::{Likeness, Sketch};
pub use moment::Moment;
pub use project_file::ProjectFile;
pub use project_parts::app_name;
#[cfg(feature = "cli")]
pub use public_versions::stock_platform_name;
pub use public_versions::stock_platforms;
pub use reading::Reading;
pub use saved_request::saved_request;
#[cfg(feature = "shell")]
pub use saved_request::{Identity, Recency};
pub use scheduler_log::LoggedRequest;
#[cfg(feature = "shell")]
pub use scheduler_log::WholeLog;
#[cfg(feature = "cli")]
pub use scheduler_log::excerpt;
pub use xml::unescape;
