//! One side's documents. Each can be shown or removed.

use leptos::prelude::*;

use super::editor::editor_id;
use crate::web::browser;
use crate::web::store::{Shown, use_store};
use crate::workbench::{Desk, Document, Origin, Side, Step};

const UNREAD: &str = "not read";

#[derive(Clone, PartialEq, Eq, Hash)]
struct Label {
    name: String,
    words: String,
    note: &'static str,
}

impl Label {
    fn of(document: &Document, desk: &Desk, unread: &[(String, String)]) -> Self {
        let note = if unread.iter().any(|(name, _)| *name == document.name) {
            UNREAD
        } else if !desk.is_in_force(document) {
            "not used"
        } else if document.origin == Origin::Example {
            "example"
        } else if document.is_changed {
            "changed"
        } else {
            ""
        };
        Self { name: document.name.clone(), words: document.label().to_owned(), note }
    }
}

#[component]
pub fn Chips(side: Side, document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    let labels = Memo::new(move |_| {
        let unread = store.unread.get();
        store.desk.with(|desk| {
            let own = desk.documents.iter().filter(|document| document.role.side() == side);
            own.map(|document| Label::of(document, desk, &unread)).collect::<Vec<_>>()
        })
    });
    let add = move |_| {
        store.shown(side).set(Shown::Blank);
        browser::focus(editor_id(side));
    };
    view! {
        <div class="chips" hidden=move || labels.with(Vec::is_empty)>
            <For each=move || labels.get() key=Label::clone let(label)>
                <DocumentChip side label document/>
            </For>
            <button type="button" class="add" aria-pressed=move || document.with(Option::is_none).to_string() on:click=add>"+ Add"</button>
        </div>
    }
}

#[component]
fn DocumentChip(side: Side, label: Label, document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    let name = StoredValue::new(label.name.clone());
    let removal = format!("Remove {}", label.words);
    let is_shown = move || {
        document.with(|shown| shown.as_ref().is_some_and(|shown| shown.name == name.get_value()))
    };
    let remove = move |_| {
        browser::focus(editor_id(side));
        store.change(|desk| {
            desk.remove(&name.get_value());
            Step::default()
        });
    };
    view! {
        <span class="chip" class:unread={label.note == UNREAD}>
            <button type="button" aria-pressed=move || is_shown().to_string() on:click=move |_| store.shown(side).set(Shown::Named(name.get_value()))>
                {label.words}<small>{label.note}</small>
            </button>
            <button type="button" class="remove" aria-label=removal on:click=remove>"\u{d7}"</button>
        </span>
    }
}
