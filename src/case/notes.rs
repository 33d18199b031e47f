//! What is remarkable about the input itself, for findings to report.

use crate::read::Kind;
use crate::source::Span;
use crate::stored::{Facts, LeftOut};

#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// Where an account key or password stands.
    pub secret: Option<Span>,
    /// The documents that break off, and where. A facts file keeps no place.
    pub cuts: Vec<(Kind, Option<Span>)>,
    /// Of a link or facts file.
    pub left_out: Vec<LeftOut>,
    pub disagreements: Vec<Disagreement>,
}

impl Notes {
    /// Adds what a link or facts file says is missing from it.
    pub(super) fn add_stored(&mut self, stored: &Facts) {
        let cut_off = stored.cut_off.iter().filter_map(|name| Kind::named(name));
        self.cuts.extend(cut_off.map(|kind| (kind, None)));
        self.left_out.extend(&stored.left_out);
    }
}

/// The account that is believed comes first.
#[derive(Debug, Clone)]
pub struct Disagreement {
    pub about: &'static str,
    pub accounts: [Account; 2],
}

/// What one document says.
#[derive(Debug, Clone)]
pub struct Account {
    pub kind: Kind,
    pub value: String,
    pub at: Option<Span>,
}
