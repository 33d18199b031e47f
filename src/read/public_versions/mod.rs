//! The app versions that a project's web site shows to anybody: `apps.php` and
//! `get_project_config.php`.

mod any_page;
mod listed;
mod page;
mod page_row;
mod platforms;
mod xml;

pub use any_page::{read, read_file};
#[cfg(feature = "cli")]
pub use platforms::stock_platform_name;
pub use platforms::stock_platforms;
pub use xml::write;
