//! Changes to a document's text, by the user or by a fix.

use std::sync::Arc;

use super::{Arrival, Desk, Step};
use crate::read::{Kind, Likeness};
use crate::workbench::splice::Splice;
use crate::workbench::{Document, Look, Origin, Role, Side};

impl Desk {
    /// A paste into the editor that shows this document, or none. `None` if it is an edit, which the
    /// text box is to make.
    pub fn paste(&mut self, shown: Option<&str>, pasted: Vec<u8>, side: Side) -> Option<Step> {
        let shown = self.named(shown?)?;
        let arrival = Arrival::new(None, pasted);
        is_no_part_of(shown, &arrival).then(|| self.add_together(vec![arrival], side))
    }

    /// The editor that showed this document, or none, now holds `typed`.
    pub fn edit(&mut self, shown: Option<&str>, typed: &str, side: Side) -> Step {
        let step = self.edit_text(shown, typed, side);
        Step { is_edit: side == Side::Project, ..step }
    }

    fn edit_text(&mut self, shown: Option<&str>, typed: &str, side: Side) -> Step {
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
        let on_screen = old.on_screen();
        let splice = Splice::between(&on_screen, typed);
        let is_typing = splice.is_a_few_keys();
        let look = (!is_typing || old.role == Role::Stray).then(|| Look::at(typed.as_bytes()));
        let has_become_another = |look: &Look| match old.role {
            Role::Stray => look.role_or_guess("", typed.as_bytes(), side) != Role::Stray,
            _ => old.sketch.likeness(&look.sketch) == Likeness::Other,
        };
        if let Some(look) = look.filter(|look| splice.replaces_most() || has_become_another(look)) {
            return self.paste_over(
                &old,
                Arrival { file_name: None, bytes: typed.into(), look },
                side,
            );
        }
        let document = &mut self.documents[index];
        document.bytes = Arc::new(splice.applied(&old.bytes));
        if document.role == Role::Spec {
            (document.is_changed, document.holds_work) = (true, true);
        }
        Step { is_typing, ..Step::in_document(old.name.clone()) }
    }

    /// A document gives way only to another of its kind, or a host's to another of a host.
    fn paste_over(&mut self, old: &Document, arrival: Arrival, side: Side) -> Step {
        let role = arrival.look.role_or_guess("", &arrival.bytes, side);
        if [role, old.role] == [Role::Spec; 2] {
            let new = Document::new(Role::Spec, Origin::Pasted, arrival.bytes).named(&old.name);
            self.documents
                .iter_mut()
                .filter(|own| own.name == old.name)
                .for_each(|own| *own = new.clone());
            return Step::in_document(new.name);
        }
        let is_replaced = role == old.role
            || old.role == Role::Stray
            || role.side() == Side::Host && side == Side::Host;
        self.take_in(vec![arrival], side, is_replaced.then_some(&old.name))
    }

    /// Puts a fixed spec in the place of the one in force, which may lie inside a paste.
    pub fn change_spec(&mut self, bytes: Vec<u8>) -> Step {
        self.documents.retain(|document| document.role != Role::SavedReport);
        let name = match self.in_force(Role::Spec) {
            Some(spec) => spec.name.clone(),
            None => self.put(Document::new(Role::Spec, Origin::Pasted, "")),
        };
        if let Some(spec) = self.documents.iter_mut().find(|document| document.name == name) {
            spec.bytes = Arc::new(bytes);
            spec.is_changed = true;
            spec.holds_work |= spec.origin != Origin::Example;
        }
        Step { is_edit: true, ..Step::in_document(name) }
    }

    /// The same with classes that the user has built, which are theirs even in an example.
    pub fn add_classes(&mut self, spec: Vec<u8>) -> Step {
        let step = self.change_spec(spec);
        self.documents
            .iter_mut()
            .filter(|own| Some(&own.name) == step.document.as_ref())
            .for_each(|own| own.holds_work = true);
        step
    }

    /// The specs that hold work of the user's.
    pub fn work(&self) -> impl Iterator<Item = &Arc<Vec<u8>>> {
        self.documents.iter().filter(|document| document.holds_work).map(|document| &document.bytes)
    }
}

/// A class belongs into a spec, and an element into a request. A whole document does not.
fn is_no_part_of(shown: &Document, arrival: &Arrival) -> bool {
    let has = |mark: &[u8]| memchr::memmem::find(&arrival.bytes, mark).is_some();
    let is_example = shown.origin == Origin::Example;
    match (arrival.look.role, shown.role) {
        (Some(Role::Spec), Role::Spec) => is_example && has(b"<plan_classes"),
        (Some(Role::Host), Role::Host) => {
            is_example || arrival.look.sketch.kind != Some(Kind::RequestFragment)
        }
        (Some(role), _) => role != shown.role || is_example,
        (None, role) => {
            is_example && role == Role::Host && arrival.bytes.contains(&b' ') && !has(b"</")
        }
    }
}
