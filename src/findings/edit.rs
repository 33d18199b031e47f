//! Edits to a file that leave its comments and layout alone.

use std::ops::Range;

use crate::plan::spec::{Class, Field, Tag};
use crate::source::{Sorting, Span};

#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub at: Span,
    pub text: String,
}

/// A fix that has not been checked yet.
#[derive(Debug, Clone)]
pub struct Proposal {
    pub title: String,
    pub edits: Vec<Edit>,
    /// It only restores what the file plainly says, so `lint --fix` may apply it.
    pub is_automatic: bool,
    pub rename: Option<Rename>,
}

/// A class's new name, under which its app versions must be published again.
#[derive(Debug, Clone)]
pub struct Rename {
    pub old: String,
    pub new: String,
}

impl Proposal {
    pub fn review(title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        Self { title: title.into(), edits: edits.into(), is_automatic: false, rename: None }
    }

    pub fn automatic(title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        Self { is_automatic: true, ..Self::review(title, edits) }
    }

    pub fn set_value(field: &Field, value: &str) -> Self {
        Self::review(
            format!("Set {} to {value}", field.tag.name()),
            [Edit::replace(field.value_at, value)],
        )
    }

    pub fn remove(bytes: &[u8], field: &Field) -> Self {
        Self::review(format!("Remove <{}>", field.tag.name()), [Edit::remove(bytes, field.at)])
    }

    /// Sets a flag, beside `neighbour` unless the class has it switched off somewhere.
    pub fn add_flag(bytes: &[u8], class: &Class, flag: Tag, neighbour: Span) -> Self {
        let tag = format!("<{}/>", flag.name());
        let edit = match class.field(flag) {
            Some(switched_off) => Edit::replace(switched_off.at, &tag),
            None => Edit::before(bytes, neighbour, &tag),
        };
        Self::review(format!("Add {tag}"), [edit])
    }

    /// What a class is called once the edits are made.
    pub fn name_after<'a>(&'a self, class: &'a str) -> &'a str {
        match &self.rename {
            Some(rename) if rename.old == class => &rename.new,
            _ => class,
        }
    }

    /// Takes in the edits for a repeat of the same finding.
    pub fn absorb(&mut self, other: Self) {
        self.is_automatic &= other.is_automatic;
        self.edits.extend(other.edits);
    }
}

/// The blanks before `at`, if nothing else comes before it on its line.
fn indentation(bytes: &[u8], at: usize) -> Option<&[u8]> {
    let blanks = bytes[..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    (at == blanks || bytes[at - blanks - 1] == b'\n').then(|| &bytes[at - blanks..at])
}

pub fn line_end(bytes: &[u8]) -> &'static str {
    // Bounded, because every edit asks and a file may be one long line.
    let first = bytes.iter().take(400).position(|&byte| byte == b'\n');
    if first.is_some_and(|at| bytes[..at].ends_with(b"\r")) { "\r\n" } else { "\n" }
}

impl Edit {
    pub fn replace(at: Span, text: &str) -> Self {
        Self { at, text: text.to_owned() }
    }

    pub fn after(at: Span, text: &str) -> Self {
        Self::replace(Span { start: at.end, ..at }, text)
    }

    /// On a line of its own, indented alike, if what it goes before starts a line.
    pub fn before(bytes: &[u8], at: Span, text: &str) -> Self {
        let line_break = match indentation(bytes, at.range().start) {
            Some(indent) => line_end(bytes).to_owned() + &String::from_utf8_lossy(indent),
            None => String::new(),
        };
        let text = text.replace('\n', &line_break) + &line_break;
        Self { at: Span { end: at.start, ..at }, text }
    }

    /// With its line, if nothing else stands on it.
    pub fn remove(bytes: &[u8], mut at: Span) -> Self {
        let ending = line_end(bytes);
        if let Some(indent) = indentation(bytes, at.range().start)
            && bytes[at.range().end..].starts_with(ending.as_bytes())
        {
            at.start -= indent.len() as u32;
            at.end += ending.len() as u32;
        }
        Self::replace(at, "")
    }
}

/// Of edits that overlap, the first is made.
pub fn apply(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut ordered: Vec<_> = edits.iter().collect();
    ordered.order_by_key(|edit| (edit.at.start, edit.at.end));
    ordered.dedup();
    let mut out = Vec::with_capacity(bytes.len());
    let mut done = 0;
    for edit in ordered {
        let Range { start, end } = edit.at.range();
        if let Some(kept) = bytes.get(done..start)
            && end <= bytes.len()
        {
            out.extend_from_slice(kept);
            out.extend_from_slice(edit.text.as_bytes());
            done = end;
        }
    }
    out.extend_from_slice(&bytes[done..]);
    out
}
