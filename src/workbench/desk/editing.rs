//! Changes to a document's text, by the user or by a fix.

use std::sync::Arc;

use super::{Desk, Step};
use crate::workbench::splice::Splice;
use crate::workbench::{Document, Origin, Role, Side};

impl Desk {
    /// The editor that showed this document, or none, now holds `typed`.
    pub fn edit(&mut self, shown: Option<&str>, typed: &str, side: Side) -> Step {
        let is_in_editor =
            |document: &Document| Some(document.name.as_str()) == shown && !document.is_large();
        let Some(index) = self.documents.iter().position(is_in_editor) else {
            if typed.is_empty() {
                return Step::default();
            }
            return self.add(None, typed.into(), side);
        };
        let old = self.documents[index].clone();
        if typed.is_empty() {
            self.remove(&old.name);
            return Step::in_document(old.name);
        }
        let splice = Splice::between(&old.bytes, typed);
        if splice.replaces_most() {
            return self.paste_over(index, typed, side);
        }
        self.documents[index].bytes = Arc::new(splice.applied());
        Step { is_typing: splice.is_a_few_keys(), ..Step::in_document(old.name) }
    }

    /// A document gives way only to another of its kind, or a host's to another of a host.
    fn paste_over(&mut self, index: usize, typed: &str, side: Side) -> Step {
        let old = &mut self.documents[index];
        let recognised = Role::of(typed.as_bytes());
        let role = recognised.unwrap_or(old.role);
        if role == Role::Spec && old.role == Role::Spec {
            *old = Document::new(Role::Spec, Origin::Pasted, typed).named(&old.name);
            return Step::in_document(old.name.clone());
        }
        if role == old.role || (role.side() == Side::Host && side == Side::Host) {
            self.documents.remove(index);
        }
        self.add_recognised(recognised, None, typed.into(), side)
    }

    /// Puts a fixed spec in the place of the one in force, which may lie inside a paste.
    pub fn change_spec(&mut self, bytes: Vec<u8>) -> String {
        self.documents.retain(|document| document.role != Role::SavedReport);
        let name = match self.in_force(Role::Spec) {
            Some(spec) => spec.name.clone(),
            None => self.put(Document::new(Role::Spec, Origin::Pasted, "")),
        };
        if let Some(spec) = self.documents.iter_mut().find(|document| document.name == name) {
            spec.bytes = Arc::new(bytes);
            spec.is_fixed = true;
        }
        name
    }
}
