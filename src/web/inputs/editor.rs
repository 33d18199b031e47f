//! A native text box over a layer that paints its visible lines, with numbers, colour and evidence.

use leptos::html::Textarea;
use leptos::prelude::*;

use super::excerpt::{LineParts, places_in};
use crate::web::browser;
use crate::web::store::{Shown, use_store};
use crate::workbench::colour::{self, Line};
use crate::workbench::{Document, LARGE, Role, Side, splice};

/// In pixels, as in the style sheet.
const LINE_HEIGHT: i32 = 20;
/// Lines are painted in pages of this many, so that most scrolling paints nothing anew.
const PAGE: usize = 16;
const PAGES_PAINTED: usize = 4;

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
            .map(|shown| splice::shown(&shown.bytes))
            .unwrap_or_default()
    });
    let (left, top) = (RwSignal::new(0), RwSignal::new(0));
    let first_page =
        Memo::new(move |_| ((top.get() / LINE_HEIGHT) as usize / PAGE).saturating_sub(1));
    let lines = Memo::new(move |_| {
        let first = first_page.get() * PAGE;
        text.with(|text| colour::lines(text, first..first + PAGES_PAINTED * PAGE))
    });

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
    // A box takes seconds to lay out megabytes, and a document of another kind is no part of this one.
    let on_paste = move |event: web_sys::ClipboardEvent| {
        let pasted = browser::pasted_text(&event);
        let is_other =
            |shown: Document| Role::of(pasted.as_bytes()).is_some_and(|role| role != shown.role);
        if pasted.len() > LARGE || document.get_untracked().is_some_and(is_other) {
            event.prevent_default();
            store.change(|desk| desk.add(None, pasted.into_bytes(), side));
        }
    };
    let on_scroll = move |event| {
        let area: web_sys::Element = event_target(&event);
        left.set(area.scroll_left());
        top.set(area.scroll_top());
    };
    let placeholder = move || match side {
        _ if document.with(Option::is_some) => {
            "That text is too long to edit. What you type here is added beside it."
        }
        Side::Host => {
            "Paste or drop an event log, a scheduler request, a host's page, scheduler.log, clinfo or a probe."
        }
        Side::Project => {
            "Optional: plan_class_spec.xml, app versions or the applications page, config.xml, or the project's folder."
        }
    };
    view! {
        <div class="editor" style=move || format!("--left: {}px; --top: {}px", left.get(), top.get())>
            <div class="paint" aria-hidden="true">
                <Underlines document/>
                <For each=move || lines.get() key=Line::clone let(line)><PaintedLine line/></For>
            </div>
            <textarea
                id=editor_id(side) node_ref=area placeholder=placeholder
                wrap="off" spellcheck="false" autocomplete="off" autocapitalize="off"
                on:input=on_input on:paste=on_paste on:scroll=on_scroll
            ></textarea>
        </div>
    }
}

fn top_of(line: usize) -> String {
    format!("top: {}px", (line as i32 - 1) * LINE_HEIGHT)
}

#[component]
fn PaintedLine(line: Line) -> impl IntoView {
    let runs =
        line.runs.into_iter().map(|(ink, run)| view! { <span class=ink.name()>{run}</span> });
    view! { <div class="line" style=top_of(line.number) data-number=line.number.to_string()><div>{runs.collect_view()}</div></div> }
}

#[component]
fn Underlines(document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    move || {
        let shown = document.get().filter(|shown| !shown.is_large())?;
        let underline = |place| {
            let LineParts { before, marked, .. } = LineParts::of(&shown.bytes, &place, LARGE);
            view! { <div class="line marked" style=top_of(place.line as usize)><div>{before}<mark>{marked}</mark></div></div> }
        };
        Some(places_in(store, &shown, store.marked.get()).into_iter().map(underline).collect_view())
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
        let column = LineParts::of(&shown.bytes, &place, LARGE).before.chars().count();
        // The box may have to be shown first.
        request_animation_frame(move || {
            area.set_scroll_top(place.line as i32 * LINE_HEIGHT - area.client_height() / 2);
            area.set_scroll_left(columns_to_pixels(column.saturating_sub(8)));
        });
    });
}
