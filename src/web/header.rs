//! The tabs, and the actions on the whole desk.

use leptos::prelude::*;

use super::controls::{Choice, Select};
use super::examples::ExampleMenu;
use super::navigation;
use super::share::Share;
use super::store::{Tab, use_store};
use crate::workbench::Desk;

const THEME_KEY: &str = "schedlens.theme";

#[component]
pub fn Header() -> impl IntoView {
    let store = use_store();
    let clear = move |_| {
        if store.open(Desk::default()) {
            navigation::go_to(store, Tab::Input);
        }
    };
    // A disabled button would drop the focus after the last step.
    view! {
        <header>
            <div class="title"><h1>"schedlens"</h1><span class="quiet">"Nothing leaves this page"</span></div>
            <nav>
                <TabButton tab=Tab::Input label="Input"/>
                <TabButton tab=Tab::Result label="Result"/>
                <TabButton tab=Tab::Build label="Build a class"/>
                <TabButton tab=Tab::Fleet label="Fleet"/>
                <TabButton tab=Tab::Reference label="Reference"/>
            </nav>
            <div class="tools">
                <ExampleMenu/>
                <button type="button" aria-disabled=move || (!store.can_undo()).to_string() on:click=move |_| store.undo()>"Undo"</button>
                <button type="button" aria-disabled=move || (!store.can_redo()).to_string() on:click=move |_| store.redo()>"Redo"</button>
                <button type="button" on:click=clear>"Clear"</button>
                <Share/>
            </div>
            <Theme/>
        </header>
    }
}

#[component]
fn TabButton(tab: Tab, label: &'static str) -> impl IntoView {
    let store = use_store();
    let class = move || match (tab, store.tab.get()) {
        (Tab::Input, _) => "narrow-only",
        (Tab::Result, Tab::Input) => "wide-current",
        _ => "",
    };
    view! {
        <button type="button" class=class aria-current=move || (store.tab.get() == tab).then_some("page")
            on:click=move |_| navigation::go_to(store, tab)>{label}</button>
    }
}

#[component]
fn Theme() -> impl IntoView {
    let root = || document().document_element();
    let current = RwSignal::new(
        root().and_then(|root| root.get_attribute("data-theme")).unwrap_or("system".to_owned()),
    );
    let on_change = Callback::new(move |choice: String| {
        if let Some(root) = root() {
            let _ = root.set_attribute("data-theme", &choice);
        }
        if let Ok(Some(storage)) = window().local_storage() {
            let _ = storage.set_item(THEME_KEY, &format!("\"{choice}\""));
        }
        current.set(choice);
    });
    let choices = vec![
        Choice::new("system", "System"),
        Choice::new("light", "Light"),
        Choice::new("dark", "Dark"),
    ];
    view! { <Select label="Theme" choices current on_change/> }
}
