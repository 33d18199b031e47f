//! Changes a fact without touching the paste.

use leptos::prelude::*;

use super::store::Store;
use super::ui::{self, button, leaf, live, node, nothing};
use crate::Server;
use crate::case::{KEYS, Settings};

pub fn server(store: Store) -> AnyView {
    let choices = Server::ALL.map(|server| (server.to_string(), server.to_string())).to_vec();
    let current = Signal::derive(move || store.server().to_string());
    ui::select("Server", choices, current, move |name| {
        store.options.update(|options| options.server = Some(name))
    })
}

fn setting(
    store: Store,
    label: &str,
    key: &'static str,
    unset: &str,
    values: Vec<(String, String)>,
) -> AnyView {
    let choices = std::iter::once((String::new(), unset.to_owned())).chain(values).collect();
    let current = move || store.setting(key);
    ui::select(
        label,
        choices,
        Signal::derive(move || current().unwrap_or_default()),
        move |value| store.set(key, Some(value).filter(|value| !value.is_empty())),
    )
}

fn plain(values: &[&str]) -> Vec<(String, String)> {
    values.iter().map(|&value| (value.to_owned(), value.to_owned())).collect()
}

/// A field for one fact's value. A wrong one is explained and not taken.
pub fn supply(store: Store, key: Signal<String>, action: &'static str) -> AnyView {
    let (value, problem) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let example = move || {
        KEYS.iter()
            .find(|(known, ..)| *known == key.get())
            .map(|(_, example, _)| format!("such as {example}"))
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (key, value) = (key.get_untracked(), value.get_untracked().trim().to_owned());
        let outcome = Settings::default().set(&key, &value);
        problem.set(outcome.as_ref().err().map(ToString::to_string).unwrap_or_default());
        if outcome.is_ok() {
            store.set(&key, Some(value));
        }
    };
    view! {
        <form class="actions" on:submit=submit>
            <input aria-label=move || format!("Value of {}", key.get()) placeholder=example on:input=move |event| value.set(event_target_value(&event))/>
            <button>{action}</button>
            <span class="problem" role="alert">{problem}</span>
        </form>
    }
    .into_any()
}

pub fn view(store: Store) -> AnyView {
    let requests = Memo::new(move |_| {
        store
            .computed()
            .map(|computed| {
                computed
                    .report
                    .requests
                    .iter()
                    .map(|request| {
                        (
                            request.number.to_string(),
                            format!(
                                "{}: client {}, line {}",
                                request.number,
                                request.client_version.as_deref().unwrap_or("?"),
                                request.line
                            ),
                        )
                    })
                    .collect::<Vec<_>>()
            })
            .unwrap_or_default()
    });
    let versions = [
        server(store),
        setting(
            store,
            "Client",
            "client",
            "as pasted",
            plain(&["7.20.5", "7.24.3", "8.0.4", "8.2.15"]),
        ),
        setting(store, "OS", "os", "as pasted", plain(&["macos", "linux", "windows", "android"])),
        setting(
            store,
            "App's library",
            "library",
            "not known",
            plain(&["7.0.45", "7.4.23", "8.0.4", "8.2.0"]),
        ),
        live(move || {
            if requests.with(Vec::is_empty) {
                nothing()
            } else {
                setting(store, "Request", "request", "the last", requests.get())
            }
        }),
    ];
    let key = RwSignal::new("gpu_double_precision".to_owned());
    let facts = KEYS
        .iter()
        .map(|(key, _, meaning)| ((*key).to_owned(), format!("{key}: {meaning}")))
        .collect();
    let fact = node(
        "div",
        "actions",
        [
            ui::select("Fact", facts, key.into(), move |chosen| key.set(chosen)),
            supply(store, key.into(), "Set"),
        ],
    );
    let chips = live(move || {
        let chip = |(key, value): (String, String)| {
            button(format!("{key} = {value}  \u{2715} remove"), "chip", move || {
                store.set(&key, None)
            })
        };
        node("div", "actions", store.options.get().settings.into_iter().map(chip))
    });
    node(
        "section",
        "what-if",
        [
            leaf("h2", "", "What if"),
            node("div", "actions", versions),
            ui::fold("Change or supply a single fact", false, fact),
            chips,
        ],
    )
}
