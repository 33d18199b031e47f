//! The host's GPUs, and how each client and server groups an Apple one.

use leptos::prelude::*;

use crate::report::Grouping;
use crate::report::blocks::{self, GROUPING_COLUMNS};
use crate::web::blocks::{Blocks, Table, titles};
use crate::web::store::use_store;

#[component]
pub fn Gpus() -> impl IntoView {
    let store = use_store();
    let devices = store.part(blocks::devices);
    let grouping = store.part(|report| report.host.apple_grouping.clone());
    let rows = move || {
        let row = |cells: &[Grouping]| view! { <GroupingRow cells=cells.to_vec()/> };
        grouping.get().chunk_by(|one, next| one.client == next.client).map(row).collect_view()
    };
    view! {
        <section id="gpus" hidden=move || devices.with(Vec::is_empty)>
            <h2>"GPUs and their groups"</h2>
            {move || view! { <Blocks blocks=devices.get()/> }}
            <div class="grouping" hidden=move || grouping.with(Vec::is_empty)>
                <Table header=titles(&GROUPING_COLUMNS)>{rows}</Table>
            </div>
        </section>
    }
}

/// One client on each server.
#[component]
fn GroupingRow(cells: Vec<Grouping>) -> impl IntoView {
    let Grouping { client, reported_as, .. } = cells[0].clone();
    let cell = |cell: &Grouping| {
        view! { <td data-tone=cell.tone().name() class:current=cell.current>{blocks::grouping_cell(cell)}</td> }
    };
    view! { <tr><th scope="row">{client}</th><td><code>{reported_as}</code></td>{cells.iter().map(cell).collect_view()}</tr> }
}
