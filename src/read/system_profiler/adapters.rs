//! What the text and the JSON say alike of a display adapter.

use crate::host::{DisplayAdapter, Fact, GB, Inventory, MB, Os, leading_integer};
use crate::read::{Document, Kind};
use crate::source::{Span, prefix};

pub const LONGEST_MODEL: usize = 255;

pub fn vendor(value: &str) -> Option<String> {
    let value = prefix(value, 30).to_ascii_lowercase();
    let names = [
        ("apple", "Apple"),
        ("nvidia", "NVIDIA"),
        ("intel", "Intel"),
        ("amd", "AMD"),
        ("ati", "AMD"),
    ];
    let name = value.trim_start_matches("sppci_vendor_");
    names.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, vendor)| vendor.to_owned())
}

pub fn memory(value: &str) -> Option<f64> {
    let (amount, unit) = leading_integer(value)?;
    let (_, bytes) = [("GB", GB), ("MB", MB)]
        .into_iter()
        .find(|(name, _)| unit.trim_start().starts_with(name))?;
    Some(amount as f64 * bytes)
}

pub fn metal(value: &str, wording: &str) -> Option<i64> {
    Some(leading_integer(value.strip_prefix(wording)?)?.0)
}

pub fn document(adapters: Vec<DisplayAdapter>, is_whole: bool) -> Option<Document> {
    let (first, last) = (adapters.first()?.at?, adapters.last()?.at?);
    let mut document = Document::new(Kind::SystemProfiler, first.to(last));
    document.cut_at =
        (!is_whole).then_some(Span { start: last.end.saturating_sub(1).max(last.start), ..last });
    document.host.machine.os = Fact::inferred(Os::Macos);
    document.host.inventory =
        Some(Inventory { displays: Some(adapters), is_whole, ..Inventory::default() });
    Some(document)
}
