//! A link to a place in a document.

use leptos::prelude::*;

use crate::report::Place;
use crate::web::inputs::editor_id;
use crate::web::store::{Store, Tab, use_store};
use crate::web::{browser, navigation};
use crate::workbench::Side;

/// Without `words`, it names the document and the line. It is plain text where that is not at hand.
#[component]
pub fn PlaceLink(
    at: Option<Place>,
    /// Underlined along with it.
    related: Vec<Place>,
    #[prop(optional)] words: Option<String>,
) -> impl IntoView {
    let store = use_store();
    let document = at
        .as_ref()
        .and_then(|at| store.desk.with_untracked(|desk| desk.source(&at.source).cloned()));
    let (Some(at), Some(document)) = (at.clone(), document) else {
        return view! { <span class="place">{words.or(at.as_ref().map(crate::report::blocks::place))}</span> }.into_any();
    };
    let words = words.unwrap_or_else(|| format!("{}, line {}", document.label(), at.line));
    let show = move |_| {
        let mut places = vec![at.clone()];
        places.extend(related.iter().filter(|other| **other != at).cloned());
        show_places(store, places);
    };
    view! { <button type="button" class="link place" on:click=show>{words}</button> }.into_any()
}

/// Underlines them, and on a phone turns to the first.
pub fn show_places(store: Store, places: Vec<Place>) {
    let side_of = |place: &Place| {
        store.desk.with_untracked(|desk| Some(desk.source(&place.source)?.role.side()))
    };
    let side = places.first().and_then(side_of);
    store.mark(places);
    if let Some(side) = side.filter(|_| !browser::is_wide()) {
        bring_editor_into_view(store, side);
    }
}

fn bring_editor_into_view(store: Store, side: Side) {
    navigation::go_to(store, Tab::Input);
    request_animation_frame(move || {
        if let Some(editor) = browser::element(editor_id(side)) {
            editor.scroll_into_view_with_bool(false);
        }
    });
}
