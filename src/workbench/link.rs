//! A link, and what its sender should know of it.

use super::analysis::Shared;
use crate::error::Limit;
use crate::{stored, words};

/// Forums and mail programs break longer links.
const SAFE_LENGTH: usize = 2000;

#[derive(Clone, PartialEq)]
pub struct Link {
    pub url: String,
    /// All that it holds.
    pub facts: String,
    pub warnings: Vec<String>,
}

impl Link {
    pub fn new(page_address: &str, shared: &Shared) -> Self {
        let url = format!("{page_address}#{}", stored::to_fragment(&shared.json));
        let mut warnings = Vec::new();
        if url.len() > SAFE_LENGTH {
            warnings.push("This link is over 2,000 characters, which some forums cut. The facts file holds the same, and opens like any paste.".to_owned());
        }
        if url.starts_with("file:") {
            warnings.push("This page is a file on your computer. Put the part from # on behind a hosted copy's address, or send the facts file.".to_owned());
        }
        if shared.json.len() > Limit::LINK.max {
            warnings.push("This is over the limit of 4 MiB for a link, and would not open. Leave the project's files out.".to_owned());
        }
        for &part in &shared.left_out {
            warnings.push(format!(
                "The link lacks {}, so its reader may get another verdict, and is told so.",
                words::left_out(part)
            ));
        }
        Self { url, facts: shared.json.clone(), warnings }
    }
}
