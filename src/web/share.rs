//! Links and copies, made only on request and previewed first.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::browser;
use super::job::{Options, Shared};
use super::store::{Analysis, Store, Tab};
use super::ui::{self, button, leaf, live, node, nothing};
use crate::Format;
use crate::stored;

/// Forums and mail programs break longer links.
const SAFE_LENGTH: usize = 2000;

pub fn open_links(store: Store) {
    let open = move || {
        let fragment = window().location().hash().unwrap_or_default();
        let Some(fragment) = fragment.strip_prefix('#').filter(|fragment| !fragment.is_empty())
        else {
            return;
        };
        store.tab.set(Tab::Result);
        match stored::from_fragment(fragment) {
            Ok(mut stored) => {
                let options = Options {
                    server: Some(stored.server.clone()),
                    settings: std::mem::take(&mut stored.settings),
                };
                let files = std::mem::take(&mut stored.files);
                let [spec, versions, preferences] =
                    [files.spec, files.app_versions, files.preferences]
                        .map(|text| text.unwrap_or_default().into_bytes());
                let host = if stored.host.is_some() || stored.config.is_some() {
                    stored.into_json().into_bytes()
                } else {
                    Vec::new()
                };
                store.replace_all([host, spec, versions, preferences], options);
            }
            // After the first analysis, which would otherwise overwrite the message.
            Err(error) => request_animation_frame(move || {
                store.analysis.set(Analysis::Failed(format!("{error}.")))
            }),
        }
    };
    open();
    gloo::events::EventListener::new(&window(), "hashchange", move |_| open()).forget();
}

pub fn view(store: Store) -> AnyView {
    let (dialog, is_open, with_project) =
        (NodeRef::<Dialog>::new(), RwSignal::new(false), RwSignal::new(true));
    let open = move |_| {
        is_open.set(true);
        let _ = dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    let copy = move |(label, format): (&str, Format)| {
        button(label, "", move || {
            store.copy(
                "the report",
                untrack(|| store.computed())
                    .map(|computed| computed.report.render(format))
                    .unwrap_or_default(),
            )
        })
    };
    let close = button("Close", "", move || {
        dialog.get_untracked().into_iter().for_each(|dialog| dialog.close())
    });
    let content = node(
        "div",
        "stack",
        [
            node("div", "box-head", [leaf("h2", "", "Share"), close]),
            leaf(
                "p",
                "",
                "Reports and links hold the hardware, what each project answered, and the plan classes. They hold no account key, user or computer name, address, id or comment.",
            ),
            node(
                "div",
                "actions",
                [
                    ("Copy as Markdown", Format::Markdown),
                    ("Copy as BBCode", Format::Bbcode),
                    ("Copy as JSON", Format::Json),
                ]
                .map(copy),
            ),
            leaf("h3", "", "Link"),
            ui::checkbox(
                "Include the project's files: spec, app versions, and the preferences that decide",
                with_project.into(),
                move |is_on| with_project.set(is_on),
            ),
            live(move || if is_open.get() { link(store, with_project.get()) } else { nothing() }),
            live(move || {
                leaf("p", "quiet", if is_open.get() { store.notice.get() } else { String::new() })
            }),
        ],
    );
    view! {
        <button type="button" disabled=move || store.computed().is_none() on:click=open>"Share"</button>
        <dialog node_ref=dialog aria-label="Share" on:close=move |_| is_open.set(false)>{content}</dialog>
    }
    .into_any()
}

fn link(store: Store, with_project: bool) -> AnyView {
    let Some(Shared { json: facts, left_out }) = store
        .computed()
        .and_then(|computed| Some(computed.facts.as_ref()?[usize::from(with_project)].clone()))
    else {
        return leaf("p", "", "A link needs the host's own text, not a saved report.");
    };
    let link = format!("{}#{}", browser::address(), stored::to_fragment(&facts));
    let warnings = [
        (
            link.len() > SAFE_LENGTH,
            "This link is over 2,000 characters, which some forums cut. The facts file holds the same, and opens like any paste.",
        ),
        (
            link.starts_with("file:"),
            "This page is a file on your computer. Put the part from # on behind a hosted copy's address, or send the facts file.",
        ),
        (
            facts.len() > crate::error::Limit::LINK.max,
            "This is over the limit of 4 MiB for a link, and would not open. Leave the project's files out.",
        ),
    ];
    let warnings = warnings
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, words)| words.to_owned())
        .chain(left_out.into_iter().map(|part| {
            format!(
                "The link lacks {}, so its reader may get another verdict, and is told so.",
                crate::words::left_out(part)
            )
        }))
        .map(|words| leaf("p", "remark", words));
    let preview = ui::scroller(leaf("pre", "preview", crate::source::prefix(&facts, 200_000)));
    let field =
        view! { <input id="link" readonly aria-label="Link" prop:value=link.clone()/> }.into_any();
    let save = button("Save the facts as a file", "", move || {
        browser::download("schedlens-facts.json", facts.as_bytes())
    });
    let actions = node(
        "div",
        "actions",
        [field, button("Copy link", "primary", move || store.copy("the link", link.clone())), save],
    );
    let intro = leaf(
        "p",
        "",
        "This is all that the link holds. Anyone who has it can read it, and it cannot be withdrawn.",
    );
    node("div", "stack", [intro, preview, actions].into_iter().chain(warnings))
}
