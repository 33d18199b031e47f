//! The places where a server reads a spec otherwise than it is written.

use super::{Item, Tag};
use crate::source::Span;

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
    Unreadable {
        tag: Tag,
        text: String,
    },
    TooLong(Tag),
    /// `<flag></flag>`, or `<number/>`.
    NoValue(Tag),
    /// The next tag was taken for the value. The span is the opening tag's.
    TagAsValue(Tag),
    /// `end` was taken for the end tag of `value`.
    WrongEnd {
        tag: Tag,
        end: Item,
        value: Span,
    },
    /// A class's start tag that the server does not take for one, with its end tag if that is
    /// wrong too.
    NotAClass {
        end: Option<Span>,
    },
    /// A class's start tag inside another class.
    Merged {
        /// The earlier class has its end tag, but an unclosed tag used it up.
        is_end_swallowed: bool,
    },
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
    UnclosedClass {
        is_end_swallowed: bool,
    },
    UnclosedRoot,
    BadRegex {
        tag: Tag,
        why: &'static str,
    },
}
