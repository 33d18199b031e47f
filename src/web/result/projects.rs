//! A row for each project. Choosing one makes the verdict and the reply about it.

use leptos::prelude::*;

use crate::report::Project;
use crate::report::blocks::{PROJECT_COLUMNS, project_cells};
use crate::web::blocks::{Table, titles};
use crate::web::store::use_store;
use crate::workbench::Desk;

#[component]
pub fn Projects() -> impl IntoView {
    let projects = use_store().part(|report| report.projects.clone());
    view! {
        <section id="projects" hidden=move || projects.with(Vec::is_empty)>
            <h2>"Projects"</h2>
            <Table header=titles(&PROJECT_COLUMNS)>
                {move || projects.get().into_iter().map(|project| view! { <Row project/> }).collect_view()}
            </Table>
        </section>
    }
}

#[component]
fn Row(project: Project) -> impl IntoView {
    let store = use_store();
    let tone = project.tone().name();
    let [name, asked, came, brief, actor] = project_cells(&project);
    let own_name = StoredValue::new(name.clone());
    let is_chosen = move || store.setting("project") == Some(own_name.get_value());
    let toggle = move |_| store.set("project", (!is_chosen()).then(|| own_name.get_value()));
    view! {
        <tr data-tone=tone>
            <th scope="row">
                <button type="button" class="link" disabled=move || store.desk.with(Desk::is_saved_report)
                    aria-pressed=move || is_chosen().to_string() on:click=toggle>{name}</button>
            </th>
            <td>{asked}</td>
            <td>{came}</td>
            <td class="outcome">{brief}</td>
            <td>{actor}</td>
        </tr>
    }
}
