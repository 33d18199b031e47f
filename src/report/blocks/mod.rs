//! A report as headings, paragraphs and tables, which every format and the page then draw.

mod block;
#[cfg(feature = "shell")]
mod chart;
mod checklist;
mod classes;
mod configuration;
mod dispatch;
mod findings;
mod host;
mod projects;
#[cfg(feature = "shell")]
mod rule;
mod whole;

pub use block::{Block, Excerpts, Extent, place, table};
#[cfg(feature = "shell")]
pub use configuration::config_fix;
pub use whole::report;
#[cfg(feature = "cli")]
pub use {block::Excerpt, checklist::checklist, whole::report_with_excerpts};
#[cfg(feature = "shell")]
pub use {
    chart::{Chart, ChartRow},
    rule::rule_page,
};
#[cfg(feature = "cli")]
pub use {findings::findings, whole::left_out};
// The page draws the parts one by one.
#[cfg(feature = "web")]
pub use {
    classes::{results, usage},
    configuration::tasks_at_once,
    dispatch::dispatch,
    dispatch::servers,
    findings::{effects, remedies},
    host::{GROUPING_COLUMNS, apps, devices, grouping_cell, reading},
    projects::{problems, project_cells},
};
