//! A class, with the tags that the server has read.

use super::Tag;
use crate::plan::regex::Pattern;
use crate::source::Span;

#[derive(Debug, Clone)]
pub struct Class {
    pub opening: Span,
    pub closing: Option<Span>,
    /// In file order, overwritten ones included.
    pub fields: Vec<Field>,
    /// The index in `fields` of the last of each tag, so that a huge class stays linear.
    in_force: Vec<usize>,
    /// The server does not reset `min_metal_support`, so a class gets the last one before it.
    pub inherited_metal: Option<MetalLimit>,
}

#[derive(Debug, Clone, Copy)]
pub struct MetalLimit {
    pub level: f64,
    pub at: Span,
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
    pub(super) fn new(opening: Span, inherited_metal: Option<MetalLimit>) -> Self {
        Self { opening, closing: None, fields: Vec::new(), in_force: Vec::new(), inherited_metal }
    }

    pub(super) fn push(&mut self, field: Field) {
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

    /// Its own `min_metal_support`, or else the one that it inherits.
    pub fn metal(&self) -> Option<MetalLimit> {
        let own = self.field(Tag::MinMetal);
        own.map(|field| MetalLimit { level: field.number, at: field.at }).or(self.inherited_metal)
    }

    /// Whether its flags show that the app uses AMD's old CAL interface.
    pub fn asks_for_cal(&self) -> bool {
        [Tag::Cal, Tag::NeedAtiLibs, Tag::NeedAmdLibs, Tag::WithoutOpenCl]
            .into_iter()
            .any(|tag| self.has(tag))
    }

    pub fn name(&self) -> &str {
        self.text(Tag::Name)
    }

    pub fn name_at(&self) -> Span {
        self.field(Tag::Name).map_or(self.opening, |field| field.at)
    }
}
