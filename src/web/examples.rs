//! The examples, as cards and as a menu.

use leptos::prelude::*;

use super::store::{Tab, use_store};
use super::{browser, navigation};
use crate::workbench::examples::{EXAMPLES, Example};

#[component]
pub fn Examples() -> impl IntoView {
    view! { <div class="examples">{EXAMPLES.into_iter().map(|example| view! { <Card example/> }).collect_view()}</div> }
}

#[component]
fn Card(example: Example) -> impl IntoView {
    let store = use_store();
    let load = move |_| {
        if let Some(menu) = browser::element("example-menu") {
            let _ = menu.hide_popover();
        }
        if store.open(example.desk()) {
            navigation::go_to(store, Tab::Result);
            browser::focus_soon("verdict");
        }
    };
    view! {
        <button type="button" class="example" on:click=load><strong>{example.title}</strong><span>{example.description}</span></button>
    }
}

#[component]
pub fn ExampleMenu() -> impl IntoView {
    view! {
        <button type="button" popovertarget="example-menu">"Examples"</button>
        <div id="example-menu" popover="auto"><Examples/></div>
    }
}
