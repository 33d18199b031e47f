//! What a newcomer sees.

use leptos::prelude::*;

use super::path::PathStep;
use crate::report::Stage;
use crate::web::examples::Examples;

const STAGE_NOTES: [&str; 5] =
    ["by the driver", "by the client", "accepts it", "by the scheduler", "finds the device"];

#[component]
pub fn Welcome() -> impl IntoView {
    let step = |((stage, note), number): ((Stage, &str), u8)| {
        view! { <PathStep stage symbol=number.to_string() status="unchecked".to_owned() state="" note=note.to_owned()/> }
    };
    view! {
        <div class="welcome stack">
            <h2>"Why does this host get no GPU work?"</h2>
            <p>
                "Paste what a volunteer sent, and your spec if you have one. schedlens follows the GPU through the client "
                "and the scheduler, names the stage where work stops, and offers fixes that it has checked."
            </p>
            <ol class="path">{Stage::ALL.into_iter().zip(STAGE_NOTES).zip(1..).map(step).collect_view()}</ol>
            <section><h3>"Try an example"</h3><Examples/></section>
            <p class="quiet">"A request holds the volunteer's account key. It stays in this page, and goes into no report or link."</p>
        </div>
    }
}
