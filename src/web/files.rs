//! Files and folders, dropped anywhere or chosen, and pastes beside the editors.

use std::rc::Rc;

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
use crate::words::{count, list};
use crate::workbench::picked::{self, Selection};
use crate::workbench::{Role, Side, Step};

const ONLY_THESE_WERE_READ: &str =
    "Read the project's spec, configuration and apps/, and nothing else.";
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
            store.change(|desk| desk.add(None, text.into_bytes(), Side::Host));
        }
    });
    view! {
        <div class="drop-veil" hidden=move || !is_dragging.get()>"Drop files or a folder. They stay on this computer."</div>
    }
}

/// Sends each file where it belongs. `side` is only for those that are not recognised.
pub async fn take(store: Store, files: Vec<Picked>, side: Side) {
    let paths: Vec<_> = files.iter().map(|picked| picked.path.as_str()).collect();
    let is_for_fleet = store.tab.get_untracked() == Tab::Fleet && side == Side::Host;
    match picked::sort(&paths) {
        _ if files.is_empty() => store.tell("That folder is empty."),
        Selection::Project { root } => match read_folder(&files, &root).await {
            Ok(folder) => store.change(|desk| match desk.put_folder(folder) {
                Ok(()) => Step::default().telling(ONLY_THESE_WERE_READ),
                Err(error) => Step::default().telling(error.to_string()),
            }),
            Err(error) => store.tell(&error.to_string()),
        },
        Selection::DataDirectory(listing) => {
            let mut directory = DataDirectory::new(&listing);
            for (index, entry) in listing.wanted {
                directory.put(entry, files[index].read().await);
            }
            store.change(|desk| desk.put_data_directory(directory));
        }
        Selection::Documents(wanted) if !is_for_fleet => {
            let wanted = wanted.into_iter().map(|index| files[index].clone()).collect();
            add_documents(store, wanted, side).await;
        }
        _ => offer_to_fleet(store, files).await,
    }
}

pub async fn read_folder(files: &[Picked], root: &str) -> Result<Folder> {
    let mut folder = Folder::default();
    for picked in files {
        let path = &picked.path[root.len()..];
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
        (Vec::new(), Vec::new(), files.len() <= picked::MOST_DOCUMENTS);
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
        [] => return store.tell("That folder is empty."),
        [only] => only.path.clone(),
        _ => count(files.len(), "file"),
    };
    if store.tab.get_untracked() != Tab::Fleet {
        store.tell(&format!("{name}: these are many hosts, so they went to Fleet."));
        navigation::go_to(store, Tab::Fleet);
    }
    store.fleet.update(|batches| batches.push(Batch { name, files: files.into() }));
}

/// A table of one host is a document like any other.
async fn lists_many_hosts(picked: &Picked) -> bool {
    let head = head_of(picked).await;
    let is_list = !matches!(Source::starting_with(&head), Ok(None | Some(Source::Log(_))));
    is_list && Role::of(&head).is_none()
}

async fn add_documents(store: Store, files: Vec<Picked>, side: Side) {
    let mut read = Vec::new();
    let mut complaints = Vec::new();
    for picked in &files {
        let name = picked.file.name();
        if lists_many_hosts(picked).await {
            add_to_fleet(store, vec![picked.clone()]);
            continue;
        }
        let may_be_spec = side == Side::Project || name.contains("plan_class_spec");
        match picked.read().await {
            Ok(bytes) if bytes.is_empty() && !may_be_spec => {
                complaints.push(format!("{name} is empty"))
            }
            Ok(bytes) if DataDirectory::is_zip(&bytes) => match DataDirectory::unzip(&bytes) {
                Ok(directory) => return store.change(|desk| desk.put_data_directory(directory)),
                Err(error) => complaints.push(format!("{name}: {error}")),
            },
            // One file alone is kept, so that the verdict can say what is wrong with it.
            Ok(bytes) if files.len() > 1 && !may_be_spec && Role::of(&bytes).is_none() => {
                complaints.push(format!("{name} was not recognised"));
            }
            Ok(bytes) => read.push((name, bytes)),
            Err(error) => complaints.push(format!("{name}: {error}")),
        }
    }
    store.change(|desk| {
        let mut step = Step::default();
        for (name, bytes) in read {
            let own = desk.add(Some(&name), bytes, side);
            step = Step { notice: own.notice.or(step.notice), ..own };
        }
        if !complaints.is_empty() {
            step.notice = Some(format!("Left out: {}.", list(&complaints)));
        }
        step
    });
}
