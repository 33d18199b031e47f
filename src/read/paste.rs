//! What every reader is given, and what it hands back.

use std::ops::Range;

use super::xml::Element;
use super::{Document, LoggedRequest, ProjectFile};
use crate::error::{Limit, Result};
use crate::host::ProjectFiles;
use crate::source::Text;

/// One input, less what earlier readers have taken.
pub struct Paste<'a> {
    pub original: &'a [u8],
    pub text: &'a Text<'a>,
    /// The text as XML, if the reader needs that and the text has any.
    pub top: Option<Element<'a>>,
    /// The id of the host to take from a table of several.
    pub wanted_host: Option<i64>,
}

#[derive(Default)]
pub struct Found {
    pub documents: Vec<Document>,
    pub logged_requests: Vec<LoggedRequest>,
    pub files: ProjectFiles<ProjectFile>,
    pub configs: Vec<Vec<u8>>,
    /// The host's venue, from a reply.
    pub venue: Option<String>,
    /// The parts of the text that later readers must not see.
    pub taken: Vec<Range<usize>>,
    /// The id in a row of the host table.
    pub host_id: Option<i64>,
    /// The original bytes were read, so no repair applies.
    pub is_verbatim: bool,
}

impl From<Vec<Document>> for Found {
    fn from(documents: Vec<Document>) -> Self {
        Self { documents, ..Self::default() }
    }
}

impl<'a> Paste<'a> {
    /// The elements of this name that stand in no other.
    pub fn roots(&self, name: &'static str) -> impl Iterator<Item = Element<'a>> {
        self.top.into_iter().flat_map(move |top| top.all(name))
    }

    pub fn read_roots(
        &self,
        name: &'static str,
        read: fn(Element) -> Result<Document>,
    ) -> Result<Found> {
        read_each(self.roots(name), read)
    }
}

pub fn read_each<'a>(
    roots: impl Iterator<Item = Element<'a>>,
    read: fn(Element) -> Result<Document>,
) -> Result<Found> {
    let mut documents = Vec::new();
    for root in roots {
        documents.push(read(root)?);
        Limit::DOCUMENTS.check(documents.len())?;
    }
    Ok(documents.into())
}
