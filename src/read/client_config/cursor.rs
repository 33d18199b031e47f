//! Walks a configuration file as the client's parser does, and notes what that loses.

use super::names::{self, Holds, Names};
use super::{Mend, Setting, Slip};
use crate::host::{ConfigFault, ConfigFile};
use crate::source::items::{Form, Item};
use crate::source::{Span, c_integer, c_real};

const MOST_SLIPS: usize = 100;

pub struct Cursor<'a> {
    rest: &'a [Item],
    pub file: ConfigFile,
    pub slips: Vec<Slip>,
    /// A fault has swallowed the rest of the file, which explains any end tag that is then missed.
    pub has_lost_rest: bool,
    /// The last end tag that closed nothing. A missing one most likely belongs before it.
    pub stray_end: Option<Span>,
}

/// An element whose tag the client knows in its place, and whose value it could read.
pub struct Known<'a> {
    pub name: &'static str,
    pub text: &'a str,
    pub number: f64,
    pub at: Span,
    pub value_at: Span,
}

/// What the client does behind a tag that it cannot take.
#[derive(Clone, Copy, PartialEq)]
pub enum Recovery {
    SkipsToEndTag,
    GoesOn,
}

pub enum Child<'a> {
    /// A block's span is its start tag, and its children come next.
    Known(Known<'a>),
    /// The span of its end tag is the last that was skipped.
    Unknown {
        tag: &'a Item,
        end: Span,
    },
    /// A known tag whose value is not taken.
    Lost(&'static str),
    Text(&'a Item),
}

impl Known<'_> {
    pub fn setting<T>(&self, value: T) -> Setting<T> {
        Setting { value, at: self.at, value_at: self.value_at }
    }
}

impl<'a> Cursor<'a> {
    pub fn new(items: &'a [Item], file: ConfigFile) -> Self {
        Self { rest: items, file, slips: Vec::new(), has_lost_rest: false, stray_end: None }
    }

    pub fn rest(&self) -> &'a [Item] {
        self.rest
    }

    pub fn note(&mut self, fault: ConfigFault, at: Span, mend: Option<Mend>) {
        if self.slips.len() < MOST_SLIPS {
            self.slips.push(Slip { fault, at, mend });
        }
    }

    /// Hands each child to `take`, and returns the block's end tag unless the file ends first.
    pub fn block(
        &mut self,
        name: &str,
        start: Span,
        (names, recovery): (&'static Names, Recovery),
        mut take: impl FnMut(&mut Self, Child<'a>),
    ) -> Option<Span> {
        while let Some(item) = self.rest.split_off_first() {
            if item.ends(name) {
                return Some(item.at);
            } else if item.form != Form::Tag {
                take(self, Child::Text(item));
            } else if item.text.starts_with('/') {
                self.stray_end = self.stray_end.or(Some(item.at));
            } else {
                let child = self.child(item, names, recovery);
                take(self, child);
            }
        }
        if !self.has_lost_rest {
            self.note_unclosed_block(name, start);
        }
        None
    }

    fn note_unclosed_block(&mut self, name: &str, start: Span) {
        let end_tag = format!("</{name}>");
        let mend = self.stray_end.take().map(|before| Mend::Insert(before, end_tag));
        // Options take effect as they are read, and those in an open `<log_flags>` are not read.
        let loses_rest = ![self.file.root(), "options"].contains(&name);
        self.note(
            ConfigFault::Unclosed { file: self.file, tag: name.to_owned(), loses_rest },
            start,
            mend,
        );
        self.has_lost_rest = true;
    }

    fn child(&mut self, tag: &'a Item, names: &'static Names, recovery: Recovery) -> Child<'a> {
        let is_bare = tag.text.ends_with('/');
        let known = |name, number| Known { name, text: "", number, at: tag.at, value_at: tag.at };
        match names::find(names, tag.text.trim_end_matches('/')) {
            Some((name, Holds::Switch)) if is_bare => Child::Known(known(name, 1.0)),
            Some((name, Holds::Text)) if is_bare => Child::Known(known(name, 0.0)),
            Some((name, Holds::Block)) if !is_bare => Child::Known(known(name, 0.0)),
            Some((name, holds)) if !is_bare => self.value(tag, name, holds, recovery),
            _ if is_bare => Child::Unknown { tag, end: tag.at },
            _ => Child::Unknown { tag, end: self.pass_over(tag, recovery) },
        }
    }

    fn value(
        &mut self,
        tag: &'a Item,
        name: &'static str,
        holds: Holds,
        recovery: Recovery,
    ) -> Child<'a> {
        let value = self.rest.first().filter(|item| item.form != Form::Tag);
        let behind = &self.rest[usize::from(value.is_some())..];
        let end = behind.first().filter(|end| end.ends(name));
        let Some(end) = end.filter(|_| value.is_some() || holds != Holds::Switch) else {
            // The client has used up the next tag, whatever it is.
            self.rest = behind.get(1..).unwrap_or_default();
            let mend = match (value, behind.first()) {
                (None, Some(end)) if end.ends(name) => Some(Mend::Remove(tag.at.to(end.at))),
                (Some(_), Some(next)) if next.is_tag(name) => {
                    Some(Mend::Replace(next.at, format!("</{name}>")))
                }
                (Some(value), _) => Some(Mend::Replace(value.at.behind(), format!("</{name}>"))),
                _ => None,
            };
            let loses_rest = recovery == Recovery::SkipsToEndTag && self.skip(name).is_none();
            self.note(
                ConfigFault::Unclosed { file: self.file, tag: name.to_owned(), loses_rest },
                tag.at,
                mend,
            );
            return Child::Lost(name);
        };
        self.rest = &behind[1..];
        let (text, value_at) = value.map_or(("", tag.at.behind()), |value| (&value.text, value.at));
        let at = tag.at.to(end.at);
        match number(text, holds) {
            Some(number) => Child::Known(Known { name, text, number, at, value_at }),
            None => {
                let mend = meant_value(text, holds).map(|meant| Mend::Replace(value_at, meant));
                self.note(
                    ConfigFault::Unreadable { file: self.file, tag: name.to_owned() },
                    at,
                    mend,
                );
                Child::Lost(name)
            }
        }
    }

    fn pass_over(&mut self, tag: &Item, recovery: Recovery) -> Span {
        let is_near = self.rest.iter().take(2).any(|item| item.ends(&tag.text));
        if recovery == Recovery::GoesOn && !is_near {
            return tag.at;
        }
        let first = self.rest.first().filter(|item| item.form != Form::Tag).map(|value| value.at);
        self.skip(&tag.text).unwrap_or_else(|| {
            let mend = first
                .filter(|_| is_name(&tag.text))
                .map(|value| Mend::Replace(value.behind(), format!("</{}>", tag.text)));
            self.note(
                ConfigFault::Unclosed { file: self.file, tag: name_of(tag), loses_rest: true },
                tag.at,
                mend,
            );
            tag.at
        })
    }

    /// Discards all up to the end tag, and returns that.
    pub fn skip(&mut self, name: &str) -> Option<Span> {
        let length = self.rest.iter().position(|item| item.ends(name));
        let end = length.map(|length| self.rest[length].at);
        self.rest = length.map_or(&[], |length| &self.rest[length + 1..]);
        self.has_lost_rest |= end.is_none();
        end
    }

    pub fn note_unknown(&mut self, tag: &Item, end: Span, names: &'static Names) {
        let meant = names::meant(names, &tag.text).filter(|_| end != tag.at);
        let fault = ConfigFault::UnknownTag { file: self.file, tag: name_of(tag) };
        self.note(fault, tag.at, meant.map(|meant| Mend::Rename([tag.at, end], meant)));
    }

    /// Spaces of another kind, as a web page gives them, can simply go.
    pub fn note_text(&mut self, text: &Item) {
        let mend = text.text.trim().is_empty().then(|| Mend::Replace(text.at, String::new()));
        self.note(ConfigFault::LooseText { file: self.file }, text.at, mend);
    }
}

