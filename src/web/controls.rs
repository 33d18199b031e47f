//! Form controls with their labels.

use leptos::prelude::*;

use super::browser::{self, Picked};

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string() }
    }

    pub fn plain(value: impl ToString) -> Self {
        Self::new(value.to_string(), value)
    }
}

#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] choices: Signal<Vec<Choice>>,
    #[prop(into)] current: Signal<String>,
    on_change: Callback<String>,
) -> impl IntoView {
    let option = move |Choice { value, label }| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || current.get() == own>{label}</option> }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| on_change.run(event_target_value(&event))>
                {move || choices.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}

/// A [`Select`] over fixed options, each with its name in the form and its label.
#[component]
pub fn OneOf<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: &'static [(T, &'static str, &'static str)],
    current: Signal<T>,
    on_change: Callback<T>,
) -> impl IntoView {
    let choices: Vec<_> = options.iter().map(|(_, name, label)| Choice::new(name, label)).collect();
    let current = Signal::derive(move || {
        let option = options.iter().find(|(value, ..)| *value == current.get());
        option.map(|&(_, name, _)| name.to_owned()).unwrap_or_default()
    });
    let on_change = Callback::new(move |chosen: String| {
        if let Some(&(value, ..)) = options.iter().find(|(_, name, _)| *name == chosen) {
            on_change.run(value);
        }
    });
    view! { <Select label choices current on_change/> }
}

#[component]
pub fn Checkbox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] is_on: Signal<bool>,
    on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_on on:change=move |event| on_change.run(event_target_checked(&event))/>
            {label}
        </label>
    }
}

#[component]
pub fn TextField(
    label: &'static str,
    placeholder: &'static str,
    on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input placeholder=placeholder spellcheck="false" autocapitalize="off"
                on:input=move |event| on_input.run(event_target_value(&event).trim().to_owned())/>
        </label>
    }
}

#[component]
pub fn FileButton(
    label: &'static str,
    /// What a screen reader hears, where the label alone does not tell.
    #[prop(optional)]
    spoken: Option<&'static str>,
    #[prop(optional)] takes_folder: bool,
    on_pick: UnsyncCallback<Vec<Picked>>,
) -> impl IntoView {
    let input = view! {
        <input type="file" multiple aria-label=spoken.unwrap_or(label) on:change=move |event| on_pick.run(browser::chosen_files(&event))/>
    };
    view! { <label class="button">{label}{input.attr("webkitdirectory", takes_folder)}</label> }
}

/// Something in force, with a button that takes it away.
#[component]
pub fn Chip(label: String, on_remove: Callback<()>) -> impl IntoView {
    let spoken = format!("Remove {label}");
    view! {
        <span class="chip">
            <span>{label}</span>
            <button type="button" class="remove" aria-label=spoken on:click=move |_| on_remove.run(())>"\u{d7}"</button>
        </span>
    }
}

#[component]
pub fn Fold(
    #[prop(into)] title: String,
    #[prop(optional)] is_open: bool,
    children: Children,
) -> impl IntoView {
    view! { <details open=is_open><summary>{title}</summary>{children()}</details> }
}
