//! A text that is too long for the editor, folded to the lines that the report rests on.

use leptos::prelude::*;

use crate::read::secrets;
use crate::report::{Place, Report};
use crate::web::store::{Store, use_store};
use crate::workbench::Document;

const MOST_LINES: usize = 200;
/// Bytes shown on either side of a place.
const REACH: usize = 300;

/// A place's first line.
pub struct LineParts {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl LineParts {
    /// No more than `reach` bytes on either side.
    pub fn of(bytes: &[u8], place: &Place, reach: usize) -> Self {
        let start = (place.start as usize).min(bytes.len());
        let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let first = start - bytes[..start].iter().rev().take(reach).take_while(in_line).count();
        let last = start + bytes[start..].iter().take(reach).take_while(in_line).count();
        let line = secrets::masked(&bytes[first..last]);
        let (start, end) = (start - first, (place.end as usize).clamp(start, last) - first);
        let [before, marked, after] = [&line[..start], &line[start..end], &line[end..]]
            .map(|part| String::from_utf8_lossy(part).into_owned());
        Self { before, marked, after }
    }
}

pub fn places_in(store: Store, document: &Document, mut places: Vec<Place>) -> Vec<Place> {
    store.desk.with(|desk| {
        places
            .retain(|place| desk.source(&place.source).is_some_and(|own| own.name == document.name))
    });
    places
}

fn all_places(report: &Report) -> Vec<Place> {
    let in_findings =
        report.findings.iter().flat_map(|finding| &finding.evidence).map(|evidence| &evidence.at);
    let in_checks =
        report.plan_classes.iter().flat_map(|class| &class.checks).map(|check| &check.host_at);
    in_findings
        .chain(in_checks)
        .flatten()
        .chain(report.inputs.iter().map(|input| &input.at))
        .cloned()
        .collect()
}

#[component]
pub fn Excerpt(document: Memo<Option<Document>>) -> impl IntoView {
    let store = use_store();
    let places = store.part(all_places);
    let lines = move || {
        let shown = document.get()?;
        let marked = places_in(store, &shown, store.marked.get());
        let mut by_line = std::collections::BTreeMap::new();
        for place in places_in(store, &shown, places.get())
            .into_iter()
            .take(MOST_LINES)
            .chain(marked.clone())
        {
            by_line.insert(place.line as usize, place);
        }
        let line = |place: Place| {
            let is_marked = marked.contains(&place);
            let LineParts { before, marked, after } = LineParts::of(&shown.bytes, &place, REACH);
            view! { <div class:is-chosen=is_marked><span class="number">{place.line.to_string()}</span>{before}<mark>{marked}</mark>{after}</div> }
        };
        Some(by_line.into_values().map(line).collect_view())
    };
    view! { <div class="folded" tabindex="0" role="group" aria-label="Lines that matter">{lines}</div> }
}
