//! A fleet's summary, with advice that can be previewed and applied.

use std::sync::Arc;

use leptos::prelude::*;

use crate::fleet::{Advice, Summary};
use crate::report::offers::changed_lines;
use crate::report::render;
use crate::web::blocks::{Blocks, Code};
use crate::web::browser;
use crate::web::controls::Fold;
use crate::web::store::use_store;
use crate::workbench::analysis::APPLIED;

/// `spec` is the one that the advice was tried on.
#[component]
pub fn SummaryView(summary: Arc<Summary>, spec: Arc<[u8]>) -> impl IntoView {
    let tone = match (summary.is_alarming(), summary.advice.is_empty()) {
        (true, _) => "error",
        (false, false) => "warning",
        (false, true) => "good",
    };
    let (headline, blocks, has_advice) =
        (summary.headline(), summary.details(), !summary.advice.is_empty());
    let advice = summary.advice.iter().map(|advice| piece_of_advice(advice, &spec)).collect_view();
    let summary = StoredValue::new(summary);
    let save_json =
        move |_| browser::download("fleet.json", render::json(&*summary.get_value()).as_bytes());
    let save_csv = move |_| {
        let mut bytes = Vec::new();
        if summary.get_value().write_csv(&mut bytes).is_ok() {
            browser::download("fleet.csv", &bytes);
        }
    };
    view! {
        <p class="verdict-card sentence fleet-headline" data-tone=tone>{headline}</p>
        <section id="advice" hidden=!has_advice>
            <h3>"What to change first"</h3>
            <ol>{advice}</ol>
        </section>
        <Blocks blocks/>
        <div class="actions">
            <button type="button" on:click=save_json>"Download JSON"</button>
            <button type="button" on:click=save_csv>"Download CSV"</button>
        </div>
    }
}

fn piece_of_advice(advice: &Advice, spec: &[u8]) -> AnyView {
    let store = use_store();
    let preview = (!advice.edits.is_empty()).then(|| {
        let changed = advice.apply(spec);
        let text = changed_lines(spec, &changed);
        let apply = move |_| {
            browser::focus("fleet");
            store.change(|desk| desk.change_spec(changed.clone()).telling(APPLIED));
        };
        view! {
            <Fold title="Preview the edit">
                <Code text/>
                <button type="button" class="primary" on:click=apply>"Apply"</button>
            </Fold>
        }
    });
    view! {
        <li>
            <strong>{advice.title.clone()}</strong>" "<span class="badge">{advice.effect()}</span>
            <p>{advice.grounds()}</p>
            {preview}
        </li>
    }
    .into_any()
}
