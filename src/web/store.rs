//! The page's state. Nothing in it is ever stored or sent.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser;
use super::job::{self, Computed, Options, Texts};
use crate::Server;
use crate::report::{Depth, Place};

/// Beyond this many bytes a text is kept out of its box, and analysed in a worker.
pub const LARGE: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Host,
    Spec,
    AppVersions,
    Preferences,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    /// Only on a narrow screen, where the boxes do not stand beside the rest.
    Input,
    Result,
    Build,
    Fleet,
    Reference,
}

#[derive(Clone, Default)]
pub enum Analysis {
    #[default]
    Empty,
    Failed(String),
    Done(Arc<Computed>),
}

#[derive(Clone, Copy)]
pub struct Store {
    pub texts: RwSignal<Texts>,
    pub options: RwSignal<Options>,
    pub analysis: RwSignal<Analysis>,
    pub is_busy: RwSignal<bool>,
    /// The evidence to underline.
    pub chosen: RwSignal<Vec<Place>>,
    pub history: RwSignal<Vec<(Texts, Options)>>,
    pub tab: RwSignal<Tab>,
    pub notice: RwSignal<String>,
}

impl Store {
    pub fn new() -> Self {
        Self {
            texts: RwSignal::default(),
            options: RwSignal::default(),
            analysis: RwSignal::default(),
            is_busy: RwSignal::new(false),
            chosen: RwSignal::default(),
            history: RwSignal::default(),
            tab: RwSignal::new(Tab::Input),
            notice: RwSignal::default(),
        }
    }

    pub fn text(self, slot: Slot) -> Arc<Vec<u8>> {
        self.texts.with(|texts| texts[slot as usize].clone())
    }

    pub fn computed(self) -> Option<Arc<Computed>> {
        self.analysis.with(|outcome| {
            if let Analysis::Done(computed) = outcome { Some(computed.clone()) } else { None }
        })
    }

    /// The one that was chosen, or else the one that a saved file names.
    pub fn server(self) -> Server {
        let name = self
            .options
            .with(|options| options.server.clone())
            .or_else(|| Some(self.computed()?.report.server.clone()));
        name.and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    /// For typing, which the box can undo by itself.
    pub fn type_in(self, slot: Slot, bytes: Vec<u8>) {
        self.texts.update(|texts| texts[slot as usize] = Arc::new(bytes));
        // Another host has other projects.
        if slot == Slot::Host && untrack(|| self.setting("project")).is_some() {
            self.set("project", None);
        }
    }

    /// Keeps the present state for [`Store::undo`].
    pub fn remember(self) {
        self.history.update(|history| {
            history.drain(..history.len().saturating_sub(19));
            history.push((self.texts.get_untracked(), self.options.get_untracked()));
        });
    }

    pub fn put(self, slot: Slot, bytes: Vec<u8>) {
        self.remember();
        self.type_in(slot, bytes);
    }

    pub fn replace_all(self, texts: [Vec<u8>; 4], options: Options) {
        self.remember();
        self.texts.set(texts.map(Arc::new));
        self.options.set(options);
    }

    pub fn undo(self) {
        if let Some((texts, options)) = self.history.try_update(Vec::pop).flatten() {
            self.texts.set(texts);
            self.options.set(options);
            self.tell("Undone.");
        }
    }

    pub fn setting(self, key: &str) -> Option<String> {
        self.options.with(|options| {
            options.settings.iter().find(|(known, _)| known == key).map(|(_, value)| value.clone())
        })
    }

    /// `None` takes the setting away.
    pub fn set(self, key: &str, value: Option<String>) {
        self.options.update(|options| {
            options.settings.retain(|(known, _)| known != key);
            options.settings.extend(value.map(|value| (key.to_owned(), value)));
        });
    }

    pub fn tell(self, words: &str) {
        let words = words.to_owned();
        self.notice.set(words.clone());
        let clear = move || {
            self.notice.update(|shown| {
                if *shown == words {
                    shown.clear()
                }
            })
        };
        Timeout::new(6000, clear).forget();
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

    fn show(self, result: Result<Computed, String>) {
        self.analysis.set(
            result.map_or_else(Analysis::Failed, |computed| Analysis::Done(Arc::new(computed))),
        );
        self.is_busy.set(false);
    }

    /// The verdict is painted at once, and the fixes follow when typing pauses.
    pub fn analyse_on_change(self) {
        let round = StoredValue::new(0u32);
        Effect::new(move || {
            let (texts, options) = (self.texts.get(), self.options.get());
            round.update_value(|round| *round += 1);
            let own = round.get_value();
            let finish = move |result| {
                if round.get_value() == own {
                    self.show(result)
                }
            };
            self.chosen.set(Vec::new());
            if texts.iter().all(|text| text.trim_ascii().is_empty()) {
                self.analysis.set(Analysis::Empty);
                self.is_busy.set(false);
            } else if texts.iter().any(|text| text.len() > LARGE) {
                self.is_busy.set(true);
                spawn_local(async move { finish(in_worker(&texts, &options).await) });
            } else {
                let input = job::input(&texts, &options);
                finish(job::compute(&input, Depth::Quick));
                let deepen = move || {
                    if round.get_value() == own {
                        finish(job::compute(&input, Depth::Full))
                    }
                };
                Timeout::new(120, deepen).forget();
            }
        });
    }
}

async fn in_worker(texts: &Texts, options: &Options) -> Result<Computed, String> {
    let options = serde_json::to_string(options).unwrap_or_default();
    let answer =
        browser::run_in_worker(&options, &texts.each_ref().map(|text| text.as_slice())).await;
    let failure = || {
        Err("The analysis failed, perhaps for lack of memory. Your text is kept; the command can read larger files.".to_owned())
    };
    let json = answer.and_then(|text| text.parse::<serde_json::Value>().ok());
    json.and_then(|json| serde_json::from_value(json).ok()).unwrap_or_else(failure)
}
