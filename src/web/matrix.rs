//! Classes against hosts. A cell opens its trace.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::store::Store;
use super::ui::{self, leaf, live, node, nothing};
use super::{browser, evidence, trace};
use crate::case::Scenario;
use crate::case::gallery::gallery;
use crate::host::ProjectFiles;
use crate::plan::{Context, ServerView};
use crate::report::states::ClassAnswer;
use crate::report::{PlanClass, class_without_places};
use crate::{Input, Server};

const MOST_ROWS: usize = 200;

#[derive(Clone, PartialEq)]
pub struct Column {
    pub host: String,
    pub is_simulated: bool,
    pub classes: Vec<PlanClass>,
}

pub fn simulated(
    spec: Option<Vec<u8>>,
    app_versions: Option<Vec<u8>>,
    server: Server,
) -> Vec<Column> {
    let files = ProjectFiles { spec, app_versions, preferences: None };
    let input = Input { files, server: Some(server), ..Input::default() };
    let compiled = input.read_any().and_then(|(Scenario { project, .. }, _)| project.compile());
    let rules = compiled.map(|compiled| compiled.rules).unwrap_or_default();
    let context = Context::default();
    let column = |simulated: &crate::case::gallery::Simulated| {
        let view = ServerView::new(&simulated.host, server, &context);
        let classes = rules
            .iter()
            .take(MOST_ROWS)
            .map(|rules| class_without_places(&rules.decide(&view), &view));
        Column { host: simulated.name.clone(), is_simulated: true, classes: classes.collect() }
    };
    gallery().iter().map(column).collect()
}

pub fn view(store: Store) -> AnyView {
    // The table waits for the full analysis, so that the verdict is painted first.
    let settled = Memo::new(move |previous: Option<&Option<_>>| match store.computed() {
        Some(computed) if !computed.is_full => previous.cloned().flatten(),
        other => other,
    });
    let columns = Memo::new(move |_| {
        let Some(computed) = settled.get() else { return Arc::default() };
        let (report, [spec, versions]) = (&computed.report, computed.project.clone());
        let own = (!report.plan_classes.is_empty())
            .then(|| ("This host".to_owned(), report.plan_classes.clone()));
        let pasted = own
            .into_iter()
            .chain(computed.other_hosts.iter().cloned())
            .map(|(host, classes)| Column { host, is_simulated: false, classes });
        // A saved report does not hold the spec that its classes came from.
        let gallery = computed
            .facts
            .as_ref()
            .map(|_| simulated(spec, versions, report.server.parse().unwrap_or_default()));
        Arc::new(pasted.chain(gallery.into_iter().flatten()).collect::<Vec<_>>())
    });
    let behind_verdict = Memo::new(move |_| {
        settled.get().and_then(|computed| computed.report.verdict.class.clone())
    });
    let has_rows = Memo::new(move |_| {
        columns.with(|columns| columns.first().is_some_and(|first| !first.classes.is_empty()))
    });
    live(move || match has_rows.get() {
        true => node(
            "section",
            "",
            [
                leaf("h2", "", "Plan classes"),
                table(store, "matrix", columns, behind_verdict.into()),
            ],
        ),
        false => nothing(),
    })
}

