//! A project's `host` table: one row of a paste, or all rows of a table or an export as a stream.

mod delimited;
mod export;
mod layouts;
mod list;
mod one_host;
mod row;

pub use list::{HostList, QUERY};
pub use one_host::read;
pub use row::Row;
