//! The page's state. Nothing in it is ever stored or sent.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::analysis::Analysis;
use super::files::Batch;
use super::{browser, navigation};
use crate::report::Place;
use crate::workbench::analysis::Computed;
use crate::workbench::{Desk, Document, Guess, History, Origin, Role, Side, Step};
use crate::{Report, Server, Voice};

const TYPING_PAUSE_MS: u32 = 1500;
const NOTICE_MS: u32 = 9000;
const DROPS_WORK: &str =
    "You have changed the spec and not downloaded it. Put it away all the same?";

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub enum Tab {
    /// On a wide screen the documents always stand beside the rest, and this is the same as `Result`.
    Input,
    Result,
    Build,
    Fleet,
    Reference,
}

/// What an editor shows.
#[derive(Clone, PartialEq, Default)]
pub enum Shown {
    /// The host's last document, or the spec.
    #[default]
    Usual,
    Blank,
    Named(String),
}

#[derive(Clone, Copy)]
pub struct Store {
    history: RwSignal<History<Desk>>,
    pub desk: Memo<Desk>,
    pub analysis: RwSignal<Analysis>,
    /// The names of the documents that could not be read, each with the cause.
    pub unread: Memo<Vec<(String, String)>>,
    shown_of_host: RwSignal<Shown>,
    shown_of_project: RwSignal<Shown>,
    /// The evidence to underline. The first is brought into view.
    pub marked: RwSignal<Vec<Place>>,
    pub tab: RwSignal<Tab>,
    pub notice: RwSignal<String>,
    pub guess: RwSignal<Option<Box<Guess>>>,
    /// How many pastes and drops of files are still being read.
    pub arriving: RwSignal<usize>,
    /// The user has said that the computer is their own.
    pub is_volunteer: RwSignal<bool>,
    /// Of replies, once the user has chosen one.
    pub voice: RwSignal<Option<Voice>>,
    /// Every set of files that a fleet was given. Only handles: they are read again when the project changes.
    pub batches: StoredValue<Vec<Batch>, LocalStorage>,
    downloaded_spec: StoredValue<Arc<Vec<u8>>>,
    typing_pause: StoredValue<Option<Timeout>, LocalStorage>,
}

pub fn use_store() -> Store {
    expect_context()
}

impl Store {
    pub fn new() -> Self {
        let history = RwSignal::new(History::<Desk>::default());
        let desk = Memo::new(move |_| history.with(|history| history.present().clone()));
        let analysis = RwSignal::default();
        let unread = Memo::new(move |_| {
            analysis.with(|analysis| match analysis {
                Analysis::Done(computed) => desk.with(|desk| computed.unread(desk)),
                _ => Vec::new(),
            })
        });
        Self {
            history,
            desk,
            analysis,
            unread,
            shown_of_host: RwSignal::default(),
            shown_of_project: RwSignal::default(),
            marked: RwSignal::default(),
            tab: RwSignal::new(Tab::Input),
            notice: RwSignal::default(),
            guess: RwSignal::default(),
            arriving: RwSignal::default(),
            is_volunteer: RwSignal::default(),
            voice: RwSignal::default(),
            batches: StoredValue::new_local(Vec::new()),
            downloaded_spec: StoredValue::default(),
            typing_pause: StoredValue::new_local(None),
        }
    }

    pub fn change(self, action: impl FnOnce(&mut Desk) -> Step) {
        let mut desk = self.desk.get_untracked();
        let step = action(&mut desk);
        self.record(desk, step);
    }

    /// The only way to change the desk, so that everything can be undone. A change that drops
    /// unsaved work asks first. Gives whether it was made.
    pub fn record(self, desk: Desk, step: Step) -> bool {
        let is_dropped = |spec: &Arc<Vec<u8>>| desk.work().all(|kept| kept != spec);
        if !step.is_edit
            && self.unsaved_work().iter().any(is_dropped)
            && !browser::confirm(DROPS_WORK)
        {
            return false;
        }
        if step.is_new_case || desk.is_blank() {
            browser::scroll_result_to_top();
        }
        self.guess.set(step.guess);
        // The project's editor stays with the spec, unless the user chooses another document.
        if let Some(document) = step.document.as_deref().and_then(|name| desk.named(name))
            && (matches!(document.role, Role::Host | Role::Spec | Role::Stray) || step.is_typing)
        {
            self.show(document);
        }
        let typing_in = step.document.filter(|_| step.is_typing);
        self.history.update(|history| history.record(desk, typing_in));
        let pause = move || self.history.update_untracked(History::pause);
        self.typing_pause.set_value(Some(Timeout::new(TYPING_PAUSE_MS, pause)));
        navigation::forget_link();
        if let Some(notice) = step.notice {
            self.tell(&notice);
        }
        true
    }

