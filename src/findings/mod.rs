//! The rules. Each has its own file: code, explanation, check, fix and tests.

pub mod allowed;
mod app;
mod buda;
mod config;
mod diagnosed;
mod edit;
mod exchange;
mod finding;
mod host;
mod input;
mod lookups;
mod prelude;
mod registry;
mod relevance;
mod rule;
mod spec;
#[cfg(test)]
mod testing;
mod whole;

pub use allowed::Allowed;
pub use edit::{Edit, Proposal, apply, line_end};
pub use finding::{Evidence, Finding, Severity, Subject};
pub use registry::{RULES, check, check_diagnosis, rule};
pub use relevance::{actor, behind_verdict, is_aside};
pub use rule::Rule;
