//! The two panes.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::chips::Chips;
use super::editor::{Editor, editor_id};
use super::excerpt::Excerpt;
use super::help::Help;
use crate::report::blocks;
use crate::web::controls::FileButton;
use crate::web::store::{Tab, use_store};
use crate::web::ways::Ways;
use crate::web::{browser, files, navigation};
use crate::workbench::{Document, Role, Side};

#[component]
pub fn Inputs() -> impl IntoView {
    let store = use_store();
    let show_result = move |_| {
        navigation::go_to(store, Tab::Result);
        browser::focus_soon("verdict");
    };
    view! {
        <div class="inputs">
            <Pane side=Side::Host/>
            <button type="button" class="primary narrow-only" on:click=show_result>"Show the result"</button>
            <Pane side=Side::Project/>
            <Help/>
            <div class="narrow-only pitch"><h2>"Why does a GPU get no BOINC tasks?"</h2><Ways/></div>
        </div>
    }
}

#[component]
fn Pane(side: Side) -> impl IntoView {
    let store = use_store();
    let (title, class, spoken, spoken_folder) = match side {
        Side::Host => ("Host", "pane host", "Open file of the host", "Open folder of the host"),
        Side::Project => {
            ("Project", "pane project", "Open file of the project", "Open folder of the project")
        }
    };
    let document = Memo::new(move |_| store.document_on(side));
    let is_large = move || document.with(|shown| shown.as_ref().is_some_and(Document::is_large));
    let is_spec =
        move || document.with(|shown| shown.as_ref().is_some_and(|own| own.role == Role::Spec));
    let on_pick = UnsyncCallback::new(move |picked| spawn_local(files::take(store, picked, side)));
    let download = move |_| {
        if let Some(shown) = document.get_untracked() {
            store.download_spec(&shown);
        }
    };
    view! {
        <section class=class>
            <div class="pane-head">
                <label for=editor_id(side)>{title}</label>
                <button type="button" hidden=move || !is_spec() on:click=download>"Download"</button>
                <FileButton label="Open file" spoken on_pick/>
                <FileButton label="Open folder" spoken=spoken_folder takes_folder=true on_pick/>
            </div>
            <Chips side document/>
            <Show when=is_large><Excerpt document/></Show>
            <Editor side document/>
            <WhatWasRead document/>
        </section>
    }
}

#[component]
fn WhatWasRead(document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    let line = move || {
        let name = document.get()?.name;
        if let Some((_, cause)) = store.unread.get().into_iter().find(|(own, _)| *own == name) {
            return Some(format!("Not read: {cause}"));
        }
        let computed = store.computed()?;
        let read: Vec<_> = computed
            .report
            .inputs
            .iter()
            .filter(|input| input.at.source == name)
            .map(blocks::reading)
            .collect();
        (!read.is_empty()).then(|| format!("Read: {}", crate::words::list(&read)))
    };
    view! { <p class="status">{line}</p> }
}
