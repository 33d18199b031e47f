//! The verdict, the path of the GPU, and the sections that fold away.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::projects::Projects;
use super::reply::Reply;
use super::store::{Analysis, Store};
use super::ui::{self, leaf, live, node, nothing, text};
use super::{findings, matrix, start, what_if};
use crate::Report;
use crate::report::blocks::{self, Block, Extent};
use crate::report::states::StepStatus;
use crate::report::{Step, Tone};

pub fn view(store: Store) -> AnyView {
    let is_empty = Memo::new(move |_| {
        store.analysis.with(|outcome| matches!(outcome, Analysis::Empty)) && !store.is_busy.get()
    });
    let body = move || match is_empty.get() {
        true => start::welcome(store),
        false => node(
            "div",
            "stack",
            [
                live(move || progress(store)),
                verdict(store),
                view! { <Projects store/> }.into_any(),
                view! { <div class="sections"><Reply store/></div> }.into_any(),
                findings::view(store),
                section(store, "What would make it eligible", true, blocks::remedies),
                what_if::view(store),
                matrix::view(store),
                details(store),
            ],
        ),
    };
    node("div", "", [announcement(store), live(body)])
}

fn progress(store: Store) -> AnyView {
    if !store.is_busy.get() {
        return nothing();
    }
    let size = store.texts.with(|texts| texts.iter().map(|text| text.len()).sum::<usize>());
    node(
        "label",
        "progress",
        [
            text(format!("Reading {} MB", crate::words::figure(size as f64 / 1e6, 1))),
            node("progress", "", []),
        ],
    )
}

/// A screen reader hears the verdict once typing pauses.
fn announcement(store: Store) -> AnyView {
    let spoken = RwSignal::new(String::new());
    Effect::new(move |_: Option<Timeout>| {
        let sentence = store
            .computed()
            .map(|computed| computed.report.verdict.sentence.clone())
            .unwrap_or_default();
        Timeout::new(700, move || spoken.set(sentence))
    });
    view! { <p class="spoken" aria-live="polite">{spoken}</p> }.into_any()
}

pub fn step(status: &str, symbol: &str, title: &str, state: &str, note: &str) -> AnyView {
    let parts = vec![
        leaf("span", "dot", symbol),
        leaf("strong", "", title),
        leaf("span", "state", state),
        leaf("span", "note", note),
    ];
    view! { <li data-status=status.to_owned()>{parts}</li> }.into_any()
}

fn path_step(one: &Step) -> AnyView {
    let symbol = match one.state() {
        StepStatus::Passed => "\u{2713}",
        StepStatus::Stopped => "\u{2715}",
        StepStatus::Unknown => "?",
        StepStatus::Unchecked => "\u{2013}",
        StepStatus::NotReached => "",
    };
    step(&one.status, symbol, one.stage.word(), one.state().word(), &one.note)
}

fn verdict(store: Store) -> AnyView {
    let head = Memo::new(move |_| match store.analysis.get() {
        Analysis::Done(computed) => Ok((
            computed.report.verdict.clone(),
            computed.report.path.clone(),
            computed.report.server.clone(),
        )),
        Analysis::Failed(cause) => Err(cause),
        Analysis::Empty => Err(String::new()),
    });
    let tone = move || <&str>::from(head.get().map_or(Tone::Error, |(verdict, ..)| verdict.tone()));
    let content = live(move || match head.get() {
        Ok((verdict, path, server)) => {
            let basis = match &verdict.project {
                Some(project) if verdict.seen => format!(" at {project}"),
                None if verdict.seen => String::new(),
                _ => format!(" on server {server}"),
            };
            let heading = node("h2", "", [text(verdict.headline()), leaf("span", "quiet", basis)]);
            let path = if path.is_empty() {
                nothing()
            } else {
                node("ol", "path", path.iter().map(path_step))
            };
            let who_acts =
                verdict.who_acts().map_or_else(nothing, |words| leaf("p", "quiet", words));
            node("div", "", [heading, leaf("p", "sentence", verdict.sentence), who_acts, path])
        }
        Err(cause) => {
            let cause = crate::words::capitalised(cause.trim_start_matches("paste: "));
            node(
                "div",
                "",
                [
                    leaf("h2", "", "This could not be analysed"),
                    view! { <p class="cause" role="alert">{cause}</p> }.into_any(),
                ],
            )
        }
    });
    let is_hidden = move || head.with(|head| head.as_ref().is_err_and(String::is_empty));
    view! { <section id="verdict" tabindex="-1" data-tone=tone hidden=is_hidden>{content}</section> }.into_any()
}

/// Drawn again only when its own content changes, and left as open as the user had it.
fn section(
    store: Store,
    title: &'static str,
    starts_open: bool,
    content: fn(&Report) -> Vec<Block>,
) -> AnyView {
    let blocks = Memo::new(move |_| {
        store.computed().map(|computed| content(&computed.report)).unwrap_or_default()
    });
    let has_content = Memo::new(move |_| !blocks.with(Vec::is_empty));
    live(move || match has_content.get() {
        true => {
            ui::fold(title, starts_open, live(move || blocks.with(|blocks| ui::blocks(blocks))))
        }
        false => nothing(),
    })
}

fn details(store: Store) -> AnyView {
    node(
        "div",
        "sections",
        [
            section(store, "GPUs and their groups", true, blocks::gpus),
            section(store, "App versions: what is sent", true, |report| {
                blocks::dispatch(report, Extent::Relevant)
            }),
            section(store, "Every app version", false, |report| {
                blocks::dispatch(report, Extent::All)
            }),
            section(store, "On each server version", false, blocks::servers),
            section(store, "Will the application find the GPU?", false, |report| {
                blocks::apps(report, Extent::All)
            }),
            section(store, "Assumptions", false, |report| {
                vec![Block::List(report.assumptions.clone())]
            }),
        ],
    )
}