    /// In place of all that is there. Gives whether it was opened.
    pub fn open(self, desk: Desk) -> bool {
        let has_own = self.desk.with_untracked(|old| {
            !old.fleet.is_empty() || old.documents.iter().any(|one| one.origin != Origin::Example)
        });
        let notice = has_own.then(|| "Undo brings your documents back.".to_owned());
        let is_opened = self.record(desk, Step { notice, is_new_case: true, ..Step::default() });
        if is_opened {
            self.shown_of_host.set(Shown::Usual);
            self.shown_of_project.set(Shown::Usual);
            self.is_volunteer.set(false);
        }
        is_opened
    }

    /// `None` takes the setting away.
    pub fn set(self, key: &str, value: Option<String>) {
        self.change(|desk| {
            desk.set(key, value);
            Step::default()
        });
    }

    pub fn setting(self, key: &str) -> Option<String> {
        self.desk.with(|desk| desk.setting(key).map(str::to_owned))
    }

    pub fn can_undo(self) -> bool {
        self.history.with(History::can_undo)
    }

    pub fn can_redo(self) -> bool {
        self.history.with(History::can_redo)
    }

    pub fn undo(self) {
        self.travel(History::undo);
    }

    pub fn redo(self) {
        self.travel(History::redo);
    }

    fn travel(self, step: fn(&mut History<Desk>)) {
        self.history.update(step);
        self.guess.set(None);
        navigation::forget_link();
        for side in [Side::Host, Side::Project] {
            if untrack(|| self.document_on(side)).is_none() {
                self.shown(side).set(Shown::Usual);
            }
        }
    }

    fn show(self, document: &Document) {
        self.shown(document.role.side()).set(Shown::Named(document.name.clone()));
    }

    pub fn shown(self, side: Side) -> RwSignal<Shown> {
        if side == Side::Host { self.shown_of_host } else { self.shown_of_project }
    }

    pub fn document_on(self, side: Side) -> Option<Document> {
        let shown = self.shown(side).get();
        self.desk.with(|desk| {
            let usual = || match side {
                Side::Host => desk.documents.iter().rfind(|document| document.role.side() == side),
                Side::Project => desk.in_force(Role::Spec),
            };
            match shown {
                Shown::Blank => None,
                Shown::Named(name) => desk
                    .named(&name)
                    .filter(|document| document.role.side() == side)
                    .or_else(usual)
                    .cloned(),
                Shown::Usual => usual().cloned(),
            }
        })
    }

    /// Underlines the places, and shows the document of each side's first one.
    pub fn mark(self, places: Vec<Place>) {
        for place in places.iter().rev() {
            if let Some(document) =
                self.desk.with_untracked(|desk| desk.source(&place.source).cloned())
            {
                self.show(&document);
            }
        }
        self.marked.set(places);
    }

    pub fn download_spec(self, spec: &Document) {
        self.downloaded_spec.set_value(spec.bytes.clone());
        browser::download(crate::read::Folder::SPEC, &spec.bytes);
    }

    pub fn unsaved_work(self) -> Vec<Arc<Vec<u8>>> {
        let saved = self.downloaded_spec.get_value();
        self.desk
            .with_untracked(|desk| desk.work().filter(|spec| **spec != saved).cloned().collect())
    }

    pub fn computed(self) -> Option<Arc<Computed>> {
        self.analysis.with(|analysis| match analysis {
            Analysis::Done(computed) => Some(computed.clone()),
            _ => None,
        })
    }

    /// The result on the screen may then be the last computer's, and must not be given out.
    pub fn is_taking_in(self) -> bool {
        self.arriving.get() > 0
    }

    /// Whether the result is still to change by itself.
    pub fn is_busy(self) -> bool {
        let is_working = |analysis: &Analysis| match analysis {
            Analysis::Reading => true,
            Analysis::Done(computed) => !computed.is_full,
            Analysis::Empty | Analysis::Failed(_) | Analysis::Unrecognised(_) => false,
        };
        self.is_taking_in() || self.analysis.with(is_working)
    }

    /// A part of the report, which tells its readers only when it changes.
    pub fn part<T: PartialEq + Default + Send + Sync + 'static>(
        self,
        of: fn(&Report) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| self.computed().map(|computed| of(&computed.report)).unwrap_or_default())
    }

    /// The one that was chosen, or else the one that a saved report names.
    pub fn server(self) -> Server {
        let name = self
            .desk
            .with(|desk| desk.server.clone())
            .or_else(|| Some(self.computed()?.report.server.clone()));
        name.and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    pub fn tell(self, words: &str) {
        let words = words.to_owned();
        self.notice.set(words.clone());
        let clear = move || {
            if self.notice.get_untracked() == words {
                self.notice.set(String::new());
            }
        };
        Timeout::new(NOTICE_MS, clear).forget();
    }

    pub fn copy(self, what: &'static str, text: String) {
        spawn_local(async move {
            if browser::copy(&text).await {
                self.tell(&format!("Copied {what}."));
            } else {
                browser::download("schedlens.txt", text.as_bytes());
                self.tell("The browser allows no copying here, so it was saved as a file.");
            }
        });
    }
}
