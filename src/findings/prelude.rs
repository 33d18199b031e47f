//! What every rule file needs.

pub use super::edit::{Edit, Proposal};
pub use super::finding::Severity::{Error, Note, Warning};
pub use super::finding::{Findings, Subject};
pub use super::lookups::*;
pub use super::rule::{Example, Rule};
#[cfg(test)]
pub use super::testing::*;
pub use crate::case::Case;
pub use crate::diagnosis::HostStop;
pub use crate::host::{Actor, Coproc, Group, HostEvent};
pub use crate::plan::spec::{Class, FaultKind, Tag};
pub(crate) use crate::words;

/// The check of a rule whose findings all come from the diagnosis's problems.
pub fn from_diagnosis(_: &Case, _: &mut Findings) {}
