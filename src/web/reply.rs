//! The reply to the volunteer, ready to copy.

use leptos::prelude::*;

use super::store::Store;
use super::ui;
use crate::{Format, Voice};

const VOICES: [(Voice, &str, &str); 2] = [
    (Voice::Admin, "admin", "the project's admin"),
    (Voice::Helper, "helper", "a helper on a forum"),
];

#[component]
pub fn Reply(store: Store) -> impl IntoView {
    let chosen = RwSignal::new(None::<Voice>);
    let voice = Memo::new(move |_| {
        let usual = || Some(store.computed()?.report.usual_voice());
        chosen.get().or_else(usual).unwrap_or(Voice::Admin)
    });
    let paragraphs = Memo::new(move |_| {
        store
            .computed()
            .map(|computed| computed.report.reply_as(voice.get()).to_vec())
            .unwrap_or_default()
    });
    let copy = move |format: Format| {
        if let Some(computed) = untrack(|| store.computed()) {
            store.copy("the reply", computed.report.render_reply_as(voice.get_untracked(), format));
        }
    };
    view! {
        <details id="reply" hidden=move || paragraphs.with(Vec::is_empty)>
            <summary>"Reply to the volunteer"</summary>
            <blockquote>{move || paragraphs.get().into_iter().map(|words| view! { <p>{words}</p> }).collect_view()}</blockquote>
            <div class="actions">
                <VoiceChoice voice chosen/>
                <button type="button" on:click=move |_| copy(Format::Markdown)>"Copy reply as Markdown"</button>
                <button type="button" on:click=move |_| copy(Format::Bbcode)>"Copy reply as BBCode"</button>
            </div>
        </details>
    }
}

#[component]
fn VoiceChoice(voice: Memo<Voice>, chosen: RwSignal<Option<Voice>>) -> impl IntoView {
    let choices = VOICES.map(|(_, key, label)| (key.to_owned(), label.to_owned())).to_vec();
    let current = Signal::derive(move || {
        VOICES
            .iter()
            .find(|(own, ..)| *own == voice.get())
            .map(|(_, key, _)| (*key).to_owned())
            .unwrap_or_default()
    });
    ui::select("Written by", choices, current, move |picked| {
        chosen.set(VOICES.iter().find(|(_, key, _)| *key == picked).map(|(voice, ..)| *voice));
    })
}
