//! A rule, and its page in the reference.

use super::finding::Findings;
use crate::case::Case;
use crate::diagnosis::{Actor, Stage};

pub struct Rule {
    pub code: &'static str,
    pub stage: Stage,
    /// Who acts, unless a finding says otherwise.
    pub actor: Actor,
    pub title: &'static str,
    /// What it detects and why that matters, in paragraphs.
    pub explanation: &'static str,
    pub example: Example,
    /// The function of BOINC whose behaviour this is, with its file.
    pub source: &'static str,
    pub(super) check: fn(&Case, &mut Findings),
}

pub struct Example {
    /// Input that raises the finding. A test holds it to that.
    pub wrong: &'static str,
    /// What to write in its place, or what the input shows once the fault is mended. A test holds
    /// it to raising no such finding.
    pub right: &'static str,
}