/// Rows come from the first column. `id` keeps two tables on one page apart.
pub fn table(
    store: Store,
    id: &'static str,
    columns: Memo<Arc<Vec<Column>>>,
    preselected: Signal<Option<String>>,
) -> AnyView {
    let (shows_all, picked) = (RwSignal::new(false), RwSignal::new(None::<(String, usize)>));
    let is_folded = |columns: &[Column], class: &PlanClass| {
        !columns[0].is_simulated
            && class.for_other_hosts
            && columns[0].classes.iter().any(|other| !other.for_other_hosts)
    };
    let rows = Memo::new(move |_| {
        let columns = columns.get();
        let classes = columns.first().into_iter().flat_map(|first| &first.classes);
        classes
            .filter(|class| shows_all.get() || !is_folded(&columns, class))
            .take(MOST_ROWS)
            .map(|class| class.name.clone())
            .collect::<Vec<_>>()
    });
    let selected = Memo::new(move |_| {
        let rows = rows.get();
        let place = |(name, column): (String, usize)| {
            Some((rows.iter().position(|row| *row == name)?, column))
        };
        picked.get().and_then(place).or_else(|| place((preselected.get()?, 0))).unwrap_or((0, 0))
    });
    let class_at = move |(row, column): (usize, usize)| {
        let (columns, name) = (columns.get(), rows.with(|rows| rows.get(row).cloned())?);
        let column = columns.get(column)?;
        Some((column.host.clone(), column.classes.iter().find(|class| class.name == name)?.clone()))
    };
    let cell_id = move |(row, column): (usize, usize)| format!("{id}-{row}-{column}");
    let pick = move |cell: (usize, usize)| {
        if let Some((_, class)) = untrack(|| class_at(cell)) {
            evidence::choose(store, trace::deciding_places(&class));
            picked.set(Some((class.name, cell.1)));
        }
    };
    let on_click = move |event: web_sys::MouseEvent| {
        let target = event.target().and_then(|target| {
            target.dyn_into::<web_sys::Element>().ok()?.closest("td button").ok()?
        });
        let numbers = target.map(|button| {
            button.id().split('-').filter_map(|part| part.parse().ok()).collect::<Vec<usize>>()
        });
        if let Some(&[row, column]) = numbers.as_deref() {
            pick((row, column));
            // A click made by Enter has no count.
            if event.detail() == 0 {
                browser::focus(&format!("{id}-trace"));
            }
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let (row, column) = selected.get_untracked();
        let is_in_table = event_target::<web_sys::Element>(&event)
            .closest("td button")
            .is_ok_and(|cell| cell.is_some_and(|cell| cell.id().starts_with(id)));
        let next = match event.key().as_str() {
            "Escape" => (row, column),
            _ if !is_in_table => return,
            "ArrowUp" => (row.saturating_sub(1), column),
            "ArrowDown" => (row + 1, column),
            "ArrowLeft" => (row, column.saturating_sub(1)),
            "ArrowRight" => (row, column + 1),
            _ => return,
        };
        event.prevent_default();
        pick(next);
        browser::focus(&cell_id(next));
    };
    let grid = live(move || grid(id, &columns.get(), &rows.get(), selected));
    let folded = live(move || {
        match columns.with(|columns| {
            columns.first().map_or(0, |first| {
                first.classes.iter().filter(|class| is_folded(columns, class)).count()
            })
        }) {
            0 => nothing(),
            count => ui::checkbox(
                &format!("Also show {} for other GPUs", crate::words::count(count, "class")),
                shows_all.into(),
                move |is_on| shows_all.set(is_on),
            ),
        }
    });
    let opened = live(move || {
        class_at(selected.get())
            .map_or_else(nothing, |(host, class)| trace::view(store, &host, &class))
    });
    view! {
        <div class="matrix" on:click=on_click on:keydown=on_key>
            {grid}{folded}<div id=format!("{id}-trace") class="trace" tabindex="-1">{opened}</div>
        </div>
    }
    .into_any()
}

fn grid(id: &str, columns: &[Column], rows: &[String], selected: Memo<(usize, usize)>) -> AnyView {
    let title = |column: &Column| {
        node(
            "th",
            "",
            [
                ui::text(&column.host),
                leaf("small", "", if column.is_simulated { "simulated" } else { "pasted" }),
            ],
        )
    };
    let head =
        node("tr", "", std::iter::once(leaf("th", "", "Class")).chain(columns.iter().map(title)));
    let cell = |place: (usize, usize), column: &Column| {
        let Some(class) = column.classes.iter().find(|class| class.name == rows[place.0]) else {
            return node("td", "", []);
        };
        let tone: &str = class.tone().into();
        let answer = match class.state() {
            ClassAnswer::Accepted if class.books_gpu_as_cpu => "! Yes",
            ClassAnswer::Accepted => "\u{2713} Yes",
            ClassAnswer::Rejected => "\u{2715} No",
            ClassAnswer::Unknown => "? Unknown",
        };
        let booked = class
            .usage
            .as_ref()
            .map(|usage| if usage.resource == "cpu" { "on CPU" } else { "on GPU" });
        let reason = booked.or(class.reason.as_deref()).unwrap_or_default().to_owned();
        let is_selected = move || selected.get() == place;
        view! {
            <td>
                <button
                    type="button" id=format!("{id}-{}-{}", place.0, place.1) data-tone=tone
                    tabindex=move || if is_selected() { "0" } else { "-1" } aria-pressed=move || is_selected().to_string()
                >{answer}<small>{reason}</small></button>
            </td>
        }
        .into_any()
    };
    let row = |(row, name): (usize, &String)| {
        let name = view! { <th scope="row">{name.clone()}</th> }.into_any();
        node(
            "tr",
            "",
            std::iter::once(name).chain(
                columns.iter().enumerate().map(|(index, column)| cell((row, index), column)),
            ),
        )
    };
    node(
        "div",
        "scroller",
        [node(
            "table",
            "",
            [node("thead", "", [head]), node("tbody", "", rows.iter().enumerate().map(row))],
        )],
    )
}
