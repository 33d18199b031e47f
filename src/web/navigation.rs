//! Links, the browser's Back button, its shortcuts, and leaving the page.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::analysis::Analysis;
use super::browser;
use super::store::{Store, Tab};
use crate::workbench::Desk;

pub fn start(store: Store) {
    let last_link = StoredValue::new(String::new());
    open_link(store, last_link);
    // Each listener lives as long as the page.
    window_event_listener(ev::hashchange, move |_| open_link(store, last_link));
    window_event_listener(ev::popstate, move |event| {
        let tab = event.state().as_string().and_then(|name| name.parse().ok());
        store.tab.set(tab.unwrap_or(Tab::Input));
    });
    window_event_listener(ev::beforeunload, move |event| {
        if !store.unsaved_work().is_empty() {
            event.prevent_default();
        }
    });
    // A text field has an undo of its own.
    window_event_listener(ev::keydown, move |event| {
        if (event.ctrl_key() || event.meta_key())
            && event.key().eq_ignore_ascii_case("z")
            && !browser::is_in_field(&event)
        {
            event.prevent_default();
            if event.shift_key() { store.redo() } else { store.undo() }
        }
    });
}

/// Back then returns to the tab before, rather than leaving the page.
pub fn go_to(store: Store, tab: Tab) {
    let is_beside = |tab| browser::is_wide() && matches!(tab, Tab::Input | Tab::Result);
    let current = store.tab.get_untracked();
    if current != tab && !(is_beside(current) && is_beside(tab)) {
        if let Ok(history) = window().history() {
            let _ = history.push_state(&JsValue::from_str(tab.into()), "");
        }
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
    store.tab.set(tab);
}

fn open_link(store: Store, last_link: StoredValue<String>) {
    let hash = window().location().hash().unwrap_or_default();
    let Some(fragment) = hash.strip_prefix('#').filter(|fragment| !fragment.is_empty()) else {
        return;
    };
    // Back has come to the entry that the link was opened in, and must not undo the work since.
    if last_link.get_value() == fragment && !store.desk.with_untracked(Desk::is_blank) {
        return forget_link();
    }
    last_link.set_value(fragment.to_owned());
    store.tab.set(Tab::Result);
    match Desk::of_link(fragment) {
        Ok(desk) => match store.open(desk) {
            true => set_address(&format!("{}{hash}", browser::address())),
            false => forget_link(),
        },
        // After the first analysis, which would otherwise overwrite the message.
        Err(error) => request_animation_frame(move || {
            store.analysis.set(Analysis::Failed(format!("{error}.")))
        }),
    }
}

/// Once the desk has changed, a reload must not bring the link's host back.
pub fn forget_link() {
    if window().location().hash().is_ok_and(|hash| !hash.is_empty()) {
        set_address(&browser::address());
    }
}

fn set_address(address: &str) {
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(
            &history.state().unwrap_or(JsValue::NULL),
            "",
            Some(address),
        );
    }
}
