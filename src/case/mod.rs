//! One host, one project and one server, put together and decided.
//!
//! `intake` reads an [`Input`] into a [`Scenario`]: `choice` picks the documents, and `merge` makes
//! one host of them. `resolve` works out what its client reports, and `decided` puts that to the
//! scheduler, which gives a [`Case`].

mod app_entries;
mod attachments;
mod choice;
mod configuration;
mod decided;
mod doubts;
mod exclusions;
pub mod gallery;
mod input;
mod intake;
mod keys;
mod merge;
mod merge_gpus;
mod notes;
mod overrides;
mod own_files;
mod project;
mod resolve;
mod route;
mod scenario;
mod settings;
mod share;
mod work;

pub use attachments::Attachments;
pub use configuration::Configuration;
pub use decided::Case;
pub(crate) use input::HostText;
pub use input::Input;
pub use intake::Intake;
#[cfg(feature = "shell")]
pub use keys::KEYS;
pub use notes::Notes;
#[cfg(feature = "shell")]
pub use project::Compiled;
pub use project::Project;
pub use resolve::{Comparison, Resolved, resolve};
pub use route::{Prospect, Route, serves};
pub use scenario::Scenario;
pub use settings::Settings;
#[cfg(feature = "workbench")]
pub use settings::is_what_if;
pub use work::make_idle;
