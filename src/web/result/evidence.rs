//! A link to a place in a document.

use leptos::prelude::*;

use crate::report::Place;
use crate::web::store::{Tab, use_store};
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
    let words = words.unwrap_or_else(|| format!("{}, line {}", document.name, at.line));
    let show = move |_| {
        store.mark(
            [vec![at.clone()], related.iter().filter(|other| **other != at).cloned().collect()]
                .concat(),
        );
        if !browser::is_wide() {
            navigation::go_to(store, Tab::Input);
            let editor = if document.role.side() == Side::Host { "host" } else { "spec" };
            request_animation_frame(move || {
                browser::element(editor)
                    .iter()
                    .for_each(|editor| editor.scroll_into_view_with_bool(false))
            });
        }
    };
    view! { <button type="button" class="link place" on:click=show>{words}</button> }.into_any()
}
