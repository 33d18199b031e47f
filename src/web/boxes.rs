//! The boxes that take pasted, dropped or chosen text.

use gloo::file::File;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::store::{LARGE, Slot, Store, Tab};
use super::ui::{self, button, fold, leaf, live, node, nothing};
use super::{browser, evidence, job, start};
use crate::read::{Kind, app_versions};
use crate::report::blocks;
use crate::source::{SourceId, Text};

/// Its element id, label and placeholder.
pub fn wording(slot: Slot) -> [&'static str; 3] {
    match slot {
        Slot::Host => [
            "host",
            "Host: request or log",
            "Paste or drop a scheduler request, a <coproc> block, an event log, scheduler.log, clinfo or a probe. Several at once are fine.",
        ],
        Slot::Spec => {
            ["spec", "plan_class_spec.xml", "Optional. Without it, BOINC's built-in classes apply."]
        }
        Slot::AppVersions => [
            "versions",
            "App versions",
            "The project's applications page, or the output of the query below.",
        ],
        Slot::Preferences => [
            "preferences",
            "Volunteer's project preferences",
            "Optional: the project_prefs column of the user table.",
        ],
    }
}

pub fn view(store: Store) -> AnyView {
    let query = [
        text_box(store, Slot::AppVersions),
        ui::code(app_versions::QUERY),
        button("Copy the query", "", move || {
            store.copy("the query", app_versions::QUERY.to_owned())
        }),
        text_box(store, Slot::Preferences),
    ];
    let has_versions = Memo::new(move |_| !store.text(Slot::AppVersions).is_empty());
    let dispatch = view! {
        <details prop:open=move || has_versions.get()><summary>"App versions and preferences: is a task really sent?"</summary>{node("div", "stack", query)}</details>
    };
    let show = button("Show the result", "primary narrow-only", move || store.tab.set(Tab::Result));
    let examples = node("div", "narrow-only", [start::examples(store)]);
    let parts = [
        text_box(store, Slot::Host),
        text_box(store, Slot::Spec),
        show,
        dispatch.into_any(),
        fold("Where do I find this?", false, start::where_to_find()),
        examples,
    ];
    node("div", "inputs stack", parts)
}

fn text_box(store: Store, slot: Slot) -> AnyView {
    let [id, label, placeholder] = wording(slot);
    let bytes = Memo::new(move |_| store.text(slot));
    let is_held = move || bytes.with(|bytes| bytes.len() > LARGE);
    let scroll = RwSignal::new((0, 0));
    let on_input = move |event| {
        let typed = event_target_value(&event).into_bytes();
        if untrack(is_held) || typed.len() > LARGE {
            store.put(slot, typed)
        } else {
            store.type_in(slot, typed)
        }
    };
    // A box takes seconds to lay out megabytes, so those never enter it.
    let on_paste = move |event: web_sys::ClipboardEvent| {
        let pasted = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        if let Some(pasted) = pasted.filter(|pasted| pasted.len() > LARGE) {
            event.prevent_default();
            store.put(slot, pasted.into_bytes());
        }
    };
    let on_drop = move |event: web_sys::DragEvent| {
        if let Some(files) = browser::dropped_files(&event) {
            spawn_local(async move { load(store, slot, files.await).await });
        }
    };
    let on_scroll = move |event| {
        let area: web_sys::Element = event_target(&event);
        scroll.set((area.scroll_left(), area.scroll_top()));
    };
    let area = view! {
        <textarea
            id=id wrap="off" spellcheck="false" autocomplete="off" autocapitalize="off"
            placeholder=move || if is_held() { "The text is too long to edit here. Its lines that matter are below." } else { placeholder }
            prop:value=move || if is_held() { String::new() } else { String::from_utf8_lossy(&bytes.get()).into_owned() }
            on:input=on_input on:paste=on_paste on:drop=on_drop on:scroll=on_scroll on:dragover=|event| event.prevent_default()
        ></textarea>
    };
    let choose = ui::file_button(
        "Open file",
        format!("Open file: {label}"),
        false,
        Box::new(move |files| spawn_local(load(store, slot, files))),
    );
    let has_spec = Memo::new(move |_| slot == Slot::Spec && !bytes.get().is_empty());
    let save = live(move || {
        if has_spec.get() {
            button("Download", "", move || browser::download(label, &bytes.get_untracked()))
        } else {
            nothing()
        }
    });
    let heading =
        node("div", "box-head", [view! { <label for=id>{label}</label> }.into_any(), save, choose]);
    let editor =
        node("div", "editor", [evidence::underlines(store, slot, scroll), area.into_any()]);
    node(
        "section",
        "box",
        [heading, editor, live(move || status(store, slot)), evidence::folded(store, slot)],
    )
}

