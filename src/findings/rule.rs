//! A rule, and its page in the reference.

use super::finding::Findings;
use crate::case::Case;
use crate::host::Actor;

#[cfg_attr(
    not(feature = "shell"),
    expect(dead_code, reason = "only the shells show the reference")
)]
pub struct Rule {
    pub code: &'static str,
    /// Who acts, unless a finding says otherwise.
    pub actor: Actor,
    pub title: &'static str,
    /// What it detects and why that matters, in paragraphs.
    pub explanation: &'static str,
    pub example: Example,
    /// The function of BOINC whose behaviour this is, with its file.
    pub source: &'static str,
    /// Finds what the input shows by itself. Where that is the cause of a diagnosis, the finding
    /// is raised in any case, and the two are merged by their subject.
    pub(super) check: fn(&Case, &mut Findings),
}

#[cfg_attr(
    not(feature = "shell"),
    expect(dead_code, reason = "only the shells show the reference")
)]
pub struct Example {
    /// Input that raises the finding. A test holds it to that.
    pub wrong: &'static str,
    /// What to write in its place, or what the input shows once the fault is mended. A test holds
    /// it to raising no such finding.
    pub right: &'static str,
}
