//! Many requests against the spec, with bars.

use std::sync::Arc;

use gloo::file::File;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::store::Store;
use super::ui::{self, button, leaf, live, node, nothing, text};
use super::{browser, job, what_if};
use crate::error::Result;
use crate::fleet::{Summary, Survey, Tally, may_be_request};
use crate::host::ProjectFiles;
use crate::report::render;
use crate::{Input, Server};

#[derive(Clone)]
enum Progress {
    Idle,
    /// Files done, and files in all.
    Reading(usize, usize),
    Done(Result<Arc<Summary>>),
}

pub fn view(store: Store) -> AnyView {
    // Only the handles are kept: the files are read again when the spec changes.
    let files = RwSignal::new_local(Vec::<File>::new());
    let (old_spec, old_server) =
        (RwSignal::new(None::<(String, Vec<u8>)>), RwSignal::new(String::new()));
    let (progress, round) = (RwSignal::new(Progress::Idle), StoredValue::new(0u32));
    Effect::new(move || {
        let files = files.get();
        if files.is_empty() {
            return;
        }
        let now =
            Input { documents: Vec::new(), ..job::input(&store.texts.get(), &store.options.get()) };
        let survey =
            survey(now, old_spec.get().map(|(_, bytes)| bytes), old_server.get().parse().ok());
        round.update_value(|round| *round += 1);
        let own = round.get_value();
        spawn_local(async move {
            let report = |state| (round.get_value() == own).then(|| progress.set(state)).is_some();
            let summary = match survey {
                Ok(survey) => Ok(Arc::new(Summary::new(
                    &survey,
                    tally(&survey, &files, &report).await,
                    false,
                ))),
                Err(error) => Err(error),
            };
            report(Progress::Done(summary));
        });
    });
    let on_drop = move |event: web_sys::DragEvent| {
        if let Some(dropped) = browser::dropped_files(&event) {
            spawn_local(async move { files.set(dropped.await) });
        }
    };
    let pick = |label: &'static str, takes_folder| {
        ui::file_button(
            label,
            label.to_owned(),
            takes_folder,
            Box::new(move |chosen| files.set(chosen)),
        )
    };
    let zone = view! {
        <div class="drop actions" on:drop=on_drop on:dragover=|event| event.prevent_default()>"Drop requests or their folder here"{pick("Choose files", false)}{pick("Choose a folder", true)}</div>
    };
    let take_old = move |chosen: Vec<File>| {
        spawn_local(async move {
            for file in chosen.iter().take(1) {
                browser::read(file).await.map_or_else(
                    |error| store.tell(&error.to_string()),
                    |bytes| old_spec.set(Some((file.name(), bytes))),
                );
            }
        });
    };
    let servers = std::iter::once((String::new(), "the same".to_owned()))
        .chain(Server::ALL.map(|server| (server.to_string(), server.to_string())));
    let chosen_old = live(move || {
        old_spec.get().map_or_else(nothing, |(name, _)| {
            button(format!("{name}  \u{2715} remove"), "chip", move || old_spec.set(None))
        })
    });
    let compare = [
        what_if::server(store),
        ui::select("Compare with server", servers.collect(), old_server.into(), move |name| {
            old_server.set(name)
        }),
        ui::file_button(
            "Compare with an old spec",
            "Compare with an old spec".to_owned(),
            false,
            Box::new(take_old),
        ),
        chosen_old,
    ];
    let intro = "See what the spec in its box does to all your hosts before you deploy it. A server with debug_req_reply_dir set keeps every request. \
        Each host counts once, by its newest request.";
    node(
        "section",
        "fleet stack",
        [
            leaf("h2", "", "Fleet"),
            leaf("p", "", intro),
            zone.into_any(),
            node("div", "actions", compare),
            live(move || outcome(progress.get())),
        ],
    )
}

fn survey(now: Input, old_spec: Option<Vec<u8>>, old_server: Option<Server>) -> Result<Survey> {
    let before = (old_spec.is_some() || old_server.is_some()).then(|| Input {
        files: ProjectFiles { spec: old_spec, ..Default::default() }.or(now.files.clone()),
        server: old_server.or(now.server),
        ..now.clone()
    });
    Survey::new(&now, before.as_ref())
}

/// Stops early once `report` says that a newer run has begun.
async fn tally(survey: &Survey, files: &[File], report: &dyn Fn(Progress) -> bool) -> Tally {
    let mut tally = Tally::default();
    for (done, file) in files.iter().enumerate() {
        if done % 25 == 0 && !report(Progress::Reading(done, files.len())) {
            break;
        }
        if may_be_request(&file.name()) {
            let raw: &web_sys::File = file.as_ref();
            tally.add_request(
                &file.name(),
                raw.last_modified() as u64,
                browser::read(file).await.and_then(|bytes| survey.examine_request(&bytes)),
            );
        } else {
            tally.skipped += 1;
        }
    }
    tally
}

fn meter(tag: &'static str, value: usize, most: usize) -> AnyView {
    let label = format!("{value} of {most}");
    leptos::html::custom(tag)
        .attr("value", value.to_string())
        .attr("max", most.max(1).to_string())
        .attr("aria-label", label)
        .into_any()
}

fn outcome(progress: Progress) -> AnyView {
    let summary = match progress {
        Progress::Idle => return nothing(),
        Progress::Reading(done, all) => {
            return node(
                "p",
                "progress",
                [text(format!("Reading file {done} of {all}")), meter("progress", done, all)],
            );
        }
        Progress::Done(Err(error)) => return leaf("p", "remark", error.to_string()),
        Progress::Done(Ok(summary)) => summary,
    };
    let mut parts = vec![ui::blocks(&summary.blocks())];
    let (for_json, for_csv) = (summary.clone(), summary.clone());
    let save_csv = move || {
        let mut bytes = Vec::new();
        let _ = for_csv.write_csv(&mut bytes).map(|()| browser::download("fleet.csv", &bytes));
    };
    let save_json = move || browser::download("fleet.json", render::json(&*for_json).as_bytes());
    parts.push(node(
        "div",
        "actions",
        [button("Download JSON", "", save_json), button("Download CSV", "", save_csv)],
    ));
    node("div", "stack", parts)
}
