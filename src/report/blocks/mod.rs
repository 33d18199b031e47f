//! A report as headings, paragraphs and tables, which every format and the page then draw.

mod block;
mod classes;
mod dispatch;
mod findings;
mod host;
mod projects;
mod rule;
mod whole;

#[cfg(feature = "cli")]
pub use block::Excerpt;
pub use block::{Block, Excerpts, Extent, place, table};
pub use classes::{results, usage};
pub use dispatch::{dispatch, servers};
pub use findings::{effects, findings, remedies};
pub use host::{GROUPING_COLUMNS, apps, devices, grouping_cell, reading};
pub use projects::{PROJECT_COLUMNS, project_cells};
pub use rule::rule_page;
pub use whole::report;
#[cfg(feature = "cli")]
pub use whole::report_with_excerpts;
