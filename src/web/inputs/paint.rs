//! The lines of an editor that can be seen, with numbers, colour and evidence.

use leptos::ev;
use leptos::prelude::*;

use super::excerpt::{LineParts, places_in};
use crate::web::browser;
use crate::web::store::use_store;
use crate::workbench::colour::{self, Line};
use crate::workbench::{Document, LARGE};

/// In pixels, as in the style sheet.
pub const LINE_HEIGHT: i32 = 20;
/// The painted part moves by this many lines, so that most scrolling paints nothing anew.
const STRIDE: usize = 8;

/// In pixels.
#[derive(Clone, Copy, Default)]
pub struct Scroll {
    pub left: i32,
    pub top: i32,
}

#[component]
pub fn Paint(
    document: Memo<Option<Document>>,
    text: Memo<String>,
    scroll: RwSignal<Scroll>,
) -> impl IntoView {
    // No editor is higher than the window.
    let height = RwSignal::new(browser::window_height());
    window_event_listener(ev::resize, move |_| height.set(browser::window_height()));
    let painted = Memo::new(move |_| {
        let first = (scroll.get().top / LINE_HEIGHT).max(0) as usize / STRIDE * STRIDE;
        first..first + STRIDE + (height.get() / LINE_HEIGHT) as usize
    });
    let lines = Memo::new(move |_| text.with(|text| colour::lines(text, painted.get())));
    let numbers = move || {
        lines
            .with(|lines| lines.iter().map(|line| format!("{}\n", line.number)).collect::<String>())
    };
    let place = move || {
        let Scroll { left, top } = scroll.get();
        let first = painted.get().start as i32 * LINE_HEIGHT;
        format!("--left: {left}px; --top: {top}px; --first: {first}px")
    };
    view! {
        <div class="paint" aria-hidden="true" style=place>
            <Underlines document/>
            <div class="numbers">{numbers}</div>
            <div class="lines">
                <For each=move || lines.get() key=Line::clone let(line)><PaintedLine line/></For>
            </div>
        </div>
    }
}

#[component]
fn PaintedLine(line: Line) -> impl IntoView {
    let runs =
        line.runs.into_iter().map(|(ink, run)| view! { <span class=ink.name()>{run}</span> });
    view! { <div>{runs.collect_view()}</div> }
}

#[component]
fn Underlines(document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    move || {
        let shown = document.get().filter(|shown| !shown.is_large())?;
        let underline = |place| {
            let LineParts { before, marked, .. } = LineParts::of(&shown.bytes, &place, LARGE);
            let top = format!("top: {}px", (place.line as i32 - 1) * LINE_HEIGHT);
            view! { <div class="marked" style=top><div>{before}<mark>{marked}</mark></div></div> }
        };
        Some(places_in(store, &shown, store.marked.get()).into_iter().map(underline).collect_view())
    }
}
