//! The flat stream of tags and texts that BOINC's `XML_PARSER` sees in place of XML.

use std::ops::Range;

use memchr::memmem;

use super::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Tag,
    Text,
    Cdata,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub form: Form,
    /// A tag's name with every `/` of the tag, or a trimmed text.
    pub text: String,
    pub at: Span,
    pub starts_line: bool,
}

impl Item {
    pub fn is_tag(&self, name: &str) -> bool {
        self.form == Form::Tag && self.text == name
    }

    /// Whether a tag's name is one that somebody could have meant as such.
    pub fn is_named_plainly(&self) -> bool {
        let name = self.text.trim_matches('/');
        (1..=60).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    }

    /// Whether the text behind a start tag was meant as its value. Without an end tag, text on
    /// another line may be anything.
    pub fn is_meant_as_value(&self, opening: &Self, next: Option<&Self>) -> bool {
        let is_closed = next.is_some_and(|next| next.ends(&opening.text));
        if self.text.contains('\n') {
            // One alternative of a regex can still match. No other value can mean anything.
            return is_closed && opening.text.ends_with("_regex") && self.text.contains('|');
        }
        is_closed || !self.starts_line
    }

    pub fn ends(&self, name: &str) -> bool {
        self.form == Form::Tag && self.text.strip_prefix('/') == Some(name)
    }
}

fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// The items, and the start of a comment that never ends.
pub fn scan(bytes: &[u8], span: impl Fn(Range<usize>) -> Span) -> (Vec<Item>, Option<Span>) {
    let mut items = Vec::new();
    let mut at = 0;
    loop {
        let gap = bytes[at..].iter().take_while(|byte| is_space(byte)).count();
        let starts_line = bytes[at..at + gap].contains(&b'\n');
        at += gap;
        if let Some(inside) = bytes[at..].strip_prefix(b"<!--") {
            let Some(end) = memmem::find(inside, b"-->") else {
                return (items, Some(span(at..at + "<!--".len())));
            };
            at += "<!--".len() + end + "-->".len();
        } else if let Some((form, text, length)) = first_item(&bytes[at..]) {
            items.push(Item { form, text, at: span(at..at + length), starts_line });
            at += length;
        } else {
            return (items, None);
        }
    }
}

/// Its form, its text and its length in the file. `None` if the file ends first.
fn first_item(rest: &[u8]) -> Option<(Form, String, usize)> {
    if rest.is_empty() {
        None
    } else if let Some(inside) = rest.strip_prefix(b"<![CDATA[") {
        let end = memmem::find(inside, b"]]>")?;
        let length = "<![CDATA[".len() + end + "]]>".len();
        Some((Form::Cdata, lossy(inside[..end].trim_ascii()), length))
    } else if let Some(inside) = rest.strip_prefix(b"<") {
        let end = memchr::memchr(b'>', inside)?;
        Some((Form::Tag, tag_name(&inside[..end]), end + "<>".len()))
    } else {
        let text = &rest[..memchr::memchr(b'<', rest).unwrap_or(rest.len())];
        let length = text.len() - text.iter().rev().take_while(|byte| is_space(byte)).count();
        Some((Form::Text, lossy(&text[..length]), length))
    }
}

/// BOINC drops all that follows the first space, except that each `/` joins the name.
fn tag_name(inside: &[u8]) -> String {
    let (name, dropped) = inside.split_at(inside.iter().position(is_space).unwrap_or(inside.len()));
    lossy(name) + &"/".repeat(memchr::memchr_iter(b'/', dropped).count())
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
