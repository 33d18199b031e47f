//! One side's documents. Each can be shown or removed.

use leptos::prelude::*;

use crate::web::browser;
use crate::web::store::{Shown, use_store};
use crate::workbench::{Document, Origin, Side, Step};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Label {
    name: String,
    note: &'static str,
}

#[component]
pub fn Chips(
    side: Side,
    document: Memo<Option<Document>>,
    editor_id: &'static str,
) -> impl IntoView {
    let store = use_store();
    let labels = Memo::new(move |_| {
        store.desk.with(|desk| {
            let label = |own: &Document| {
                let note = match own.origin {
                    _ if !desk.is_in_force(own) => "not used",
                    Origin::Example => "example",
                    _ if own.is_fixed => "changed",
                    _ => "",
                };
                Label { name: own.name.clone(), note }
            };
            desk.documents
                .iter()
                .filter(|own| own.role.side() == side)
                .map(label)
                .collect::<Vec<_>>()
        })
    });
    let add = move |_| {
        store.shown(side).set(Shown::Blank);
        browser::focus(editor_id);
    };
    view! {
        <div class="chips" hidden=move || labels.with(Vec::is_empty)>
            <For each=move || labels.get() key=Label::clone let(label)>
                <DocumentChip side label document editor_id/>
            </For>
            <button type="button" class="add" aria-pressed=move || document.with(Option::is_none).to_string() on:click=add>"+ Add"</button>
        </div>
    }
}

#[component]
fn DocumentChip(
    side: Side,
    label: Label,
    document: Memo<Option<Document>>,
    editor_id: &'static str,
) -> impl IntoView {
    let store = use_store();
    let name = StoredValue::new(label.name.clone());
    let is_shown = move || {
        document.with(|shown| shown.as_ref().is_some_and(|shown| shown.name == name.get_value()))
    };
    let remove = move |_| {
        browser::focus(editor_id);
        store.change(|desk| {
            desk.remove(&name.get_value());
            Step::default()
        });
    };
    view! {
        <span class="chip">
            <button type="button" aria-pressed=move || is_shown().to_string() on:click=move |_| store.shown(side).set(Shown::Named(name.get_value()))>
                {label.name}<small>{label.note}</small>
            </button>
            <button type="button" class="remove" aria-label=format!("Remove {}", name.get_value()) on:click=remove>"\u{d7}"</button>
        </span>
    }
}
