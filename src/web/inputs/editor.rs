//! A native text box, which holds the caret and the selection, over the layer that paints its text.

use leptos::html::Textarea;
use leptos::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::excerpt::{LineParts, places_in};
use super::paint::{LINE_HEIGHT, Paint, Scroll};
use crate::web::store::{Shown, use_store};
use crate::web::{browser, files};
use crate::workbench::{Document, LARGE, Side, colour, splice};

pub fn editor_id(side: Side) -> &'static str {
    if side == Side::Host { "host" } else { "spec" }
}

#[component]
pub fn Editor(side: Side, document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    let area = NodeRef::<Textarea>::new();
    let text = Memo::new(move |_| {
        document
            .get()
            .filter(|shown| !shown.is_large())
            .map(|shown| splice::shown(&shown.on_screen()))
            .unwrap_or_default()
    });
    let scroll = RwSignal::new(Scroll::default());

    // What was typed may have gone to another document, so the box is always set to what it stands for.
    let typed = Trigger::new();
    Effect::new(move || {
        typed.track();
        let Some(area) = area.get() else { return };
        text.with(|text| {
            if area.value() != *text {
                area.set_value(text);
            }
        });
    });
    skip_the_dates(area, document, text);
    scroll_to_evidence(area, document);

    let on_input = move |event| {
        let shown = document.get_untracked().map(|shown| shown.name);
        let value = event_target_value(&event);
        // An emptied box must not jump to another document under the user's hands.
        if value.is_empty() {
            store.shown(side).set(Shown::Blank);
        }
        store.change(|desk| desk.edit(shown.as_deref(), &value, side));
        typed.notify();
    };
    let on_paste = move |event: web_sys::ClipboardEvent| {
        let pasted = browser::pasted_text(&event).into_bytes();
        // A box takes seconds to lay out megabytes.
        if pasted.len() > LARGE {
            event.prevent_default();
            return files::add_paste(store, pasted, side);
        }
        let shown = document.get_untracked().map(|shown| shown.name);
        let mut desk = store.desk.get_untracked();
        if let Some(step) = desk.paste(shown.as_deref(), pasted, side) {
            event.prevent_default();
            store.record(desk, step);
        }
    };
    let on_scroll = move |event| {
        let area: web_sys::Element = event_target(&event);
        scroll.set(Scroll { left: area.scroll_left(), top: area.scroll_top() });
    };
    let placeholder = move || match side {
        _ if document.with(Option::is_some) => {
            "That text is too long to edit. What you type here is added beside it."
        }
        Side::Host => {
            "Paste or drop an event log, a host's page, BOINC's folder, scheduler.log, a request or clinfo."
        }
        Side::Project => {
            "Optional: plan_class_spec.xml, app versions or the applications page, config.xml, or the project's folder."
        }
    };
    view! {
        <div class="editor">
            <Paint document text scroll/>
            <textarea
                id=editor_id(side) node_ref=area placeholder=placeholder
                wrap="off" spellcheck="false" autocomplete="off" autocapitalize="off"
                on:input=on_input on:paste=on_paste on:scroll=on_scroll
            ></textarea>
        </div>
    }
}

/// A monospaced font is 0.6 times as wide as it is high. The sizes are the style sheet's.
fn columns_to_pixels(columns: usize) -> i32 {
    let font_size = if browser::is_wide() { 13.0 } else { 16.0 };
    (columns as f64 * font_size * 0.6) as i32
}

/// A document is first shown from its top, and a log from its messages.
fn skip_the_dates(area: NodeRef<Textarea>, document: Memo<Option<Document>>, text: Memo<String>) {
    let identity = Memo::new(move |_| {
        (document.get().map(|shown| shown.name), text.with(|text| colour::date_width(text)))
    });
    Effect::new(move || {
        let (_, date_width) = identity.get();
        let is_marked = use_store().marked.with_untracked(|marked| !marked.is_empty());
        if let Some(area) = area.get().filter(|_| !is_marked) {
            request_animation_frame(move || {
                area.scroll_to_with_x_and_y(columns_to_pixels(date_width).into(), 0.0)
            });
        }
    });
}

fn scroll_to_evidence(area: NodeRef<Textarea>, document: Memo<Option<Document>>) {
    let store = use_store();
    Effect::new(move || {
        let marked = store.marked.get();
        let Some((area, shown)) = area.get_untracked().zip(document.get_untracked()) else {
            return;
        };
        let Some(place) = untrack(|| places_in(store, &shown, marked)).into_iter().next() else {
            return;
        };
        let column = LineParts::of(&shown.bytes, &place, LARGE).before.width();
        // The box may have to be shown first.
        request_animation_frame(move || {
            area.set_scroll_top(place.line as i32 * LINE_HEIGHT - area.client_height() / 2);
            area.set_scroll_left(columns_to_pixels(column.saturating_sub(8)));
        });
    });
}
