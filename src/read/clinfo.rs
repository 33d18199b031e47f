//! The output of `clinfo`: plain, `--raw`, and the layout of AMD's program of that name.

pub mod answers;
mod labels;
mod listing;
mod tally;
#[cfg(test)]
mod tests;
mod value;

use labels::{Label, Layout, Meaning, labels};
use listing::LONGEST_GAP;

use super::Document;
use crate::error::{Limit, Result};
use crate::source::Text;

/// A device has some fifty, so this is generous.
const MOST_LABELS_OF_A_DEVICE: usize = 256;

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let all = text.as_str();
    let signs = ["Number of platforms", "#PLATFORMS", "Device Vendor", "Platform Vendor"];
    if !text.mentions(&signs) {
        return Ok(Vec::new());
    }
    let mut documents = Vec::new();
    let mut run = Vec::<Label>::new();
    let mut is_in_appendix = false;
    for label in labels(all) {
        let is_start = label.meaning == Meaning::PlatformCount;
        let is_over = |last: &Label| {
            is_start || last.meaning == Meaning::End || label.start > last.end + LONGEST_GAP
        };
        if run.last().is_some_and(is_over) {
            documents.extend(listing::read(text, &run, label.start)?);
            Limit::DOCUMENTS.check(documents.len())?;
            run.clear();
        }
        let belongs = match run.first() {
            Some(first) => first.layout == label.layout,
            None => is_start || !is_in_appendix && starts_excerpt(&label),
        };
        if belongs {
            is_in_appendix = label.meaning == Meaning::End;
            run.push(label);
            Limit::DEVICES.check(run.len() / MOST_LABELS_OF_A_DEVICE)?;
        }
    }
    documents.extend(listing::read(text, &run, all.len())?);
    Ok(documents)
}

/// Applications print labels like those of the other layouts, so those need their first line.
fn starts_excerpt(label: &Label) -> bool {
    label.layout == Layout::Plain
        && matches!(label.meaning, Meaning::Query("CL_PLATFORM_NAME" | "CL_DEVICE_NAME"))
}
