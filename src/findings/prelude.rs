//! What every rule file needs.

pub use super::edit::{Edit, Proposal};
pub use super::finding::Severity::{Error, Note, Warning};
pub use super::finding::{Findings, Subject};
pub use super::lookups::*;
pub use super::rule::{Example, Rule};
#[cfg(test)]
pub use super::testing::*;
pub use crate::case::Case;
pub use crate::diagnosis::{Actor, HostStop};
pub use crate::host::{Coproc, Group, HostEvent};
pub use crate::plan::spec::{Class, FaultKind, Tag};
pub(crate) use crate::words;
