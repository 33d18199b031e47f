//! A row for each project. Choosing one makes the verdict and the reply about it.

use leptos::prelude::*;

use super::store::Store;
use crate::report::Project;
use crate::report::blocks::{PROJECT_COLUMNS, project_cells};

#[component]
pub fn Projects(store: Store) -> impl IntoView {
    let projects = Memo::new(move |_| {
        store.computed().map(|computed| computed.report.projects.clone()).unwrap_or_default()
    });
    let rows = move || {
        projects.get().into_iter().map(|project| view! { <Row store project/> }).collect_view()
    };
    view! {
        <Show when=move || !projects.with(Vec::is_empty)>
            <section id="projects">
                <h2>"Projects"</h2>
                <div class="scroller" tabindex="0">
                    <table>
                        <thead><tr>{PROJECT_COLUMNS.map(|title| view! { <th>{title}</th> })}</tr></thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div>
            </section>
        </Show>
    }
}

#[component]
fn Row(store: Store, project: Project) -> impl IntoView {
    let tone: &str = project.tone().into();
    let [name, asked, came, brief, actor] = project_cells(&project);
    let own_name = StoredValue::new(name.clone());
    let is_chosen = move || store.setting("project") == Some(own_name.get_value());
    let toggle = move |_| store.set("project", (!is_chosen()).then(|| own_name.get_value()));
    view! {
        <tr data-tone=tone>
            <th scope="row">
                <button type="button" class="link" aria-pressed=move || is_chosen().to_string() on:click=toggle>{name}</button>
            </th>
            <td>{asked}</td>
            <td>{came}</td>
            <td class="outcome">{brief}</td>
            <td>{actor}</td>
        </tr>
    }
}
