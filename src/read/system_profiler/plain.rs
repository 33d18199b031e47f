//! `system_profiler`'s text, in which each value follows a label.

use super::adapters::{LONGEST_MODEL, document, memory, metal, vendor};
use crate::error::{Limit, Result};
use crate::host::{DisplayAdapter, leading_integer};
use crate::read::Document;
use crate::source::{Found, Phrases, Span, Text, prefix, unwrapped};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Heading,
    Model,
    Cores,
    Vendor,
    Memory,
    MetalSupport,
    /// Nothing of interest follows in this adapter's entry.
    Last,
    Other,
}

const LABELS: &[(&str, Label)] = &[
    ("Graphics/Displays:", Label::Heading),
    ("Chipset Model:", Label::Model),
    ("Total Number of Cores:", Label::Cores),
    ("Vendor:", Label::Vendor),
    ("VRAM (Total):", Label::Memory),
    ("VRAM (Dynamic, Max):", Label::Memory),
    ("Metal Support:", Label::MetalSupport),
    ("Metal Family:", Label::Last),
    ("Metal:", Label::Last),
    ("Displays:", Label::Last),
    ("Type:", Label::Other),
    ("Bus:", Label::Other),
];

/// An adapter's own lines are never further apart than this.
const LONGEST_GAP: usize = 1000;

pub fn read(text: &Text, documents: &mut Vec<Document>) -> Result<()> {
    let phrases = Phrases::new(LABELS);
    // Inside words too, since a lost line break leaves `GPUBus:`.
    let mut labels = phrases.find_anywhere(text.as_str()).peekable();
    let mut listing = Listing::default();
    while let Some(label) = labels.next() {
        let field = Field::new(text, label, labels.peek().map(|next| next.start));
        match field.label.meaning {
            Label::Heading => {
                documents.extend(listing.take_document());
                Limit::DOCUMENTS.check(documents.len())?;
            }
            Label::Model => listing.begin_adapter(&field)?,
            _ => listing.describe_adapter(&field),
        }
    }
    documents.extend(listing.take_document());
    Ok(())
}

/// A label and what follows it.
struct Field<'a> {
    label: Found<Label>,
    /// Up to the next label.
    value: &'a str,
    /// The value's first line.
    line: &'a str,
    at: Span,
    /// Another label follows soon, so the value was not cut off.
    is_closed: bool,
}

impl<'a> Field<'a> {
    fn new(text: &'a Text, label: Found<Label>, next_label: Option<usize>) -> Self {
        let all = text.as_str();
        let end = next_label.filter(|&start| start < label.end + LONGEST_GAP);
        let value = prefix(&all[label.end..end.unwrap_or(all.len())], LONGEST_GAP).trim_start();
        let line = value.lines().next().unwrap_or(value).trim_end();
        let at = text.span(label.start..label.end).to(text.span_of(line));
        Self { label, value, line, at, is_closed: end.is_some() }
    }
}

#[derive(Default)]
struct Listing {
    adapters: Vec<DisplayAdapter>,
    /// The end of the last label in an entry that is not finished.
    open_at: Option<usize>,
    /// Whether the last entry was read to its end.
    is_finished: bool,
}

impl Listing {
    fn take_document(&mut self) -> Option<Document> {
        document(std::mem::take(&mut self.adapters), self.is_finished)
    }

    fn begin_adapter(&mut self, field: &Field) -> Result<()> {
        self.is_finished = false;
        self.open_at = None;
        if field.is_closed
            && let Some(model) = model(field.value)
        {
            let at = Some(field.at);
            self.adapters.push(DisplayAdapter { model, at, ..DisplayAdapter::default() });
            self.open_at = Some(field.label.end);
        }
        Limit::DEVICES.check(self.adapters.len())
    }

    fn describe_adapter(&mut self, field: &Field) {
        let Field { label, value, line, at, is_closed } = field;
        let Some(adapter) = self.adapters.last_mut() else { return };
        if self.open_at.is_none_or(|end| label.start >= end + LONGEST_GAP) {
            return;
        }
        match label.meaning {
            Label::Cores if *is_closed => {
                adapter.cores = leading_integer(value).map(|(cores, _)| cores)
            }
            Label::Vendor => adapter.vendor = adapter.vendor.take().or(vendor(line)),
            Label::Memory => adapter.memory = memory(value),
            Label::MetalSupport => adapter.metal = metal(value, "Metal"),
            _ => {}
        }
        adapter.at = adapter.at.map(|start| start.to(*at));
        let is_cut = adapter.metal.is_none() && !is_closed && "Metal".starts_with(*line);
        self.is_finished =
            label.meaning == Label::Last || label.meaning == Label::MetalSupport && !is_cut;
        self.open_at = (!self.is_finished).then_some(label.end);
    }
}

/// A model is short, so a mail program breaks it once at most, and only its last words go
/// on the next line. More is a cut and then prose.
fn model(value: &str) -> Option<String> {
    let value = value.trim_end();
    let (first, rest) = value.split_once('\n').unwrap_or((value, ""));
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " \t()-".contains(letter);
    let runs_on = rest.chars().all(is_plain) && rest.split_whitespace().count() <= 3;
    let model = if runs_on { value } else { first };
    (value.len() <= LONGEST_MODEL && value.lines().count() <= 2).then(|| unwrapped(model))
}
