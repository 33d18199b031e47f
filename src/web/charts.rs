//! The core's charts.

use leptos::prelude::*;

use super::blocks::{Blocks, Table};
use super::controls::Fold;
use crate::report::blocks::{Chart, ChartRow};

fn rectangle(tone: &'static str, place: [f64; 4]) -> impl IntoView {
    let [x, y, width, height] = place.map(|number| number.to_string());
    view! { <rect class=tone x=x y=y width=width height=height/> }
}

pub fn bars(chart: &Chart) -> AnyView {
    let row = |row: &ChartRow| {
        let cells = row.texts().into_iter().map(|words| view! { <td>{words}</td> }).collect_view();
        let parts = chart
            .segments(row)
            .into_iter()
            .map(|part| rectangle(part.tone, [part.start, 0.0, part.length, 1.0]));
        view! {
            <tr>
                {cells}
                <td class="bar"><svg viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">{parts.collect_view()}</svg></td>
            </tr>
        }
    };
    let (header, rows) = (chart.header.clone(), chart.rows.iter().map(row).collect_view());
    view! { <Table header>{rows}</Table> }.into_any()
}

pub fn columns(chart: &Chart) -> AnyView {
    let parts = chart.rows.iter().enumerate().flat_map(|(place, row)| {
        let parts = chart.segments(row).into_iter();
        parts.map(move |part| {
            rectangle(part.tone, [place as f64, 100.0 - part.start - part.length, 0.9, part.length])
        })
    });
    let legend = chart
        .legend()
        .map(|(name, tone)| view! { <span class=format!("key {tone}")>{name.clone()}</span> });
    let blocks = vec![chart.table()];
    view! {
        <figure class="columns">
            <svg viewBox=format!("0 0 {} 100", chart.rows.len()) preserveAspectRatio="none" aria-hidden="true">{parts.collect_view()}</svg>
            <figcaption>{legend.collect_view()}{chart.caption()}</figcaption>
        </figure>
        <Fold title="As a table"><Blocks blocks/></Fold>
    }
    .into_any()
}
