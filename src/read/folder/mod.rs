//! A project's folder as it is before `update_versions`.

mod apps_tree;
mod buda;
mod deployment;
mod entries;
mod files;
mod project_list;

pub use deployment::Deployment;
pub use files::Folder;
