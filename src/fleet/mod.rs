//! Many requests against one spec, or against two. No request's text is kept.

mod classifier;
mod files;
mod profile;
mod summary;
mod survey;
mod tally;

pub use classifier::Classifier;
pub use files::may_be_request;
pub use profile::Profile;
pub use summary::Summary;
pub use survey::Survey;
pub use tally::Tally;