async fn load(store: Store, slot: Slot, files: Vec<File>) {
    let mut parts = Vec::new();
    for file in files.iter().take(if slot == Slot::Host { 64 } else { 1 }) {
        match browser::read(file).await {
            // The server reads a spec's bytes, whatever they are.
            Ok(bytes) if slot == Slot::Spec => parts.push(bytes),
            Ok(bytes) => parts.push(Text::decode(SourceId::Spec, &bytes).as_str().into()),
            Err(error) => return store.tell(&format!("{}: {error}", file.name())),
        }
    }
    if parts.iter().all(Vec::is_empty) {
        return store.tell(if slot == Slot::Spec {
            "That file is empty. A server refuses an empty spec, and rejects every class."
        } else {
            "That file is empty."
        });
    }
    store.put(slot, parts.join(&b"\n\n"[..]));
}

/// What was recognised, and an offer to move a document that belongs in another box.
fn status(store: Store, slot: Slot) -> AnyView {
    let bytes = store.text(slot);

    if slot != Slot::Host {
        let head = &bytes[..bytes.len().min(LARGE)];
        let has = |sign: &str| memchr::memmem::find(head, sign.as_bytes()).is_some();
        let is_fragment = (has("<coproc") || has("FLOPS peak")) && !has("<plan_class");
        return if is_fragment || looks_like_host_text(head) {
            offer_move(store, slot, Slot::Host, "This looks like a host's request or log.")
        } else {
            nothing()
        };
    }
    let Some(computed) = store.computed() else { return nothing() };
    let read: Vec<_> =
        computed.report.inputs.iter().filter(|input| input.at.source == job::PASTE).collect();
    let homes = [
        (Kind::Spec, Slot::Spec),
        (Kind::AppVersions, Slot::AppVersions),
        (Kind::Preferences, Slot::Preferences),
    ];
    let home = homes
        .into_iter()
        .find(|(kind, _)| !read.is_empty() && read.iter().all(|input| input.kind == kind.name()));
    let lines: Vec<_> = read.iter().map(|input| blocks::reading(input)).collect();
    match home {
        Some((kind, home)) => {
            offer_move(store, slot, home, &format!("This is the project's {}.", kind.name()))
        }
        None if lines.is_empty() => nothing(),
        None => leaf("p", "status", format!("Read: {}", crate::words::list(&lines))),
    }
}

/// The two boxes swap, so that nothing is lost.
fn offer_move(store: Store, from: Slot, to: Slot, words: &str) -> AnyView {
    let swap = move || {
        store.remember();
        store.texts.update(|texts| texts.swap(from as usize, to as usize));
    };
    node("p", "status", [ui::text(format!("{words} ")), button("Move it to its box", "", swap)])
}

fn looks_like_host_text(bytes: &[u8]) -> bool {
    let signs = [
        "<scheduler_re",
        "<client_state",
        "<app_init_data",
        "<host_info",
        "Starting BOINC client",
        "Host name:",
        "Computer name:",
        "[PID=",
        "Number of platforms",
    ];
    signs.iter().any(|sign| memchr::memmem::find(bytes, sign.as_bytes()).is_some())
}
