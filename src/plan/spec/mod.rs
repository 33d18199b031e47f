//! `plan_class_spec.xml` as a server reads it, with every place where that is not as written.

mod items;
mod parse;
mod tags;

pub use items::{Form, Item};
pub use tags::{Kind, Tag};

use super::regex::Pattern;
use crate::source::Span;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    /// Also of a refused file, so that one reading shows all its faults.
    pub classes: Vec<Class>,
    pub faults: Vec<Fault>,
    /// The `</plan_classes>` that ends the file.
    pub end: Option<Span>,
}

impl Spec {
    pub fn refusal(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| matches!(fault.kind, FaultKind::Refused(_)))
    }

    /// The first class of a name wins.
    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.name() == name)
    }
}

#[derive(Debug, Clone)]
pub struct Class {
    pub opening: Span,
    pub closing: Option<Span>,
    /// In file order, overwritten ones included.
    pub fields: Vec<Field>,
    /// The index in `fields` of the last of each tag, so that a huge class stays linear.
    in_force: Vec<usize>,
    /// The server does not reset `min_metal_support`, so a class gets the last one before it.
    pub inherited_metal: Option<(f64, Span)>,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub tag: Tag,
    /// A string after decoding; otherwise the value as typed.
    pub text: String,
    pub number: f64,
    pub pattern: Option<Pattern>,
    pub at: Span,
    pub value_at: Span,
}

impl Class {
    fn push(&mut self, field: Field) {
        self.in_force.retain(|&index| self.fields[index].tag != field.tag);
        self.in_force.push(self.fields.len());
        self.fields.push(field);
    }

    pub fn all(&self, tag: Tag) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.tag == tag)
    }

    /// A repeated tag overwrites.
    pub fn field(&self, tag: Tag) -> Option<&Field> {
        self.in_force.iter().map(|&index| &self.fields[index]).find(|field| field.tag == tag)
    }

    /// A limit or flag that is in force: 0 means none.
    pub fn set(&self, tag: Tag) -> Option<&Field> {
        self.field(tag).filter(|field| field.number != 0.0)
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.set(tag).is_some()
    }

    pub fn number(&self, tag: Tag) -> f64 {
        self.field(tag).map_or(tag.default_number(), |field| field.number)
    }

    pub fn text(&self, tag: Tag) -> &str {
        self.field(tag).map_or("", |field| &field.text)
    }

    pub fn name(&self) -> &str {
        self.text(Tag::Name)
    }

    pub fn name_at(&self) -> Span {
        self.field(Tag::Name).map_or(self.opening, |field| field.at)
    }
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub at: Span,
    /// The index of the class that it lies in.
    pub class: Option<usize>,
}

#[derive(Debug, Clone)]
pub enum FaultKind {
    Refused(Refusal),
    /// With its end tag, if it wraps a plain value.
    UnknownTag {
        name: String,
        end: Option<Span>,
    },
    /// An unknown element around known tags, which still count.
    Wrapper(String),
    /// Text such as `#` that was meant to disable the tag behind it.
    FalseComment(Span),
    OutsideClass(Tag),
    /// The span is the value's.
    Unreadable(Tag, String),
    TooLong(Tag),
    /// `<flag></flag>`, or `<number/>`.
    NoValue(Tag),
    /// The next tag was taken for the value. The span is the opening tag's.
    TagAsValue(Tag),
    /// This item was taken for the end tag of the value at the span.
    WrongEnd(Tag, Item, Span),
    /// A class's start tag that the server does not take for one.
    NotAClass,
    /// A class's start tag inside another class.
    Merged,
    AfterEnd,
}

#[derive(Debug, Clone)]
pub enum Refusal {
    Empty,
    ByteOrderMark,
    Utf16,
    BeforeRoot,
    MisspeltRoot,
    NoRoot,
    /// Neither the root nor a class: most likely another file.
    NoSpec,
    UnclosedComment,
    UnclosedClass,
    UnclosedRoot,
    BadRegex(Tag, &'static str),
}
