//! A way in for each kind of user.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::controls::FileButton;
use super::files::{self, WITHOUT_THE_FOLDER};
use super::inputs::editor_id;
use super::store::{Tab, use_store};
use super::{browser, navigation};
use crate::report::render;
use crate::words::PLEASE_SEND;
use crate::workbench::Side;
use crate::{Format, Voice};

const FOLDERS: [(&str, &str); 5] = [
    ("Windows", "C:\\ProgramData\\BOINC"),
    ("macOS", "/Library/Application Support/BOINC Data"),
    ("Linux", "/var/lib/boinc or /var/lib/boinc-client"),
    ("Snap", "~/snap/boinc/current"),
    ("Flatpak", "~/.var/app/edu.berkeley.BOINC"),
];

#[component]
pub fn Ways(#[prop(optional)] are_open: bool) -> impl IntoView {
    let store = use_store();
    let open_folder = move |side, is_volunteer| {
        UnsyncCallback::new(move |picked| {
            store.is_volunteer.set(is_volunteer);
            spawn_local(files::take(store, picked, side));
        })
    };
    let paste = move |is_volunteer| {
        move |_| {
            store.is_volunteer.set(is_volunteer);
            store.voice.set(Some(Voice::Helper));
            navigation::go_to(store, Tab::Input);
            browser::focus_soon(editor_id(Side::Host));
        }
    };
    let go_to = move |tab| move |_| navigation::go_to(store, tab);
    let ask_for_log =
        move |_| store.copy("the question", render::paragraphs(&PLEASE_SEND, Format::Text));
    let folder = |(system, path)| view! { <dt>{system}</dt><dd><code>{path}</code></dd> };
    view! {
        <div class="ways">
            <details class="card own" open=are_open>
                <summary>"My GPU gets no work"</summary>
                <div class="actions">
                    <FileButton label="Open my BOINC folder" takes_folder=true on_pick=open_folder(Side::Host, true)/>
                    <button type="button" on:click=paste(true)>"Paste my event log"</button>
                </div>
                <dl>{FOLDERS.map(folder).collect_view()}</dl>
                <p class="quiet">
                    "Type the path if the folder is hidden. Your browser may speak of uploading, but nothing leaves this page. "
                    "Android hides the folder, and macOS and Linux may not let you read it. "{WITHOUT_THE_FOLDER}
                </p>
            </details>
            <details class="card" open=are_open>
                <summary>"I am helping someone"</summary>
                <p>"Paste their event log or their computer's page, and get a reply to post."</p>
                <div class="actions">
                    <button type="button" on:click=paste(false)>"Paste their text"</button>
                    <button type="button" on:click=ask_for_log>"Copy a question for the log"</button>
                </div>
            </details>
            <details class="card" open=are_open>
                <summary>"I run a project"</summary>
                <p>"Check your plan classes, find who gets no work, or add a GPU app."</p>
                <div class="actions">
                    <FileButton label="Check my project's folder" takes_folder=true on_pick=open_folder(Side::Project, false)/>
                    <button type="button" on:click=go_to(Tab::Fleet)>"Count my hosts"</button>
                    <button type="button" on:click=go_to(Tab::Build)>"Add a GPU app"</button>
                </div>
            </details>
        </div>
    }
}
