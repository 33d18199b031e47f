//! A report as headings, paragraphs and tables, which every format and the page then draw.

mod block;
mod classes;
mod dispatch;
mod findings;
mod host;
mod projects;
mod rule;
mod whole;

pub use block::{Block, Extent, place, table};
pub use classes::{results, usage};
pub use dispatch::{dispatch, servers};
pub use findings::{effects, remedies};
pub use host::{apps, gpus, reading};
pub use projects::{PROJECT_COLUMNS, project_cells};
pub use rule::rule_page;
pub use whole::report;
