//! Files and folders, dropped anywhere or chosen, and pastes beside the editors.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser::{self, Picked};
use super::navigation;
use super::store::{Store, Tab, use_store};
use crate::error::Result;
use crate::fleet::Source;
use crate::read::Folder;
use crate::read::data_directory::DataDirectory;
use crate::read::selection::{self, Part};
use crate::words::{count, list};
use crate::workbench::{Arrival, Look, Side, Step};

pub const WITHOUT_THE_FOLDER: &str = "Paste the event log in its place: in BOINC Manager, choose Tools, \
    Event Log, and click Copy All. Or run the command schedlens doctor.";
const NOTHING_LISTED: &str = "That folder is empty, or your account may not read it.";
const ONLY_THESE_WERE_READ: &str =
    "Read the project's spec, configuration, apps/ and buda_apps/, and nothing else.";
const DROP_NOT_LISTED: &str =
    "This browser lists no dropped folder for a page that is a file. Use Open folder.";

/// Files of a fleet that were handed over together.
#[derive(Clone)]
pub struct Batch {
    pub name: String,
    pub files: Rc<[Picked]>,
}

#[component]
pub fn DropAnywhere() -> impl IntoView {
    let store = use_store();
    let is_dragging = RwSignal::new(false);
    let files_in = |event: &ev::DragEvent| {
        event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if files_in(&event).is_some() {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            is_dragging.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        let Some(transfer) = files_in(&event) else { return };
        event.prevent_default();
        let is_on_project = event_target::<web_sys::Element>(&event)
            .closest(".pane.project")
            .is_ok_and(|pane| pane.is_some());
        let side = if is_on_project { Side::Project } else { Side::Host };
        let listing = browser::dropped_files(&transfer);
        spawn_local(async move {
            match listing.await {
                Some(files) => take(store, files, side).await,
                None => store.tell(DROP_NOT_LISTED),
            }
        });
    });
    window_event_listener(ev::paste, move |event| {
        let text = browser::pasted_text(&event);
        if !browser::is_in_field(&event) && !text.trim().is_empty() {
            add_paste(store, text.into_bytes(), Side::Host);
        }
    });
    view! {
        <div class="drop-veil" hidden=move || !is_dragging.get()>"Drop files or a folder. They stay on this computer."</div>
    }
}

/// In a frame of its own, since the browser takes most of one to hand over a long text.
pub fn add_paste(store: Store, bytes: Vec<u8>, side: Side) {
    store.arriving.update(|count| *count += 1);
    navigation::forget_link();
    let add = move || {
        store.change(|desk| desk.add(None, bytes, side));
        store.arriving.update(|count| *count -= 1);
    };
    request_animation_frame(move || _ = Timeout::new(0, add).forget());
}

pub fn parts(files: &[Picked]) -> Vec<Part> {
    selection::sort(&files.iter().map(|picked| picked.path.as_str()).collect::<Vec<_>>())
}

/// Sends each file where it belongs. `side` is only for those that are not recognised.
pub async fn take(store: Store, files: Vec<Picked>, side: Side) {
    store.arriving.update(|count| *count += 1);
    send_on(store, files, side).await;
    store.arriving.update(|count| *count -= 1);
}

async fn send_on(store: Store, files: Vec<Picked>, side: Side) {
    let is_for_fleet = store.tab.get_untracked() == Tab::Fleet && side == Side::Host;
    let chosen = |all: Vec<usize>| all.into_iter().map(|index| files[index].clone()).collect();
    if files.is_empty() {
        store.tell(NOTHING_LISTED);
    }
    for part in parts(&files) {
        match part {
            Part::Project { root } => match read_folder(&files, &root).await {
                Ok(folder) => store.change(|desk| {
                    desk.put_folder(&root, folder);
                    Step::default().telling(ONLY_THESE_WERE_READ)
                }),
                Err(error) => store.tell(&error.to_string()),
            },
            Part::DataDirectory(listing) => {
                let mut directory = DataDirectory::new(&listing);
                for (index, entry) in listing.wanted {
                    directory.put(entry, files[index].read().await);
                }
                open_data_directory(store, directory);
            }
            Part::Documents(all) if all.is_empty() => store.tell(NOTHING_LISTED),
            Part::Documents(all) if !is_for_fleet => add_documents(store, chosen(all), side).await,
            Part::Documents(all) | Part::Many(all) => offer_to_fleet(store, chosen(all)).await,
        }
    }
}

