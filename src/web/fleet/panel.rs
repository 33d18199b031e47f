//! The hosts to count, and what to compare with.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::counting::summarise;
use super::summary::SummaryView;
use crate::Server;
use crate::error::Result;
use crate::fleet::{ACTIVE_DAYS, Summary, Survey};
use crate::read::host_table::QUERY;
use crate::read::result_table;
use crate::read::selection::Part;
use crate::web::blocks::Code;
use crate::web::browser::{self, Picked};
use crate::web::controls::{Chip, Choice, FileButton, Fold, Select};
use crate::web::files::{self, Batch};
use crate::web::latest::Latest;
use crate::web::result::ServerChoice;
use crate::web::store::{Store, Tab, use_store};
use crate::workbench::{Desk, Document, Old, Origin, Role, Step};

#[derive(Clone)]
enum State {
    Reading(f64),
    /// With the spec that it is about.
    Done(Result<(Arc<Summary>, Arc<[u8]>)>),
}

#[component]
pub fn Fleet() -> impl IntoView {
    let store = use_store();
    let active_days = RwSignal::new(ACTIVE_DAYS.to_string());
    let state = count_on_change(store, active_days);
    let outcome = move || match state.get() {
        State::Reading(share) => {
            view! { <progress aria-label="Reading the hosts" value=share.to_string()></progress> }
                .into_any()
        }
        State::Done(Ok((summary, spec))) => view! { <SummaryView summary spec/> }.into_any(),
        State::Done(Err(error)) => {
            view! { <p class="remark cause" role="alert">{error.to_string()}</p> }.into_any()
        }
    };
    view! {
        <section id="fleet" class="stack" tabindex="-1">
            <h2 class="page-title">"Fleet"</h2>
            <Hosts/>
            <Comparison active_days/>
            {outcome}
        </section>
    }
}

#[component]
fn Hosts() -> impl IntoView {
    let store = use_store();
    let on_pick =
        UnsyncCallback::new(move |picked| spawn_local(files::offer_to_fleet(store, picked)));
    let chip = move |(index, label): (usize, String)| {
        let on_remove = Callback::new(move |()| {
            browser::focus("fleet");
            store.change(|desk| {
                desk.fleet.remove(index);
                Step::default()
            });
        });
        view! { <Chip label on_remove/> }
    };
    let names = move || batches(store).into_iter().map(|batch| batch.name).collect::<Vec<_>>();
    view! {
        <div class="drop">
            <p hidden=move || !names().is_empty()>
                "See who gets no work and why, which cards fail, and what a change would do. "
                "Drop a scheduler.log, the host table or host.gz, the result table, or a folder of requests. Until then, simulated hosts stand in."
            </p>
            <div class="actions">
                <FileButton label="Choose files" on_pick/>
                <FileButton label="Choose a folder" takes_folder=true on_pick/>
                {move || names().into_iter().enumerate().map(chip).collect_view()}
            </div>
            <Fold title="How do I get the host table?">
                <p>"Save what mysql -B prints for this query. It holds no name or address. On server 1.4, leave out misc."</p>
                <Code text=QUERY.to_owned()/>
                <button type="button" on:click=move |_| store.copy("the query", QUERY.to_owned())>"Copy the query"</button>
            </Fold>
            <Fold title="And the result table?">
                <Code text=result_table::QUERY.to_owned()/>
            </Fold>
        </div>
    }
}

