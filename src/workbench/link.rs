//! A link, and what its sender should know of it.

use super::analysis::Shared;
use crate::error::Limit;
use crate::{stored, words};

/// Forums and mail programs break longer links.
const SAFE_LENGTH: usize = 2000;

#[derive(Clone, PartialEq)]
pub struct Link {
    /// From `#` on, unless the page is hosted.
    pub url: String,
    /// All that it holds.
    pub facts: String,
    pub warnings: Vec<String>,
}

impl Link {
    pub fn new(page_address: &str, shared: &Shared) -> Self {
        // Any other address is a path on the sender's computer, which often holds their name.
        let is_hosted = ["https://", "http://"].iter().any(|web| page_address.starts_with(web));
        let address = if is_hosted { page_address } else { "" };
        let url = format!("{address}#{}", stored::to_fragment(&shared.json));
        let mut warnings = Vec::new();
        if url.len() > SAFE_LENGTH {
            warnings.push("This link is over 2,000 characters, which some forums cut. The facts file holds the same, and opens like any paste.".to_owned());
        }
        if !is_hosted {
            warnings.push("This page is a file on your computer, so the link has no address. Its reader pastes it into any copy of schedlens.".to_owned());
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
