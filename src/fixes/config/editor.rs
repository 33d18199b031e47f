//! Edits to a configuration file that leave its comments and layout alone.

use crate::findings::{Edit, apply, line_end};
use crate::read::client_config::{ConfigText, Content, Mend};
use crate::source::{SourceId, Span, Text};

pub struct Editor<'a> {
    bytes: &'a [u8],
    text: &'a ConfigText,
    edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    pub fn new(bytes: &'a [u8], text: &'a ConfigText) -> Self {
        Self { bytes, text, edits: Vec::new() }
    }

    /// `None` if the file has no place for it.
    pub fn mend(&mut self, mend: &Mend) -> Option<()> {
        match mend {
            Mend::Replace(at, text) => self.edits.push(Edit::replace(*at, text)),
            Mend::Insert(before, text) => self.insert(*before, text),
            Mend::Remove(at) => self.edits.push(Edit::remove(self.bytes, *at)),
            Mend::Rename([start, end], name) => {
                self.edits.extend([
                    Edit::replace(*start, &format!("<{name}>")),
                    Edit::replace(*end, &format!("</{name}>")),
                ]);
            }
            Mend::Wrap(at, name) => {
                let indent = self.indent(*at);
                let inside = self.typed(*at).replace('\n', "\n  ");
                let end = line_end(self.bytes);
                self.edits.push(Edit::replace(
                    *at,
                    &format!("<{name}>{end}{indent}  {inside}{end}{indent}</{name}>"),
                ));
            }
            Mend::MoveToOptions(at) => {
                self.add_option(&self.typed(*at).replace('\r', ""))?;
                self.edits.push(Edit::remove(self.bytes, *at));
            }
            Mend::Decode => {
                let decoded = Text::decode(SourceId::Paste(0), self.bytes);
                self.edits.push(Edit::replace(self.text.at, decoded.as_str()));
            }
        }
        Some(())
    }

    pub fn add_option(&mut self, element: &str) -> Option<()> {
        let Content::Options(options) = &self.text.content else { return None };
        match options.end {
            Some(end) => self.insert(end, element),
            None => self.add(&block("options", element))?,
        }
        Some(())
    }

    /// As the root's last child.
    pub fn add(&mut self, element: &str) -> Option<()> {
        self.insert(self.text.end?, element);
        Some(())
    }

    /// On lines of its own before a tag, and deeper than that if it is an end tag.
    fn insert(&mut self, before: Span, text: &str) {
        let is_child = self.typed(before).starts_with("</") && !text.starts_with("</");
        let text =
            if is_child { format!("  {}", text.replace('\n', "\n  ")) } else { text.to_owned() };
        self.edits.push(Edit::before(self.bytes, before, &text));
    }

    fn typed(&self, at: Span) -> String {
        String::from_utf8_lossy(&self.bytes[at.range()]).into_owned()
    }

    fn indent(&self, at: Span) -> String {
        let before =
            self.bytes[..at.start as usize].iter().rev().take_while(|byte| b" \t".contains(byte));
        before.map(|&byte| char::from(byte)).collect()
    }

    pub fn finish(self) -> Vec<u8> {
        apply(self.bytes, &self.edits)
    }
}

pub fn block(name: &str, inside: &str) -> String {
    format!("<{name}>\n  {}\n</{name}>", inside.replace('\n', "\n  "))
}

pub fn element(name: &str, value: impl std::fmt::Display) -> String {
    format!("<{name}>{}</{name}>", quick_xml::escape::escape(value.to_string()))
}
