//! The pieces that a report is laid out in.

use crate::report::{Checked, Evidence, Place, Severity};

#[derive(Clone, PartialEq)]
pub enum Block {
    Heading(String),
    /// A line to stand out, coloured by severity where there is colour.
    Lead(Option<Severity>, String),
    Paragraph(String),
    List(Vec<String>),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Code(String),
    Checklist(Vec<Checked>),
    #[cfg(feature = "shell")]
    Chart(super::Chart),
}

/// How much of a report is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Relevant,
    All,
}

impl Extent {
    pub fn shows(self, is_aside: bool) -> bool {
        self == Self::All || !is_aside
    }
}

pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> Block {
    Block::Table { header: header.iter().map(|&cell| cell.to_owned()).collect(), rows }
}

pub fn place(at: &Place) -> String {
    format!("{}, line {}", at.source, at.line)
}

pub(super) fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| "unknown".to_owned())
}

/// Evidence as a shell draws it from the input, which a report does not hold.
pub struct Excerpt {
    pub drawing: String,
    /// The evidence's own text would only repeat it.
    pub shows_text: bool,
}

pub type Excerpts<'a> = &'a dyn Fn(&Evidence) -> Option<Excerpt>;
