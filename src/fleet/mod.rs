//! Many hosts against one project, or against the project before and after a change.
//!
//! A `Survey` makes a `Profile` of each host, a `Tally` counts each host once, and a `Summary` adds
//! them up, with what a log and a result table show. No host's text is kept, so advice is tried in
//! a second pass over the hosts.

mod admission;
mod advice;
mod basis;
mod blind_spots;
mod changes;
mod comparison;
mod contacts;
mod counts;
mod csv_table;
mod failures;
mod files;
mod headline;
mod hidden_gpu;
mod layout;
mod observed;
mod profile;
mod source;
mod summary;
mod survey;
mod tally;
mod traits;
mod upgrade;

#[cfg(feature = "web")]
pub use advice::Advice;
pub use files::{may_be_list, may_be_request};
#[cfg(feature = "cli")]
pub use profile::Profile;
pub use source::Source;
pub use summary::Summary;
pub use survey::Survey;
pub use tally::{ACTIVE_DAYS, Tally};
