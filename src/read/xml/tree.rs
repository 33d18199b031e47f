//! The elements of a text, and their values as facts.

use std::ops::Range;

use super::build::{self, Node};
use super::unescape;
use crate::error::Result;
use crate::host::{Fact, Origin, Rough};
use crate::source::{Span, Text, c_integer, c_real, unwrapped};

/// What the GUI RPC wraps a log's message in, and the parts of a task's output.
const READ_AS_TEXT: [&str; 8] = [
    "project",
    "seqno",
    "body",
    "time",
    "core_client_version",
    "message",
    "stderr_out",
    "stderr_txt",
];

pub struct Tree<'a> {
    text: &'a Text<'a>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a Text<'a>) -> Result<Self> {
        Ok(Self { text, nodes: build::nodes(text.as_str())? })
    }

    pub fn parse_if_xml(text: &'a Text<'a>) -> Result<Option<Self>> {
        if text.mentions(&["</", "<coproc", "<scheduler_re"]) {
            Self::parse(text).map(Some)
        } else {
            Ok(None)
        }
    }

    /// The paste itself, as an element that is never whole.
    pub fn top(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    /// The parts of the text that are whole elements of BOINC's documents.
    pub fn known_ranges(&self) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        // Behind the node of the paste itself.
        let mut index = 1;
        while let Some(node) = self.nodes.get(index) {
            if node.is_closed && !READ_AS_TEXT.contains(&node.name) {
                ranges.push(node.start as usize..node.end as usize);
                index = node.next as usize;
            } else {
                index += 1;
            }
        }
        ranges
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node<'a> {
        &self.tree.nodes[self.index]
    }

    pub fn name(self) -> &'a str {
        self.node().name
    }

    pub fn range(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    pub fn span(self) -> Span {
        self.tree.text.span(self.range())
    }

    /// The start tag, which stands for the element as evidence.
    pub fn opening(self) -> Span {
        let Range { start, end } = self.range();
        self.tree.text.span(start..end.min(start + self.name().len() + 2))
    }

    /// Only in a whole element does a missing tag mean BOINC's default.
    pub fn is_whole(self) -> bool {
        self.node().is_closed && !self.node().has_gap
    }

    pub fn has_gap(self) -> bool {
        self.node().has_gap
    }

    /// Where the text breaks off or has a hole, in this element or below it.
    pub fn cut_at(self) -> Option<Span> {
        let mut elements =
            (self.index..self.node().next as usize).map(|index| Element { index, ..self });
        elements.rfind(|element| !element.is_whole()).map(Element::opening)
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let tree = self.tree;
        let end = self.node().next as usize;
        let within = move |index: usize| (index < end).then_some(Element { tree, index });
        std::iter::successors(within(self.index + 1), move |child| {
            within(child.node().next as usize)
        })
    }

    pub fn all(self, name: &'static str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Element<'a>> {
        self.children().find(|child| child.name() == name)
    }

    /// The text between the tags, unless the end tag is missing.
    pub fn value(self) -> Option<&'a str> {
        self.node().is_closed.then_some(self.node().value)
    }

    /// The text as it stands, for a fact that nobody needs to trace.
    pub fn string(self, name: &str) -> Option<String> {
        self.text(name).get().cloned()
    }

    /// `value` if this element is whole, since it then really lacks the tag.
    pub fn absent<T>(self, value: T) -> Fact<T> {
        Fact::new(self.is_whole().then_some(value), Origin::Default(self.opening()))
    }

    fn fact<T: Default>(self, name: &str, read: fn(&str) -> Option<T>) -> Fact<T> {
        match self.child(name) {
            // BOINC keeps the default where it cannot read a value.
            Some(child) => {
                Fact::seen(child.value().map(|v| read(v).unwrap_or_default()), child.span())
            }
            None => self.absent(T::default()),
        }
    }

    pub fn text(self, name: &str) -> Fact<String> {
        self.fact(name, |value| Some(unwrapped(&unescape(value))))
    }

    pub fn integer(self, name: &str) -> Fact<i64> {
        self.fact(name, c_integer)
    }

    pub fn real(self, name: &str) -> Fact<f64> {
        self.fact(name, |value| c_real(value).filter(|number| number.is_finite()))
    }

    pub fn amount(self, name: &str) -> Fact<Rough> {
        self.real(name).map(|&value| Rough::exact(value))
    }

    pub fn is_positive(self, name: &str) -> Fact<bool> {
        self.real(name).map(|&value| value > 0.0)
    }

    /// `<tag/>` or a number that is not 0.
    pub fn flag(self, name: &str) -> Fact<bool> {
        self.fact(name, read_flag)
    }
}

/// Only what the text spells out, for a file that does not settle what it leaves out.
pub fn stated<T>(fact: Fact<T>) -> Fact<T> {
    if matches!(fact.origin, Origin::Seen(_)) { fact } else { Fact::default() }
}

fn read_flag(value: &str) -> Option<bool> {
    Some(value.is_empty() || value.parse::<f64>().ok()? != 0.0)
}
