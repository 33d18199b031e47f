//! One configuration file after reading. It holds the file's own words, and so is no fact.

use super::{Apps, Options};
use crate::host::{ConfigFault, ConfigFile};
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct ConfigText {
    pub file: ConfigFile,
    pub at: Span,
    pub content: Content,
    pub slips: Vec<Slip>,
    /// The root's end tag.
    pub end: Option<Span>,
    /// The input is the file byte for byte, so that it can be edited.
    pub is_verbatim: bool,
    /// The folder that an `app_config.xml` lies in.
    pub folder: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Content {
    Options(Options),
    Apps(Apps),
}

#[derive(Debug, Clone)]
pub struct Setting<T> {
    pub value: T,
    /// The whole element.
    pub at: Span,
    pub value_at: Span,
}

/// A fault, and the edit that gives what was plainly meant.
#[derive(Debug, Clone)]
pub struct Slip {
    pub fault: ConfigFault,
    pub at: Span,
    pub mend: Option<Mend>,
}

#[derive(Debug, Clone)]
pub enum Mend {
    Replace(Span, String),
    /// A line to go before this place.
    Insert(Span, String),
    Remove(Span),
    /// The start and end tag of an element.
    Rename([Span; 2], &'static str),
    Wrap(Span, &'static str),
    MoveToOptions(Span),
    /// The whole file, as UTF-8 without a byte order mark.
    Decode,
}
