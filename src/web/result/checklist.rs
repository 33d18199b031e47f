//! The doctor's checklist, as far as a folder's files tell.

use leptos::prelude::*;

use super::findings::evidence;
use crate::report::{Checked, Finding, Mark};
use crate::web::store::use_store;

#[component]
pub fn Checklist() -> impl IntoView {
    let store = use_store();
    let lines = Memo::new(move |_| {
        let Some(computed) = store.computed() else { return Vec::new() };
        let with_finding = |line: &Checked| {
            let finding = computed.report.findings.iter().find(|own| own.message == line.text);
            (line.clone(), finding.map(|own| Finding { fix: None, ..own.clone() }))
        };
        computed.checklist.iter().map(with_finding).collect()
    });
    view! {
        <ul id="checklist" class="card" hidden=move || lines.with(Vec::is_empty)>
            {move || lines.get().into_iter().map(draw).collect_view()}
        </ul>
    }
}

fn draw((line, finding): (Checked, Option<Finding>)) -> impl IntoView {
    let (tone, symbol, spoken) = match line.mark {
        Mark::Ok => ("good", "\u{2713}", "Well"),
        Mark::Fault => ("error", "\u{2715}", "Fault"),
        Mark::Note => ("note", "\u{2013}", "Note"),
    };
    view! {
        <li data-tone=tone data-code=finding.as_ref().map(|own| own.code.clone())>
            <strong><span role="img" aria-label=spoken>{symbol}</span>{line.topic}</strong>
            <div><p>{line.text}</p><p class="lead">{line.step}</p>{finding.as_ref().map(evidence)}</div>
        </li>
    }
}
