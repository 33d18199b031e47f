//! Analyses the desk whenever it changes.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::latest::Latest;
use super::store::Store;
use super::worker;
use crate::report::Depth;
use crate::workbench::analysis::Computed;
use crate::workbench::{Desk, Document};
use crate::{Error, ErrorKind};

const FIXES_AFTER_MS: u32 = 120;

#[derive(Clone, Default)]
pub enum Analysis {
    #[default]
    Empty,
    /// In the worker. No earlier result stands in for it.
    Reading,
    Failed(String),
    /// The same, for a text in which nothing is known. It is most likely a volunteer's post.
    Unrecognised(String),
    Done(Arc<Computed>),
}

impl Analysis {
    fn of_error(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Unrecognised => Self::Unrecognised(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// The verdict is painted at once, and the fixes follow when typing pauses.
pub fn analyse_on_change(store: Store) {
    let latest = Latest::default();
    let desk = Memo::new(move |_| store.desk.with(Desk::without_fleet));
    // The effect keeps the timer until the next change, which drops and so cancels it.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let desk = desk.get();
        let run = latest.start();
        let finish = move |analysis| {
            if run.is_latest() {
                store.analysis.set(analysis);
            }
        };
        let done = |computed| Analysis::Done(Arc::new(computed));
        store.marked.set(Vec::new());
        if desk.is_blank() {
            store.analysis.set(Analysis::Empty);
            return None;
        }
        if desk.documents.iter().any(Document::is_large) {
            store.analysis.set(Analysis::Reading);
            spawn_local(async move {
                finish(worker::analyse(&desk).await.map_or_else(Analysis::Failed, done))
            });
            return None;
        }
        let input = desk.input();
        let compute =
            move |depth| finish(Computed::of(&input, depth).map_or_else(Analysis::of_error, done));
        compute(Depth::Quick);
        Some(Timeout::new(FIXES_AFTER_MS, move || compute(Depth::Full)))
    });
}
