//! The output of `system_profiler SPDisplaysDataType` on macOS, as text or JSON.

mod json;

use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{DisplayAdapter, Fact, GB, Inventory, MB, Os, leading_integer};
use crate::source::{Phrases, Span, Text, prefix, unwrapped};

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
const LONGEST_MODEL: usize = 255;

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let mut documents = json::read(text)?;
    if memchr::memmem::find(text.as_str().as_bytes(), b"Chipset").is_some() {
        read_text(text, &mut documents)?;
    }
    Ok(documents)
}

fn read_text(text: &Text, documents: &mut Vec<Document>) -> Result<()> {
    let (all, phrases) = (text.as_str(), Phrases::new(LABELS));
    // Inside words too, since a lost line break leaves `GPUBus:`.
    let mut labels = phrases.find_anywhere(all).peekable();
    let mut adapters: Vec<DisplayAdapter> = Vec::new();
    // The end of the last label in an entry that is not finished.
    let mut open_at: Option<usize> = None;
    let mut is_finished = false;
    while let Some(label) = labels.next() {
        let following =
            labels.peek().map(|next| next.start).filter(|&start| start < label.end + LONGEST_GAP);
        let value =
            prefix(&all[label.end..following.unwrap_or(all.len())], LONGEST_GAP).trim_start();
        let line = value.lines().next().unwrap_or(value).trim_end();
        let at = text.span(label.start..label.end).to(text.span_of(line));
        if label.meaning == Label::Heading {
            documents.extend(document(std::mem::take(&mut adapters), is_finished));
            Limit::DOCUMENTS.check(documents.len())?;
        } else if label.meaning == Label::Model {
            is_finished = false;
            open_at = following.and_then(|_| model(value)).map(|model| {
                adapters.push(DisplayAdapter { model, at: Some(at), ..DisplayAdapter::default() });
                label.end
            });
            Limit::DEVICES.check(adapters.len())?;
        } else if let Some(adapter) = adapters
            .last_mut()
            .filter(|_| open_at.is_some_and(|end| label.start < end + LONGEST_GAP))
        {
            match label.meaning {
                Label::Cores if following.is_some() => {
                    adapter.cores = leading_integer(value).map(|(cores, _)| cores)
                }
                Label::Vendor => adapter.vendor = adapter.vendor.take().or(vendor(line)),
                Label::Memory => adapter.memory = memory(value),
                Label::MetalSupport => adapter.metal = metal(value, "Metal"),
                _ => {}
            }
            let is_cut =
                adapter.metal.is_none() && following.is_none() && "Metal".starts_with(line);
            is_finished =
                label.meaning == Label::Last || label.meaning == Label::MetalSupport && !is_cut;
            adapter.at = adapter.at.map(|start| start.to(at));
            open_at = (!is_finished).then_some(label.end);
        }
    }
    documents.extend(document(adapters, is_finished));
    Ok(())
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

fn vendor(value: &str) -> Option<String> {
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

fn memory(value: &str) -> Option<f64> {
    let (amount, unit) = leading_integer(value)?;
    let unit = [("GB", GB), ("MB", MB)]
        .into_iter()
        .find(|(name, _)| unit.trim_start().starts_with(name))?;
    Some(amount as f64 * unit.1)
}

fn metal(value: &str, wording: &str) -> Option<i64> {
    Some(leading_integer(value.strip_prefix(wording)?)?.0)
}

fn document(adapters: Vec<DisplayAdapter>, is_whole: bool) -> Option<Document> {
    let (first, last) = (adapters.first()?.at?, adapters.last()?.at?);
    let mut document = Document::new(Kind::SystemProfiler, first.to(last));
    document.cut_at =
        (!is_whole).then_some(Span { start: last.end.saturating_sub(1).max(last.start), ..last });
    document.host.machine.os = Fact::inferred(Os::Macos);
    document.host.inventory =
        Some(Inventory { displays: Some(adapters), is_whole, ..Inventory::default() });
    Some(document)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::SourceId;

    // Model-written in the program's layouts; the machine is made up.
    const TEXT: &str = "Graphics/Displays:

    Radeon Example:

      Chipset Model: Radeon Example
      Type: GPU
      Bus: PCIe
      VRAM (Total): 4 GB
      Vendor: AMD (0x1002)
      Metal Family: Supported, Metal GPUFamily macOS 2

    Apple M2 Max:

      Chipset Model: Apple M2 Max
      Type: GPU
      Bus: Built-In
      Total Number of Cores: 38
      Vendor: Apple (0x106b)
      Metal Support: Metal 3
      Displays:
        Someone's screen:
          Display Serial Number: SECRET
          Connection Type: Internal
";
    const JSON: &str = r#"{ "SPDisplaysDataType" : [
    { "spdisplays_metalfamily" : "spdisplays_mtlgpufamilymac2", "spdisplays_vendor" : "sppci_vendor_amd",
      "spdisplays_vram" : "4 GB", "sppci_model" : "Radeon Example" },
    { "spdisplays_mtlgpufamilysupport" : "spdisplays_metal3",
      "spdisplays_ndrvs" : [ { "_name" : "A 27\" {screen", "sppci_model" : "SECRET", "n" : 1 } ],
      "spdisplays_vendor" : "sppci_vendor_Apple", "sppci_cores" : "38", "sppci_model" : "Apple M2 Max" }
  ] }"#;

    fn documents(pasted: &str) -> Vec<Document> {
        read(&Text::clean(SourceId::Paste(0), pasted.as_bytes())).unwrap()
    }

    fn adapters(document: &Document) -> Vec<DisplayAdapter> {
        let found = document.host.inventory.clone().unwrap().displays.unwrap();
        found.into_iter().map(|adapter| DisplayAdapter { at: None, ..adapter }).collect()
    }

    fn expected() -> [DisplayAdapter; 2] {
        let named = |model: &str, vendor: &str| DisplayAdapter {
            model: model.into(),
            vendor: Some(vendor.into()),
            ..DisplayAdapter::default()
        };
        [
            DisplayAdapter { memory: Some(4.0 * GB), ..named("Radeon Example", "AMD") },
            DisplayAdapter { cores: Some(38), metal: Some(3), ..named("Apple M2 Max", "Apple") },
        ]
    }

    #[test]
    fn both_forms_survive_damage_to_lines() {
        for sample in [TEXT, JSON] {
            let unindented: String = sample.lines().map(str::trim).collect();
            let prose =
                format!("Mine says:\n{sample}\nVendor: Intel, I think. Total Number of Cores: 2");
            for text in [sample, &unindented, &sample.replace("M2 Max", "M2\nMax"), &prose] {
                let [document] = &documents(text)[..] else { panic!("{text}") };
                assert_eq!(
                    (adapters(document), document.cut_at),
                    (expected().to_vec(), None),
                    "{text}"
                );
                assert_eq!(document.host.machine.os.value(), Some(Os::Macos));
            }
        }
    }

    #[test]
    fn a_cut_gives_no_wrong_fact_and_is_noticed() {
        for sample in [TEXT, JSON] {
            for document in (0..sample.len()).flat_map(|end| documents(&sample[..end])) {
                for (found, whole) in adapters(&document).iter().zip(expected()) {
                    assert!(
                        found.model == whole.model
                            && (found.cores.is_none() || found.cores == whole.cores)
                    );
                    assert!(*found == whole || document.cut_at.is_some());
                }
            }
        }
    }

    #[test]
    fn other_text_is_passed_over() {
        assert!(
            documents("Chipset: B550. Run system_profiler SPDisplaysDataType. Vendor: AMD")
                .is_empty()
        );
    }
}
