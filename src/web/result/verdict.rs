//! The answer, with what it assumes above it and the reply below.

use leptos::prelude::*;

use super::findings::Backing;
use super::path::Path;
use super::reply::Reply;
use super::what_if::WhatIfs;
use crate::report::Tone;
use crate::web::analysis::Analysis;
use crate::web::browser;
use crate::web::store::use_store;
use crate::words::capitalised;
use crate::workbench::Step;

#[derive(Clone, PartialEq)]
struct Answer {
    tone: Tone,
    headline: &'static str,
    basis: String,
    sentence: String,
    who_acts: Option<String>,
}

impl Answer {
    fn of(analysis: &Analysis) -> Self {
        let plain = |tone, headline, sentence| Self {
            tone,
            headline,
            basis: String::new(),
            sentence,
            who_acts: None,
        };
        match analysis {
            Analysis::Empty => plain(Tone::Note, "", String::new()),
            Analysis::Reading => plain(Tone::Note, "Reading", String::new()),
            Analysis::Failed(cause) | Analysis::Unrecognised(cause) => plain(
                Tone::Error,
                "This could not be analysed",
                capitalised(cause.trim_start_matches("paste: ")),
            ),
            Analysis::Done(computed) => {
                let verdict = &computed.report.verdict;
                let basis = match &verdict.project {
                    Some(project) if verdict.seen => format!("at {project}"),
                    None if verdict.seen => String::new(),
                    _ => format!("on server {}", computed.report.server),
                };
                Self {
                    basis,
                    who_acts: verdict.who_acts(),
                    ..plain(verdict.tone(), verdict.headline(), verdict.sentence.clone())
                }
            }
        }
    }
}

#[component]
pub fn VerdictCard() -> impl IntoView {
    let store = use_store();
    let answer = Memo::new(move |_| store.analysis.with(Answer::of));
    let highlights = store.part(|report| report.highlights.clone());
    let is_reading = move || {
        store.is_taking_in()
            || store.analysis.with(|analysis| matches!(analysis, Analysis::Reading))
    };
    let has_failed = move || {
        store
            .analysis
            .with(|analysis| matches!(analysis, Analysis::Failed(_) | Analysis::Unrecognised(_)))
    };
    let who_acts = move || {
        let words = answer.get().who_acts?;
        Some(if store.is_volunteer.get() { words.replace("the volunteer", "you") } else { words })
    };
    let unread = move |(name, cause): (String, String)| {
        let label =
            store.desk.with_untracked(|desk| desk.named(&name).map(|own| own.label().to_owned()));
        view! { <p class="remark">{format!("The answer is without {}: {}.", label.unwrap_or(name), cause.trim_end_matches('.'))}</p> }
    };
    view! {
        <section class="verdict-card" data-tone=move || answer.get().tone.name()>
            <WhoseDocument/>
            <WhatIfs/>
            <div id="verdict" tabindex="-1" data-tone=move || answer.get().tone.name()>
                <h2><span class="headline">{move || answer.get().headline}</span>" "<span class="quiet">{move || answer.get().basis}</span></h2>
                <Show when=is_reading><progress aria-label="Reading"></progress></Show>
                <p class="sentence" class:cause=has_failed role=move || has_failed().then_some("alert")>{move || answer.get().sentence}</p>
                <p class="quiet">{who_acts}</p>
                <Path/>
                {move || highlights.get().into_iter().map(|sentence| view! { <p class="highlight">{sentence}</p> }).collect_view()}
            </div>
            {move || store.unread.get().into_iter().map(unread).collect_view()}
            <Backing/>
            <Reply/>
        </section>
    }
}

#[component]
fn WhoseDocument() -> impl IntoView {
    let store = use_store();
    let correct = move |_| {
        browser::focus("verdict");
        if let Some(guess) = store.guess.get_untracked() {
            store.record(guess.otherwise, Step::default());
        }
    };
    let words = move || match store.guess.with(|guess| Some(guess.as_ref()?.is_same_computer)) {
        Some(true) => (
            "This was added to the documents that are here, although it does not show whose it is. ",
            "It is another computer",
        ),
        _ => (
            "This is taken for another computer, so the last one's documents were put away. Undo brings them back. ",
            "It is the same computer",
        ),
    };
    view! {
        <p class="remark" role="status" hidden=move || store.guess.with(Option::is_none)>
            {move || words().0}<button type="button" class="link" on:click=correct>{move || words().1}</button>
        </p>
    }
}
