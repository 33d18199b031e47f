//! Projects by GPUs, with all current problems. Choosing a project makes the verdict and the reply about it.

use leptos::prelude::*;

use crate::report::blocks::project_cells;
use crate::report::{Actor, GpuAtProject, Problem, ProblemState, Project};
use crate::web::blocks::Table;
use crate::web::store::use_store;
use crate::workbench::Desk;

#[component]
pub fn Projects() -> impl IntoView {
    let projects = use_store().part(|report| report.projects.clone());
    let table = move || {
        let projects = projects.get();
        let name = |gpu: &GpuAtProject| gpu.name.clone().unwrap_or("GPU".to_owned());
        let gpus: Vec<_> = projects.first()?.gpus.iter().map(name).collect();
        let header = [
            vec!["Project".to_owned()],
            if gpus.is_empty() { vec!["GPU".to_owned()] } else { gpus },
        ]
        .concat();
        let rows = projects.into_iter().map(|project| view! { <Row project/> }).collect_view();
        Some(
            view! { <section id="projects"><h2>"Projects"</h2><Table header>{rows}</Table></section> },
        )
    };
    view! { {table} }
}

#[component]
fn Row(project: Project) -> impl IntoView {
    let store = use_store();
    let [name, asked, came, brief, _] = project_cells(&project);
    let last_request = match (&project.asked, &project.came) {
        (None, None) => String::new(),
        _ => format!("Last asked for: {asked}. Came: {came}."),
    };
    let own_name = StoredValue::new(name.clone());
    let is_chosen = move || store.setting("project") == Some(own_name.get_value());
    let toggle = move |_| store.set("project", (!is_chosen()).then(|| own_name.get_value()));
    view! {
        <tr>
            <th scope="row">
                <button type="button" class="link" disabled=move || store.desk.with(Desk::is_saved_report)
                    aria-pressed=move || is_chosen().to_string() on:click=toggle>{name}</button>
                <small>{last_request}</small>
            </th>
            // A report of the first releases has no GPUs of a project.
            {project.gpus.is_empty().then(|| view! { <td>{brief}</td> })}
            {project.gpus.iter().map(cell).collect_view()}
        </tr>
    }
}

fn cell(gpu: &GpuAtProject) -> impl IntoView + use<> {
    let line = |brief: &str, actor: Actor| {
        let who = (actor != Actor::Nobody).then(|| format!("for the {}", actor.word()));
        view! { <div><span class="outcome">{brief.to_owned()}</span>" "<span class="quiet">{who}</span></div> }
    };
    let is_current = |problem: &&Problem| problem.state == ProblemState::Current;
    let mut lines: Vec<_> =
        gpu.problems.iter().filter(is_current).map(|own| line(&own.brief, own.actor)).collect();
    if lines.is_empty() {
        lines.push(line(&gpu.brief, Actor::Nobody));
    }
    view! { <td data-tone=gpu.tone().name()>{lines}</td> }
}
