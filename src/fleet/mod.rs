//! Many hosts against one project, or against the project before and after a change.
//!
//! A `Survey` makes a `Profile` of each host, a `Tally` counts each host once, and a `Summary` adds
//! them up. No host's text is kept.

mod admission;
mod basis;
mod blind_spots;
mod changes;
mod comparison;
mod contacts;
mod counts;
mod csv_table;
mod files;
mod headline;
mod hidden_gpu;
mod layout;
mod profile;
mod summary;
mod survey;
mod tally;

#[cfg(feature = "web")]
pub use counts::Count;
pub use files::{may_be_list, may_be_request};
#[cfg(feature = "web")]
pub use layout::{MOST_LISTED, more_than_listed, weight};
#[cfg(feature = "cli")]
pub use profile::Profile;
pub use summary::Summary;
pub use survey::Survey;
pub use tally::{ACTIVE_DAYS, Tally};
