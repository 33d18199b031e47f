//! The five stages of a GPU's way to a task.

use leptos::prelude::*;

use crate::report::StepStatus;
use crate::report::{Stage, Step};
use crate::web::store::use_store;

#[component]
pub fn Path() -> impl IntoView {
    let path = use_store().part(|report| report.path.clone());
    let draw = |step: Step| {
        let symbol = match step.status {
            StepStatus::Passed => "\u{2713}",
            StepStatus::Stopped => "\u{2715}",
            StepStatus::Unknown => "?",
            StepStatus::Unchecked => "\u{2013}",
            StepStatus::NotReached => "",
        };
        let state = step.status.word();
        view! { <PathStep stage=step.stage symbol=symbol.to_owned() status=step.status.to_string() state note=step.note/> }
    };
    view! { <ol class="path" hidden=move || path.with(Vec::is_empty)>{move || path.get().into_iter().map(draw).collect_view()}</ol> }
}

#[component]
pub fn PathStep(
    stage: Stage,
    symbol: String,
    status: String,
    state: &'static str,
    note: String,
) -> impl IntoView {
    view! {
        <li data-status=status>
            <span class="dot">{symbol}</span>
            <strong>{stage.word()}</strong>
            <span class="state">{state}</span>
            <span class="note">{note}</span>
        </li>
    }
}
