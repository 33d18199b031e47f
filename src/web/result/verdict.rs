//! The answer, with what it assumes above it and the reply below.

use leptos::prelude::*;

use super::path::Path;
use super::reply::Reply;
use super::what_if::WhatIfs;
use crate::report::Tone;
use crate::web::analysis::Analysis;
use crate::web::store::use_store;
use crate::words::capitalised;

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
    let is_reading = move || store.analysis.with(|analysis| matches!(analysis, Analysis::Reading));
    let has_failed = move || {
        store
            .analysis
            .with(|analysis| matches!(analysis, Analysis::Failed(_) | Analysis::Unrecognised(_)))
    };
    view! {
        <section class="verdict-card" data-tone=move || answer.get().tone.name()>
            <WhatIfs/>
            <div id="verdict" tabindex="-1" data-tone=move || answer.get().tone.name()>
                <h2><span class="headline">{move || answer.get().headline}</span>" "<span class="quiet">{move || answer.get().basis}</span></h2>
                <Show when=is_reading><progress aria-label="Reading"></progress></Show>
                <p class="sentence" class:cause=has_failed role=move || has_failed().then_some("alert")>{move || answer.get().sentence}</p>
                <p class="quiet">{move || answer.get().who_acts}</p>
                <Path/>
                {move || highlights.get().into_iter().map(|sentence| view! { <p class="highlight">{sentence}</p> }).collect_view()}
            </div>
            <Reply/>
        </section>
    }
}
