//! A project's `host` table: one row of a paste, or all rows of a table or an export as a stream.

#[cfg(feature = "shell")]
mod delimited;
#[cfg(feature = "shell")]
mod export;
mod layouts;
#[cfg(feature = "shell")]
mod list;
mod one_host;
mod row;

#[cfg(feature = "shell")]
pub use self::{list::HostList, list::QUERY, row::Row};
pub use one_host::read;
