//! The reply to the volunteer, one click from the verdict.

use leptos::prelude::*;

use crate::web::controls::{Choice, Select};
use crate::web::store::use_store;
use crate::{Format, Voice};

#[component]
pub fn Reply() -> impl IntoView {
    let store = use_store();
    let (chosen_voice, format, is_open) =
        (RwSignal::new(None), RwSignal::new("bbcode".to_owned()), RwSignal::new(false));
    let voice = Memo::new(move |_| {
        chosen_voice
            .get()
            .or_else(|| Some(store.computed()?.for_reply().usual_voice()))
            .unwrap_or(Voice::Admin)
    });
    let paragraphs = Memo::new(move |_| {
        store
            .computed()
            .map(|computed| computed.for_reply().reply_as(voice.get()).to_vec())
            .unwrap_or_default()
    });
    let has_what_ifs = move || store.computed().is_some_and(|computed| computed.real.is_some());
    let copy = move |_| {
        let format = match format.get().as_str() {
            "bbcode" => Format::Bbcode,
            "markdown" => Format::Markdown,
            _ => Format::Text,
        };
        if let Some(computed) = store.computed() {
            store.copy("the reply", computed.for_reply().render_reply_as(voice.get(), format));
            is_open.set(true);
        }
    };
    let voices = vec![Choice::new("admin", "the admin"), Choice::new("helper", "a forum helper")];
    let formats = vec![
        Choice::new("bbcode", "BBCode"),
        Choice::new("markdown", "Markdown"),
        Choice::new("text", "plain text"),
    ];
    let voice_name = Signal::derive(move || {
        if voice.get() == Voice::Admin { "admin" } else { "helper" }.to_owned()
    });
    let on_voice = Callback::new(move |name: String| {
        chosen_voice.set(Some(if name == "admin" { Voice::Admin } else { Voice::Helper }))
    });
    view! {
        <div id="reply" hidden=move || paragraphs.with(Vec::is_empty)>
            <div class="actions">
                <button type="button" class="primary" on:click=copy>"Copy reply"</button>
                <Select label="Written by" choices=voices current=voice_name on_change=on_voice/>
                <Select label="As" choices=formats current=format on_change=Callback::new(move |name| format.set(name))/>
                <button type="button" class="link" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is| *is = !*is)>
                    "Read it first"
                </button>
            </div>
            <p class="quiet" hidden=move || !has_what_ifs()>"The reply is about the real host, without your what-ifs."</p>
            <blockquote hidden=move || !is_open.get()>
                {move || paragraphs.get().into_iter().map(|words| view! { <p>{words}</p> }).collect_view()}
            </blockquote>
        </div>
    }
}
