//! A project's folder as it is before `update_versions`.

mod apps_tree;
mod entries;
mod files;
mod project_list;

pub use files::Folder;
