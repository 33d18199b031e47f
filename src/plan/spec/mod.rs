//! `plan_class_spec.xml` as a server reads it, with every place where that is not as written.

mod class;
mod disclosure;
mod fault;
mod file;
mod parse;
mod row;
mod tags;

pub use crate::source::items::{Form, Item};
pub use class::{Class, Field};
pub use disclosure::{quotable, shareable};
pub use fault::{Fault, FaultKind, Refusal};
pub use file::Spec;
pub use row::{Kind, Prerequisite, Unit};
pub use tags::Tag;

use crate::source::{SourceId, Span, items};

fn scan(bytes: &[u8]) -> (Vec<Item>, Option<Span>) {
    items::scan(bytes, |range| Span::new(SourceId::Spec, range))
}
