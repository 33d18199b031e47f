//! A fleet's summary, with bars.

use std::sync::Arc;

use leptos::prelude::*;

use crate::fleet::{Count, MOST_LISTED, Summary, more_than_listed, weight};
use crate::report::blocks::Block;
use crate::report::render;
use crate::web::blocks::{Blocks, Table, titles};
use crate::web::browser;

#[component]
pub fn SummaryView(summary: Arc<Summary>) -> impl IntoView {
    let headline = summary.headline();
    let tone = if summary.is_alarming() { "error" } else { "good" };
    let classes = vec![Block::Heading("Classes".to_owned()), summary.class_table()];
    let blocks = [summary.lint(), summary.changes(), classes].concat();
    let mut breakdowns = Vec::new();
    for breakdown in summary.breakdowns() {
        if !breakdown.counts.is_empty() {
            let header = titles(&[breakdown.title, summary.hosts_title()]);
            breakdowns
                .push(view! { <Bars header counts=breakdown.counts.to_vec() all=summary.hosts/> });
        }
    }
    let footnotes = summary.footnotes();
    let summary = StoredValue::new(summary);
    let save_json =
        move |_| browser::download("fleet.json", render::json(&*summary.get_value()).as_bytes());
    let save_csv = move |_| {
        let mut bytes = Vec::new();
        if summary.get_value().write_csv(&mut bytes).is_ok() {
            browser::download("fleet.csv", &bytes);
        }
    };
    view! {
        <p class="verdict-card sentence fleet-headline" data-tone=tone>{headline}</p>
        <Blocks blocks/>
        <div class="breakdowns">{breakdowns}</div>
        <Blocks blocks=footnotes/>
        <div class="actions">
            <button type="button" on:click=save_json>"Download JSON"</button>
            <button type="button" on:click=save_csv>"Download CSV"</button>
        </div>
    }
}

#[component]
fn Bars(header: Vec<String>, counts: Vec<Count>, all: usize) -> impl IntoView {
    let more: Vec<_> = more_than_listed(counts.len()).into_iter().collect();
    let row = move |count: Count| {
        view! {
            <tr>
                <td>{count.name}</td>
                <td class="bar">
                    <meter value=count.hosts.to_string() max=all.to_string() aria-label=format!("{} of {all}", count.hosts)></meter>
                    {weight(count.hosts, count.credit_share)}
                </td>
            </tr>
        }
    };
    view! {
        <div>
            <Table header>{counts.into_iter().take(MOST_LISTED).map(row).collect_view()}</Table>
            <Blocks blocks=more/>
        </div>
    }
}
