//! A small, well-formed XML file as the texts in its root's children.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::source::{Lines, SourceId, Text, prefix};

/// A child of the root, such as `<app>` or `<beta/>`.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub text: String,
    /// The text of each of its own children.
    pub fields: BTreeMap<String, String>,
}

impl Entry {
    pub fn number(&self, field: &str) -> Option<i64> {
        self.fields.get(field)?.parse().ok()
    }

    pub fn has_flag(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(|text| is_on(text))
    }
}

pub fn is_on(flag: &str) -> bool {
    flag.is_empty() || flag.parse::<f64>().is_ok_and(|number| number > 0.0)
}

/// The error is the line at which the file stops being well-formed.
pub fn read(bytes: &[u8]) -> Result<Vec<Entry>, u32> {
    let text = Text::decode(SourceId::Spec, bytes);
    let mut reader = Reader::from_str(text.as_str());
    reader.config_mut().expand_empty_elements = true;
    let mut entries = Vec::new();
    let mut entry = Entry::default();
    let mut depth = 0;
    let mut content = String::new();
    loop {
        match reader.read_event().unwrap_or(Event::Eof) {
            Event::Start(_) => {
                depth += 1;
                content.clear();
            }
            Event::Text(part) => content += &part,
            Event::End(tag) => {
                let name = tag.name().0.to_owned();
                let text = prefix(content.trim(), 255).to_owned();
                match depth {
                    1 => return Ok(entries),
                    2 => entries.push(Entry { name, text, ..std::mem::take(&mut entry) }),
                    3 => _ = entry.fields.insert(name, text),
                    _ => {}
                }
                depth -= 1;
            }
            Event::Eof => {
                return Err(Lines::new(text.as_str().as_bytes())
                    .number(reader.buffer_position().saturating_sub(1) as u32));
            }
            _ => {}
        }
    }
}
