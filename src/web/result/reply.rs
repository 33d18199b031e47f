//! The reply to the volunteer, one click from the verdict.

use leptos::prelude::*;

use crate::report::render;
use crate::web::analysis::Analysis;
use crate::web::controls::OneOf;
use crate::web::store::use_store;
use crate::words::PLEASE_SEND;
use crate::{Format, Voice};

const VOICES: [(Voice, &str, &str); 2] =
    [(Voice::Admin, "admin", "the admin"), (Voice::Helper, "helper", "a forum helper")];
const FORMATS: [(Format, &str, &str); 3] = [
    (Format::Bbcode, "bbcode", "BBCode"),
    (Format::Markdown, "markdown", "Markdown"),
    (Format::Text, "text", "plain text"),
];

#[component]
pub fn Reply() -> impl IntoView {
    let store = use_store();
    let format = RwSignal::new(Format::Bbcode);
    let is_open = RwSignal::new(false);
    let voice = Memo::new(move |_| {
        let usual = || Some(store.computed()?.report.usual_voice());
        let own = store.is_volunteer.get().then_some(Voice::Helper);
        own.or(store.voice.get()).or_else(usual).unwrap_or(Voice::Admin)
    });
    let paragraphs = Memo::new(move |_| {
        store.analysis.with(|analysis| match analysis {
            Analysis::Done(computed) => computed.report.reply_as(voice.get()).to_vec(),
            Analysis::Unrecognised(_) => PLEASE_SEND.map(str::to_owned).to_vec(),
            _ => Vec::new(),
        })
    });
    let has_what_ifs =
        move || store.computed().is_some_and(|computed| !computed.report.what_ifs.is_empty());
    let has_checklist =
        move || store.computed().is_some_and(|computed| !computed.checklist.is_empty());
    let copy = move |_| {
        store.copy("the reply", render::paragraphs(&paragraphs.get(), format.get()));
        is_open.set(true);
    };
    view! {
        <div id="reply" hidden=move || paragraphs.with(Vec::is_empty) || store.is_volunteer.get() && has_checklist()>
            <h3 hidden=move || !store.is_volunteer.get()>"Your steps"</h3>
            <div class="actions" hidden=store.is_volunteer>
                <button type="button" class="primary" disabled=move || store.is_taking_in() on:click=copy>"Copy reply"</button>
                <OneOf label="Written by" options=&VOICES current=voice.into() on_change=Callback::new(move |voice| store.voice.set(Some(voice)))/>
                <OneOf label="As" options=&FORMATS current=format.into() on_change=Callback::new(move |chosen| format.set(chosen))/>
                <button type="button" class="link" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is| *is = !*is)>
                    "Read it first"
                </button>
            </div>
            <p class="quiet" hidden=move || !has_what_ifs()>"The reply is about the real host, without the what-ifs."</p>
            <blockquote hidden=move || !is_open.get() && !store.is_volunteer.get()>
                {move || paragraphs.get().into_iter().map(|words| view! { <p>{words}</p> }).collect_view()}
            </blockquote>
        </div>
    }
}
