//! One recognised document and what it says.

use super::Kind;
use crate::host::Host;
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Document {
    pub kind: Kind,
    pub at: Span,
    pub host: Host,
    /// Where the text breaks off, if the document is not whole.
    pub cut_at: Option<Span>,
    /// What was passed over or put right, in words for the user. Never quotes the input.
    pub remarks: Vec<String>,
}

impl Document {
    pub fn new(kind: Kind, at: Span) -> Self {
        Self { kind, at, host: Host::default(), cut_at: None, remarks: Vec::new() }
    }
}
