//! Shows chosen evidence in the text that it came from.

use leptos::prelude::*;

use super::store::{LARGE, Slot, Store, Tab};
use super::ui::{fold, leaf, live, node, nothing, scroller, text};
use super::{boxes, browser, job};
use crate::read::secrets;
use crate::report::Place;

/// As in the style sheet.
const LINE_HEIGHT: i32 = 20;

fn is_in(place: &Place, slot: Slot) -> bool {
    [job::PASTE, "spec", "app versions"].get(slot as usize) == Some(&place.source.as_str())
}

/// The place's first line: what comes before the place, the place, and what follows.
fn line_parts(bytes: &[u8], place: &Place, reach: usize) -> [String; 3] {
    let start = (place.start as usize).min(bytes.len());
    let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let first = start - bytes[..start].iter().rev().take(reach).take_while(in_line).count();
    let last = start + bytes[start..].iter().take(reach).take_while(in_line).count();
    let line = secrets::masked(&bytes[first..last]);
    let (start, end) = (start - first, (place.end as usize).clamp(start, last) - first);
    [&line[..start], &line[start..end], &line[end..]]
        .map(|part| String::from_utf8_lossy(part).into_owned())
}

/// Underlines the places and brings them into view.
pub fn choose(store: Store, places: Vec<Place>) {
    for slot in [Slot::Host, Slot::Spec, Slot::AppVersions] {
        let first = places.iter().find(|place| is_in(place, slot));
        if let (Some(place), Some(area)) = (first, browser::element(boxes::wording(slot)[0])) {
            let column =
                line_parts(&untrack(|| store.text(slot)), place, LARGE)[0].chars().count() as i32;
            // The box may have to be shown first.
            let line = place.line as i32;
            request_animation_frame(move || {
                area.set_scroll_top(line * LINE_HEIGHT - area.client_height() / 2);
                area.set_scroll_left((column - 24).max(0) * 8);
            });
        }
    }
    store.chosen.set(places);
}

/// On a narrow screen the boxes are on another tab.
pub fn go_to(store: Store, places: Vec<Place>) {
    store.tab.set(Tab::Input);
    choose(store, places);
}

/// A layer under the box that paints only the chosen places, however long the text is.
pub fn underlines(store: Store, slot: Slot, scroll: RwSignal<(i32, i32)>) -> AnyView {
    let marks = live(move || {
        let bytes = store.text(slot);
        let mark = |place: &Place| {
            let [before, marked, _] = line_parts(&bytes, place, LARGE);
            let top = format!("{}px", (place.line as i32 - 1) * LINE_HEIGHT);
            view! { <div class="marked-line" style:top=top>{before}<mark>{marked}</mark></div> }
                .into_any()
        };
        store.chosen.with(|chosen| {
            node(
                "div",
                "",
                chosen.iter().filter(|place| is_in(place, slot) && bytes.len() <= LARGE).map(mark),
            )
        })
    });
    let shift = move || format!("translate({}px, {}px)", -scroll.get().0, -scroll.get().1);
    view! { <div class="underlay" aria-hidden="true"><div style:transform=shift>{marks}</div></div> }.into_any()
}

/// A long text, folded to the lines that the report rests on, under their own numbers.
pub fn folded(store: Store, slot: Slot) -> AnyView {
    let places = Memo::new(move |_| {
        let Some(computed) =
            store.computed().filter(|_| slot == Slot::Host && store.text(slot).len() > 3000)
        else {
            return Vec::new();
        };
        let report = &computed.report;
        let in_findings = report
            .findings
            .iter()
            .flat_map(|finding| &finding.evidence)
            .map(|evidence| &evidence.at);
        let in_checks =
            report.plan_classes.iter().flat_map(|class| &class.checks).map(|check| &check.host_at);
        let mut places: Vec<_> = in_findings
            .chain(in_checks)
            .flatten()
            .chain(report.inputs.iter().map(|input| &input.at))
            .filter(|place| is_in(place, slot))
            .collect();
        places.sort_by_key(|place| place.start);
        places.dedup_by_key(|place| place.line);
        places.into_iter().take(200).cloned().collect::<Vec<_>>()
    });
    let lines = move || {
        let (bytes, chosen) = (store.text(slot), store.chosen.get());
        let line = |place: &Place| {
            let own = chosen.iter().find(|chosen| is_in(chosen, slot) && chosen.line == place.line);
            let [before, marked, after] = line_parts(&bytes, own.unwrap_or(place), 300);
            let marked = if own.is_some() { leaf("mark", "", marked) } else { text(marked) };
            node(
                "div",
                if own.is_some() { "is-chosen" } else { "" },
                [leaf("span", "number", place.line.to_string()), text(before), marked, text(after)],
            )
        };
        places.with(|places| node("div", "folded", places.iter().map(line)))
    };
    let is_held =
        Memo::new(move |_| (!places.with(Vec::is_empty)).then(|| store.text(slot).len() > LARGE));
    live(move || {
        is_held.get().map_or_else(nothing, |is_held| {
            fold("Lines that matter", is_held, scroller(live(lines)))
        })
    })
}