fn open_data_directory(store: Store, directory: DataDirectory) {
    if directory.files.is_empty() {
        return store.tell(&format!("None of BOINC's files could be read. {WITHOUT_THE_FOLDER}"));
    }
    store.change(|desk| desk.put_data_directory(directory));
    navigation::go_to(store, Tab::Result);
    browser::focus_soon("verdict");
}

pub async fn read_folder(files: &[Picked], root: &str) -> Result<Folder> {
    let mut folder = Folder::default();
    for picked in files {
        let Some(path) = picked.path.strip_prefix(root) else { continue };
        if Folder::lists(path) {
            folder.listing.insert(path.to_owned());
        }
        if Folder::needs(path) {
            let bytes = picked.read().await.map_err(|error| error.within(path))?;
            folder.files.insert(path.to_owned(), bytes);
        }
    }
    Ok(folder)
}

/// A spec among a few files is the project's, and no host.
pub async fn offer_to_fleet(store: Store, files: Vec<Picked>) {
    let (mut specs, mut others, are_few) =
        (Vec::new(), Vec::new(), files.len() <= selection::MOST_DOCUMENTS);
    for picked in files {
        let is_spec = are_few && Source::is_spec(&head_of(&picked).await);
        if is_spec { &mut specs } else { &mut others }.push(picked);
    }
    if specs.is_empty() || !others.is_empty() {
        add_to_fleet(store, others);
    }
    if !specs.is_empty() {
        add_documents(store, specs, Side::Project).await;
    }
}

async fn head_of(picked: &Picked) -> Vec<u8> {
    picked.read_part(0, Source::HEAD as u64).await.unwrap_or_default()
}

fn add_to_fleet(store: Store, files: Vec<Picked>) {
    let name = match files.as_slice() {
        [] => return store.tell(NOTHING_LISTED),
        [only] => only.path.clone(),
        _ => count(files.len(), "file"),
    };
    if store.tab.get_untracked() != Tab::Fleet {
        store.tell(&format!("{name}: these are many hosts, so they went to Fleet."));
        navigation::go_to(store, Tab::Fleet);
    }
    store.batches.update_value(|batches| batches.push(Batch { name, files: files.into() }));
    store.change(|desk| {
        desk.fleet.push(store.batches.with_value(Vec::len) - 1);
        let notice = desk.put_example_away().then(|| "The example was put away.".to_owned());
        Step { notice, ..Step::default() }
    });
}

/// Gives the other files. Beside a list of hosts, a scheduler log is about all of them too.
async fn send_lists_to_fleet(store: Store, files: Vec<Picked>) -> Vec<Picked> {
    let (mut lists, mut logs, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for picked in files.iter().cloned() {
        let head = head_of(&picked).await;
        match Source::starting_with(&head) {
            Ok(None) => others.push(picked),
            Ok(Some(Source::Log(_))) => logs.push(picked),
            // A table of one host is a document like any other.
            _ if Look::at(&head).role.is_some() => others.push(picked),
            _ => lists.push(picked),
        }
    }
    if lists.is_empty() {
        return files;
    }
    add_to_fleet(store, [lists, logs].concat());
    others
}

async fn add_documents(store: Store, files: Vec<Picked>, side: Side) {
    let mut read = Vec::new();
    let mut complaints = Vec::new();
    for picked in send_lists_to_fleet(store, files).await {
        let name = picked.file.name();
        match picked.read().await {
            Ok(bytes) if DataDirectory::is_zip(&bytes) => match DataDirectory::unzip(&bytes) {
                Ok(directory) => open_data_directory(store, directory),
                Err(error) => complaints.push(format!("{name}: {error}")),
            },
            Ok(bytes) => read.push(Arrival::new(Some(&name), bytes)),
            Err(error) => complaints.push(format!("{name}: {error}")),
        }
    }
    if !read.is_empty() {
        store.change(|desk| desk.add_together(read, side));
    }
    if !complaints.is_empty() {
        store.tell(&format!("Left out: {}.", list(&complaints)));
    }
}
