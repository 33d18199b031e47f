//! What the verdict assumes, changeable where it is shown.

use leptos::prelude::*;

use crate::Server;
use crate::case::{KEYS, Settings};
use crate::web::browser;
use crate::web::controls::{Chip, Choice, Select};
use crate::web::store::use_store;
use crate::workbench::{Desk, Step};

#[component]
pub fn WhatIfs() -> impl IntoView {
    let store = use_store();
    let is_open = RwSignal::new(false);
    let is_saved_report = Memo::new(move |_| store.desk.with(Desk::is_saved_report));
    let supposition = store.part(crate::Report::supposition);
    let requests = store.part(|report| {
        let choice = |request: &crate::report::Request| {
            let client = request.client_version.as_deref().unwrap_or("?");
            Choice::new(
                request.number,
                format!("{}: client {client}, line {}", request.number, request.line),
            )
        };
        report.requests.iter().map(choice).collect::<Vec<_>>()
    });
    let plain = |values: &[&str]| values.iter().map(Choice::plain).collect::<Vec<_>>();
    view! {
        <p class="assumes" hidden=move || !is_saved_report.get()>
            "A saved report, shown as it was made. To try another server or a what-if, open what it was made from. "
            <strong>{move || supposition.get()}</strong>
        </p>
        <div class="assumes" hidden=is_saved_report>
            <ServerChoice/>
            <SettingChoice label="Client" key="client" unset="as pasted" values=plain(&["7.20.5", "7.24.3", "8.0.4", "8.2.15"])/>
            <Show when=move || !requests.with(Vec::is_empty)>
                <SettingChoice label="Request" key="request" unset="the last" values=requests/>
            </Show>
            <button type="button" class="link" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is| *is = !*is)>
                "More what-ifs"
            </button>
            <span class="badge" hidden=move || !store.desk.with(Desk::has_example)>"Example"</span>
            <For each=move || store.desk.with(|desk| desk.settings.clone()) key=Clone::clone let(setting)>
                <SettingChip setting/>
            </For>
            <div class="more" hidden=move || !is_open.get()>
                <SettingChoice label="OS" key="os" unset="as pasted" values=plain(&["macos", "linux", "windows", "android"])/>
                <SettingChoice label="App's library" key="library" unset="not known" values=plain(&["7.0.45", "7.4.23", "8.0.4", "8.2.0"])/>
                <AnyFact/>
            </div>
        </div>
    }
}

#[component]
pub fn ServerChoice() -> impl IntoView {
    let store = use_store();
    let on_change = Callback::new(move |name| {
        store.change(|desk| {
            desk.server = Some(name);
            Step::default()
        });
    });
    let current = Signal::derive(move || store.server().to_string());
    view! { <Select label="Server" choices=Server::ALL.map(Choice::plain).to_vec() current on_change/> }
}

#[component]
fn SettingChoice(
    label: &'static str,
    key: &'static str,
    unset: &'static str,
    #[prop(into)] values: Signal<Vec<Choice>>,
) -> impl IntoView {
    let store = use_store();
    let current = Memo::new(move |_| store.setting(key).unwrap_or_default());
    let choices = Memo::new(move |_| {
        let mut choices = [vec![Choice::new("", unset)], values.get()].concat();
        // A link may set a value that the list does not offer.
        if choices.iter().all(|choice| choice.value != current.get()) {
            choices.push(Choice::plain(current.get()));
        }
        choices
    });
    let on_change = Callback::new(move |value: String| {
        store.set(key, Some(value).filter(|value| !value.is_empty()))
    });
    view! { <Select label choices current on_change/> }
}

#[component]
fn SettingChip(setting: (String, String)) -> impl IntoView {
    let store = use_store();
    let (key, value) = setting;
    let label = format!("{key} = {value}");
    let on_remove = Callback::new(move |()| {
        browser::focus("verdict");
        store.set(&key, None);
    });
    view! { <Chip label on_remove/> }
}

#[component]
fn AnyFact() -> impl IntoView {
    let key = RwSignal::new("gpu_double_precision".to_owned());
    let choices: Vec<_> = KEYS
        .iter()
        .map(|(key, _, meaning)| Choice::new(key, format!("{key}: {meaning}")))
        .collect();
    view! {
        <Select label="Fact" choices current=key on_change=Callback::new(move |chosen| key.set(chosen))/>
        <SupplyFact key action="Set"/>
    }
}

/// A field for one fact's value. A wrong one is explained and not taken.
#[component]
pub fn SupplyFact(
    #[prop(into)] key: Signal<String>,
    action: &'static str,
    /// Takes the focus, where the field goes away once the fact is known.
    #[prop(optional)]
    then_focus: Option<&'static str>,
) -> impl IntoView {
    let store = use_store();
    let value = RwSignal::new(String::new());
    let problem = RwSignal::new(String::new());
    let example = move || {
        KEYS.iter()
            .find(|(known, ..)| *known == key.get())
            .map(|(_, example, _)| format!("such as {example}"))
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let key = key.get_untracked();
        let value = value.get_untracked().trim().to_owned();
        if let Err(error) = Settings::default().set(&key, &value) {
            return problem.set(error.to_string());
        }
        problem.set(String::new());
        if let Some(id) = then_focus {
            browser::focus(id);
        }
        store.set(&key, Some(value));
    };
    view! {
        <form class="actions" on:submit=submit>
            <input aria-label=move || format!("Value of {}", key.get()) placeholder=example on:input=move |event| value.set(event_target_value(&event))/>
            <button>{action}</button>
            <span class="problem" role="alert">{problem}</span>
        </form>
    }
}
