//! A whole spec.

use super::{Class, Fault, FaultKind};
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
