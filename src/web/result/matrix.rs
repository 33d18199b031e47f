//! Classes against hosts. A cell opens its trace.

use std::sync::Arc;

use leptos::prelude::*;

use super::trace::{Trace, deciding_places};
use crate::report::PlanClass;
use crate::web::browser;
use crate::web::controls::{Checkbox, Choice, Select};
use crate::web::store::use_store;
use crate::words::count;
use crate::workbench::matrix::{Cell, Column, MOST_ROWS, Matrix, Table};

#[derive(Clone, Copy, PartialEq, Default)]
struct Position {
    row: usize,
    column: usize,
}

/// It outlasts a position, since rows and columns come and go.
#[derive(Clone)]
struct CellName {
    class: String,
    host: String,
}

impl CellName {
    fn position_in(&self, table: &Table) -> Option<Position> {
        Some(Position {
            row: table.row_of(&self.class)?,
            column: table.columns.iter().position(|column| column.host == self.host)?,
        })
    }
}

/// Shared by the parts of one matrix.
#[derive(Clone, Copy)]
struct Grid {
    id: &'static str,
    table: Memo<Table>,
    picked: RwSignal<Option<CellName>>,
    selected: Memo<Position>,
}

impl Grid {
    fn cell_id(self, at: Position) -> String {
        format!("{}-{}-{}", self.id, at.row, at.column)
    }

    fn at(self, at: Position) -> Option<(Column, PlanClass)> {
        let column = self.table.with(|table| table.columns.get(at.column).cloned())?;
        let class = column.classes.get(at.row)?.clone()?;
        Some((Column { classes: Vec::new(), ..column }, class))
    }

    fn pick(self, at: Position) -> Option<PlanClass> {
        let (column, class) = untrack(|| self.at(at))?;
        self.picked.set(Some(CellName { class: class.name.clone(), host: column.host }));
        Some(class)
    }
}

/// The ids keep two matrices on one page apart.
#[component]
pub fn MatrixView(
    id: &'static str,
    trace_id: &'static str,
    title: &'static str,
    #[prop(into)] matrix: Signal<Arc<Matrix>>,
    #[prop(optional)] preselected: Option<Signal<Option<String>>>,
) -> impl IntoView {
    let shows_all = RwSignal::new(false);
    let picked = RwSignal::new(None::<CellName>);
    let table = Memo::new(move |_| matrix.get().table(shows_all.get()));
    let selected = Memo::new(move |_| {
        table.with(|table| {
            let by_user = picked.get().and_then(|name| name.position_in(table));
            let by_verdict =
                || Some(Position { row: table.row_of(&preselected?.get()?)?, column: 0 });
            by_user.or_else(by_verdict).unwrap_or_default()
        })
    });
    let grid = Grid { id, table, picked, selected };
    let others = move || table.with(|table| table.for_other_gpus);
    let over_limit = move || {
        let more = table.with(|table| table.over_limit);
        (more > 0).then(|| {
            format!(
                "These are the first {MOST_ROWS} classes. The findings cover the other {more} too."
            )
        })
    };
    let return_to_cell = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            browser::focus(&grid.cell_id(selected.get()));
        }
    };
    let opened = Memo::new(move |_| grid.at(selected.get()));
    view! {
        <section class="matrix" hidden=move || table.with(|table| table.rows.is_empty())>
            <h2>{title}</h2>
            <HostChoice grid/>
            <div class="scroller">{move || view! { <Cells grid table=table.get() trace_id/> }}</div>
            <p class="remark">{over_limit}</p>
            <div hidden=move || others() == 0>
                <Checkbox label=Signal::derive(move || format!("Also show {} for other processors", count(others(), "class")))
                    is_on=shows_all on_change=Callback::new(move |is_on| shows_all.set(is_on))/>
            </div>
            <div id=trace_id class="trace" tabindex="-1" on:keydown=return_to_cell>
                {move || opened.get().map(|(column, class)| view! { <Trace column class id=trace_id/> })}
            </div>
        </section>
    }
}

/// A phone shows one host at a time.
#[component]
fn HostChoice(grid: Grid) -> impl IntoView {
    let choice = |(index, column): (usize, &Column)| {
        Choice::new(index, format!("{} ({})", column.host, column.note()))
    };
    let choices = Signal::derive(move || {
        grid.table.with(|table| table.columns.iter().enumerate().map(choice).collect::<Vec<_>>())
    });
    let on_change = Callback::new(move |index: String| {
        grid.pick(Position { column: index.parse().unwrap_or_default(), ..grid.selected.get() });
    });
    view! {
        <div class="narrow-only">
            <Select label="For host" choices current=Signal::derive(move || grid.selected.get().column.to_string()) on_change/>
        </div>
    }
}

#[component]
fn Cells(grid: Grid, table: Table, trace_id: &'static str) -> impl IntoView {
    let heading = |(index, column): (usize, &Column)| {
        view! {
            <th scope="col" class:other-host=move || grid.selected.get().column != index>{column.host.clone()}<small>{column.note()}</small></th>
        }
    };
    let row = |(row, name): (usize, &String)| {
        let cell = |(column, own): (usize, &Column)| {
            view! { <CellButton grid at=Position { row, column } cell=own.classes[row].as_ref().map(Cell::of) trace_id/> }
        };
        view! { <tr><th scope="row">{name.clone()}</th>{table.columns.iter().enumerate().map(cell).collect_view()}</tr> }
    };
    view! {
        <table>
            <thead><tr><th scope="col">"Class"</th>{table.columns.iter().enumerate().map(heading).collect_view()}</tr></thead>
            <tbody>{table.rows.iter().enumerate().map(row).collect_view()}</tbody>
        </table>
    }
}

#[component]
fn CellButton(
    grid: Grid,
    at: Position,
    cell: Option<Cell>,
    trace_id: &'static str,
) -> impl IntoView {
    let store = use_store();
    let pick = move |at| {
        if let Some(class) = grid.pick(at) {
            store.mark(deciding_places(&class));
        }
    };
    let on_click = move |event: web_sys::MouseEvent| {
        pick(at);
        // A click made by Enter has no count.
        if event.detail() == 0 {
            browser::focus(trace_id);
        }
        browser::reveal_soon(trace_id);
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowUp" => Position { row: at.row.saturating_sub(1), ..at },
            "ArrowDown" => Position { row: at.row + 1, ..at },
            "ArrowLeft" => Position { column: at.column.saturating_sub(1), ..at },
            "ArrowRight" => Position { column: at.column + 1, ..at },
            _ => return,
        };
        event.prevent_default();
        pick(next);
        browser::focus(&grid.cell_id(next));
    };
    let is_selected = move || grid.selected.get() == at;
    let button = |cell: Cell| {
        view! {
            <button type="button" id=grid.cell_id(at) data-tone=cell.tone.name()
                tabindex=move || if is_selected() { "0" } else { "-1" } aria-pressed=move || is_selected().to_string()
                on:click=on_click on:keydown=on_key>{cell.answer}<small>{cell.reason}</small></button>
        }
    };
    view! { <td class:other-host=move || grid.selected.get().column != at.column>{cell.map(button)}</td> }
}
