//! Links and copies, made only on request and previewed first.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::blocks::Remarks;
use super::browser;
use super::controls::Checkbox;
use super::store::use_store;
use crate::Format;
use crate::workbench::LARGE;
use crate::workbench::link::Link;

#[component]
pub fn Share() -> impl IntoView {
    let store = use_store();
    let dialog = NodeRef::<Dialog>::new();
    let is_open = RwSignal::new(false);
    let open = move |_| {
        is_open.set(true);
        if let Some(dialog) = dialog.get() {
            let _ = dialog.show_modal();
        }
    };
    let close = move |_| {
        if let Some(dialog) = dialog.get() {
            dialog.close();
        }
    };
    let save = move |_| {
        if let Some(computed) = store.computed() {
            browser::download(
                "schedlens-report.json",
                computed.report.render(Format::Json).as_bytes(),
            );
        }
    };
    view! {
        <button type="button" disabled=move || store.computed().is_none() || store.is_taking_in() on:click=open>"Share"</button>
        <dialog node_ref=dialog aria-label="Share" on:close=move |_| is_open.set(false)>
            <div class="stack">
                <div class="pane-head">
                    <h2>"Share"</h2>
                    <button type="button" on:click=close>"Close"</button>
                </div>
                <p>
                    "Reports and links hold the hardware, what each project answered, when each problem was seen, your what-ifs and the plan classes. "
                    "They hold no account key, user or computer name, file name, address, id or comment."
                </p>
                <div class="actions">
                    <CopyReport label="Copy as Markdown" format=Format::Markdown/>
                    <CopyReport label="Copy as BBCode" format=Format::Bbcode/>
                    <CopyReport label="Copy as JSON" format=Format::Json/>
                    <button type="button" on:click=save>"Save the report as JSON"</button>
                </div>
                <Show when=move || is_open.get()>
                    <LinkPreview/>
                    <p class="notice" role="status">{store.notice}</p>
                </Show>
            </div>
        </dialog>
    }
}

#[component]
fn CopyReport(label: &'static str, format: Format) -> impl IntoView {
    let store = use_store();
    let copy = move |_| {
        if let Some(computed) = store.computed() {
            store.copy("the report", computed.report.render(format));
        }
    };
    view! { <button type="button" on:click=copy>{label}</button> }
}

#[component]
fn LinkPreview() -> impl IntoView {
    let store = use_store();
    let with_project = RwSignal::new(true);
    let link = Memo::new(move |_| {
        let computed = store.computed()?;
        let facts = computed.facts.as_ref()?;
        let shared = if with_project.get() { &facts.with_project } else { &facts.host_alone };
        Some(Link::new(&browser::address(), shared))
    });
    let url = move || link.get().map(|link| link.url).unwrap_or_default();
    let facts = move || link.get().map(|link| link.facts).unwrap_or_default();
    view! {
        <h3>"Link"</h3>
        <p hidden=move || link.with(Option::is_some)>"A link needs the host's own text, not a saved report."</p>
        <Show when=move || link.with(Option::is_some)>
            <Checkbox label="Include the project's files: spec, app versions, scheduler options, and the preferences that decide".to_owned()
                is_on=with_project on_change=Callback::new(move |is_on| with_project.set(is_on))/>
            <p>"This is all that the link holds. Anyone who has it can read it, and it cannot be withdrawn."</p>
            <div class="scroller" tabindex="0"><pre class="preview">{move || crate::source::prefix(&facts(), LARGE).to_owned()}</pre></div>
            <div class="actions">
                <input id="link" readonly aria-label="Link" prop:value=url/>
                <button type="button" class="primary" on:click=move |_| store.copy("the link", url())>"Copy link"</button>
                <button type="button" on:click=move |_| browser::download("schedlens-facts.json", facts().as_bytes())>"Save the facts as a file"</button>
            </div>
            <Remarks texts=Signal::derive(move || link.get().map(|link| link.warnings).unwrap_or_default())/>
        </Show>
    }
}