/// 0 for a text, which is always read.
fn number(text: &str, holds: Holds) -> Option<f64> {
    match holds {
        _ if text.is_empty() => Some(0.0),
        Holds::Switch | Holds::Integer => c_integer(text).map(|number| number as f64),
        Holds::Fraction => c_real(text).filter(|number| number.is_finite()),
        Holds::Text | Holds::Block => Some(0.0),
    }
}

fn meant_value(text: &str, holds: Holds) -> Option<String> {
    let meant = match (holds, &*text.trim().to_ascii_lowercase()) {
        (Holds::Switch, "true" | "yes" | "on") => "1".to_owned(),
        (Holds::Switch, "false" | "no" | "off") => "0".to_owned(),
        (Holds::Fraction, text) => text.replace(',', "."),
        (_, text) => text.trim_start_matches("gpu").trim().trim_end_matches(".0").to_owned(),
    };
    number(&meant, holds).filter(|_| !meant.is_empty()).map(|_| meant)
}

fn is_name(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    (1..=40).contains(&text.len()) && text.bytes().all(is_plain)
}

/// Only what was meant as a tag is named: other text can be anything.
pub fn name_of(tag: &Item) -> String {
    Some(tag.text.trim_end_matches('/')).filter(|name| is_name(name)).unwrap_or("...").to_owned()
}
