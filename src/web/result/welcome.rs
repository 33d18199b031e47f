//! What a newcomer sees.

use leptos::prelude::*;

use crate::web::examples::Examples;
use crate::web::ways::Ways;

#[component]
pub fn Welcome() -> impl IntoView {
    view! {
        <div class="welcome stack">
            <h2>"Why does a GPU get no BOINC tasks?"</h2>
            <Ways are_open=true/>
            <section><h3>"Try an example"</h3><Examples/></section>
        </div>
    }
}