#[component]
fn Comparison(active_days: RwSignal<String>) -> impl IntoView {
    let store = use_store();
    let compare = move |old: Option<Old>| {
        store.change(|desk| {
            desk.old = old.map(Arc::new);
            Step::default()
        });
    };
    let old_server = Signal::derive(move || store.desk.with(|desk| desk.old_server.clone()));
    let on_server = Callback::new(move |name| {
        store.change(|desk| {
            desk.old_server = name;
            Step::default()
        });
    });
    let old_name = move || store.desk.with(|desk| Some(desk.old.as_ref()?.name.clone()));
    let on_pick = UnsyncCallback::new(move |picked: Vec<Picked>| {
        spawn_local(async move {
            match read_old(&picked).await {
                Ok(read) => compare(Some(read)),
                Err(error) => store.tell(&error.to_string()),
            }
        });
    });
    let on_remove = Callback::new(move |()| {
        browser::focus("fleet");
        compare(None);
    });
    let servers =
        [vec![Choice::new("", "the same")], Server::ALL.map(Choice::plain).to_vec()].concat();
    let spans = vec![
        Choice::new(7, "7 days"),
        Choice::new(ACTIVE_DAYS, "30 days"),
        Choice::new(365, "a year"),
        Choice::new("", "any time"),
    ];
    view! {
        <div class="actions">
            <ServerChoice/>
            <Select label="Compare with server" choices=servers current=old_server on_change=on_server/>
            <Select label="Active within" choices=spans current=active_days on_change=Callback::new(move |days| active_days.set(days))/>
            <FileButton label="Compare with an old spec" on_pick/>
            <FileButton label="Or an old folder" takes_folder=true on_pick/>
            {move || old_name().map(|label| view! { <Chip label on_remove/> })}
        </div>
    }
}

async fn read_old(files: &[Picked]) -> Result<Old> {
    let mut desk = Desk::default();
    if let Some(Part::Project { root }) = files::parts(files).pop() {
        desk.put_folder(&root, files::read_folder(files, &root).await?);
        return Ok(Old { name: root, desk, is_folder: true });
    }
    let [spec] = files else {
        return Err(crate::Error::wrong_kind("That is neither one spec nor a project's folder."));
    };
    desk.put(Document::new(Role::Spec, Origin::File, spec.read().await?));
    Ok(Old { name: spec.path.clone(), desk, is_folder: false })
}

fn batches(store: Store) -> Vec<Batch> {
    let numbers = store.desk.with(|desk| desk.fleet.clone());
    store
        .batches
        .with_value(|all| numbers.iter().filter_map(|&number| all.get(number).cloned()).collect())
}

fn survey(desk: &Desk) -> Result<Survey> {
    // Sums that rest on a part of the project would mislead.
    let is_needed =
        |(name, _): &(String, _)| desk.named(name).is_some_and(|own| own.role != Role::Stray);
    if let Some((name, error)) = desk.faults().into_iter().find(is_needed) {
        return Err(error.within(&name));
    }
    let now = desk.project_input();
    let (old, old_server) = (&desk.old, desk.old_server.parse().ok());
    let mut before = now.clone();
    if let Some(old) = old {
        let input = old.desk.input();
        before.files.spec = input.files.spec;
        if old.is_folder {
            before.configs = input.configs;
            before.folder = input.folder;
        }
    }
    before.server = old_server.or(now.server);
    Survey::new(&now, (old.is_some() || old_server.is_some()).then_some(&before))
}

/// Only while the tab is shown. A newer run ends the one before it.
fn count_on_change(store: Store, active_days: RwSignal<String>) -> RwSignal<State> {
    let state = RwSignal::new(State::Reading(0.0));
    let latest = Latest::default();
    Effect::new(move || {
        let run = latest.start();
        if store.tab.get() != Tab::Fleet {
            return;
        }
        let survey = store.desk.with(survey);
        let files: Vec<_> =
            batches(store).iter().flat_map(|batch| batch.files.iter().cloned()).collect();
        let active_days = active_days.get().parse().ok();
        spawn_local(async move {
            let show = move |next| {
                if run.is_latest() {
                    state.set(next);
                }
            };
            let progress = |share| {
                show(State::Reading(share));
                run.is_latest()
            };
            let counted = async {
                let survey = survey?.with_advice();
                let spec = survey.spec().into();
                Ok((Arc::new(summarise(survey, &files, active_days, &progress).await?), spec))
            };
            show(State::Done(counted.await));
        });
    });
    state
}
