//! The core's blocks. Everything is set as text, never as markup.

use leptos::prelude::*;

use super::charts::{bars, columns};
use crate::report::blocks::Block;
use crate::report::render;

#[component]
pub fn Blocks(blocks: Vec<Block>) -> impl IntoView {
    view! { <div class="blocks">{blocks.into_iter().map(draw).collect_view()}</div> }
}

fn draw(block: Block) -> AnyView {
    match block {
        Block::Heading(words) => view! { <h3>{words}</h3> }.into_any(),
        Block::Lead(severity, words) => {
            let tone = severity.map(|severity| severity.word());
            view! { <p class="lead" data-tone=tone>{words}</p> }.into_any()
        }
        Block::Paragraph(words) => view! { <p>{words}</p> }.into_any(),
        Block::List(items) => {
            let item = |words| view! { <li>{words}</li> };
            view! { <ul>{items.into_iter().map(item).collect_view()}</ul> }.into_any()
        }
        Block::Table { header, rows } => {
            let cell = |words| view! { <td>{words}</td> };
            let row = move |cells: Vec<String>| view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> };
            view! { <Table header>{rows.into_iter().map(row).collect_view()}</Table> }.into_any()
        }
        Block::Checklist(lines) => {
            view! { <Code text=render::checklist(&lines, false)/> }.into_any()
        }
        Block::Chart(chart) if chart.is_over_time => columns(&chart),
        Block::Chart(chart) => bars(&chart),
        Block::Code(text) => view! { <Code text/> }.into_any(),
    }
}

pub fn titles(words: &[&str]) -> Vec<String> {
    words.iter().map(|&title| title.to_owned()).collect()
}

/// What scrolls must be within the keyboard's reach.
#[component]
pub fn Table(header: Vec<String>, children: Children) -> impl IntoView {
    // A phone shows each row as a list, with these before its cells.
    let label = |(title, column): (&String, usize)| {
        format!("--column-{column}: \"{}\";", title.replace(['"', '\\', '\n', '\r', '\u{c}'], ""))
    };
    let labels: String = header.iter().zip(1..).map(label).collect();
    view! {
        <div class="scroller rows" tabindex="0">
            <table style=labels>
                <thead><tr>{header.into_iter().map(|title| view! { <th>{title}</th> }).collect_view()}</tr></thead>
                <tbody>{children()}</tbody>
            </table>
        </div>
    }
}

#[component]
pub fn Code(text: String) -> impl IntoView {
    let is_diff = text.starts_with("@@");
    let line = |line: &str| {
        let class = match line.chars().next().filter(|_| is_diff) {
            Some('+') => "added",
            Some('-') => "removed",
            Some('@') => "quiet",
            _ => "",
        };
        view! { <span class=class>{format!("{line}\n")}</span> }
    };
    view! { <pre>{text.lines().map(line).collect_view()}</pre> }
}

/// Something that the user should not miss.
#[component]
pub fn Remarks(#[prop(into)] texts: Signal<Vec<String>>) -> impl IntoView {
    move || {
        texts.get().into_iter().map(|words| view! { <p class="remark">{words}</p> }).collect_view()
    }
}
