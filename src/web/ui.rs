//! Small pieces that the views share. Everything is set as text, never as markup.

use leptos::prelude::*;

use crate::report::blocks::Block;

pub fn button(
    label: impl Into<String>,
    class: &'static str,
    action: impl Fn() + 'static,
) -> AnyView {
    let label = label.into();
    view! { <button type="button" class=class on:click=move |_| action()>{label}</button> }
        .into_any()
}

/// A part of the page that is drawn again when what it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    draw.into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn text(words: impl Into<String>) -> AnyView {
    words.into().into_any()
}

pub fn node(
    tag: &'static str,
    class: &'static str,
    children: impl IntoIterator<Item = AnyView>,
) -> AnyView {
    let children: Vec<_> = children.into_iter().collect();
    leptos::html::custom(tag).class(class).child(children).into_any()
}

pub fn leaf(tag: &'static str, class: &'static str, words: impl Into<String>) -> AnyView {
    node(tag, class, [text(words)])
}

pub fn fold(title: impl Into<String>, is_open: bool, body: AnyView) -> AnyView {
    let title = title.into();
    view! { <details open=is_open><summary>{title}</summary>{body}</details> }.into_any()
}

pub fn checkbox(label: &str, is_on: Signal<bool>, set: impl Fn(bool) + 'static) -> AnyView {
    let input = view! { <input type="checkbox" prop:checked=is_on on:change=move |event| set(event_target_checked(&event))/> };
    node("label", "check", [input.into_any(), text(label)])
}

/// Each choice is a value and its label.
pub fn select(
    label: &str,
    choices: Vec<(String, String)>,
    current: Signal<String>,
    set: impl Fn(String) + 'static,
) -> AnyView {
    let option = move |(value, words): (String, String)| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || current.get() == own>{words}</option> }
    };
    let options: Vec<_> = choices.into_iter().map(option).collect();
    let input = view! { <select aria-label=label.to_owned() on:change=move |event| set(event_target_value(&event))>{options}</select> };
    node("label", "field", [leaf("span", "", label), input.into_any()])
}

pub fn file_button(
    label: &'static str,
    name: String,
    takes_folder: bool,
    take: Box<dyn Fn(Vec<gloo::file::File>)>,
) -> AnyView {
    let input = view! { <input type="file" multiple aria-label=name on:change=move |event| take(super::browser::chosen_files(&event))/> };
    node("label", "button", [text(label), input.attr("webkitdirectory", takes_folder).into_any()])
}

/// What scrolls must be within the keyboard's reach.
pub fn scroller(content: AnyView) -> AnyView {
    view! { <div class="scroller" tabindex="0">{content}</div> }.into_any()
}

pub fn table(header: &[impl AsRef<str>], rows: impl IntoIterator<Item = AnyView>) -> AnyView {
    let head = node(
        "thead",
        "",
        [node("tr", "", header.iter().map(|title| leaf("th", "", title.as_ref())))],
    );
    scroller(node("table", "", [head, node("tbody", "", rows)]))
}

pub fn code(lines: &str) -> AnyView {
    let line = |line: &str| {
        let class = [('+', "added"), ('-', "removed"), ('@', "quiet")]
            .into_iter()
            .find(|(mark, _)| lines.starts_with("@@") && line.starts_with(*mark));
        leaf("span", class.map_or("", |(_, class)| class), format!("{line}\n"))
    };
    node("pre", "", lines.lines().map(line))
}

pub fn blocks(blocks: &[Block]) -> AnyView {
    let draw = |block: &Block| match block {
        Block::Heading(words) => leaf("h3", "", words),
        Block::Lead(_, words) => leaf("p", "lead", words),
        Block::Paragraph(words) => leaf("p", "", words),
        Block::List(items) => node("ul", "", items.iter().map(|item| leaf("li", "", item))),
        Block::Table { header, rows } => table(
            header,
            rows.iter().map(|row| node("tr", "", row.iter().map(|cell| leaf("td", "", cell)))),
        ),
        Block::Code(lines) => code(lines),
    };
    node("div", "blocks", blocks.iter().map(draw))
}
