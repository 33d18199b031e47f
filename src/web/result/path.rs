//! The five stages of a GPU's way to a task.

use leptos::prelude::*;

use crate::report::{Step, StepStatus};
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
        view! {
            <li data-status=step.status.to_string()>
                <span class="dot">{symbol}</span>
                <strong>{step.stage.word()}</strong>
                <span class="state">{step.status.word()}</span>
                <span class="note">{step.note}</span>
            </li>
        }
    };
    view! { <ol class="path" hidden=move || path.with(Vec::is_empty)>{move || path.get().into_iter().map(draw).collect_view()}</ol> }
}
