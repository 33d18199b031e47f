//! The sections of the result, in order.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::checklist::Checklist;
use super::configuration::Configuration;
use super::findings::Findings;
use super::gpus::Gpus;
use super::matrix::MatrixView;
use super::projects::Projects;
use super::timeline::TimelineView;
use super::verdict::VerdictCard;
use super::welcome::Welcome;
use crate::Report;
use crate::report::Part;
use crate::report::blocks::{self, Block, Extent};
use crate::web::analysis::Analysis;
use crate::web::blocks::Blocks;
use crate::web::controls::{Checkbox, Fold};
use crate::web::store::use_store;
use crate::workbench::analysis::Computed;
use crate::workbench::matrix::Matrix;

#[component]
pub fn Outcome() -> impl IntoView {
    let store = use_store();
    let is_empty =
        Memo::new(move |_| store.analysis.with(|analysis| matches!(analysis, Analysis::Empty)));
    let timeline = settled(|computed| computed.timeline.clone());
    let timeline = Memo::new(move |_| Some(timeline.get()).filter(|own| !own.strips.is_empty()));
    view! {
        <Announcement/>
        <div hidden=move || !is_empty.get()><Welcome/></div>
        <div class="stack" hidden=is_empty>
            <VerdictCard/>
            <Checklist/>
            <Projects/>
            <Configuration/>
            {move || timeline.get().map(|timeline| view! { <TimelineView timeline/> })}
            <Section title="Problems and their times, as a table" content=blocks::problems/>
            <Findings/>
            <Section title="What would make it eligible" is_open=true content=|report| blocks::remedies(report, Extent::Relevant)/>
            <Gpus/>
            <Details/>
        </div>
    }
}

/// What does not bear on this host comes on request.
#[component]
fn Details() -> impl IntoView {
    let store = use_store();
    let shows_all = RwSignal::new(false);
    let aside = store.part(|report| report.aside.clone());
    let is_aside =
        move |part| move || !shows_all.get() && aside.with(|parts| parts.contains(&part));
    let has_no_class = store.part(|report| {
        !report.verdict.checked && report.plan_classes.iter().all(|class| class.aside)
    });
    let has_host = store.part(|report| report.verdict.outcome != crate::report::Outcome::NoHost);
    view! {
        <div hidden=move || !shows_all.get() && has_no_class.get()><PlanClasses/></div>
        <div>
            <Section title="App versions: what is sent" content=|report| blocks::dispatch(report, Extent::Relevant)/>
            <div hidden=move || !shows_all.get()>
                <Section title="Every app version" content=|report| blocks::dispatch(report, Extent::All)/>
            </div>
            <div hidden=is_aside(Part::Servers)><Section title="On each server version" content=blocks::servers/></div>
            <div hidden=is_aside(Part::Apps)>
                <Section title="Will the application find the GPU?" content=|report| blocks::apps(report, Extent::All)/>
            </div>
            <div hidden=is_aside(Part::Assumptions)>
                <Section title="Assumptions" content=|report| vec![Block::List(report.assumptions.clone())]/>
            </div>
            <div hidden=move || !has_host.get()>
                <Checkbox label="Also show what does not bear on this computer".to_owned() is_on=shows_all
                    on_change=Callback::new(move |is_on| shows_all.set(is_on))/>
            </div>
        </div>
    }
}

/// A screen reader hears the verdict once typing pauses.
#[component]
fn Announcement() -> impl IntoView {
    const PAUSE_MS: u32 = 700;
    let sentence = use_store().part(|report| report.verdict.sentence.clone());
    let spoken = RwSignal::new(String::new());
    Effect::new(move |_: Option<Timeout>| {
        let sentence = sentence.get();
        Timeout::new(PAUSE_MS, move || spoken.set(sentence))
    });
    view! { <p class="spoken" aria-live="polite">{spoken}</p> }
}

/// What waits for the full analysis, so that the verdict is painted first.
fn settled<T: Clone + Default + Send + Sync + 'static>(
    of: impl Fn(&Computed) -> T + Send + Sync + 'static,
) -> Signal<T> {
    let store = use_store();
    let value = RwSignal::new(T::default());
    Effect::new(move || match store.computed() {
        Some(computed) if !computed.is_full => {}
        computed => value.set(computed.map(|computed| of(&computed)).unwrap_or_default()),
    });
    value.into()
}

#[component]
fn PlanClasses() -> impl IntoView {
    let desk = use_store().desk;
    let matrix =
        settled(move |computed| Arc::new(desk.with_untracked(|desk| Matrix::of(computed, desk))));
    let behind_verdict = settled(|computed| computed.report.verdict.class.clone());
    view! { <MatrixView id="matrix" trace_id="matrix-trace" title="Plan classes" matrix preselected=behind_verdict/> }
}

/// It stays as open as the user had it, whatever its content becomes.
#[component]
fn Section(
    title: &'static str,
    #[prop(optional)] is_open: bool,
    content: fn(&Report) -> Vec<Block>,
) -> impl IntoView {
    let latest = settled(move |computed| content(&computed.report));
    let blocks = Memo::new(move |_| latest.get());
    view! {
        <div class="section" hidden=move || blocks.with(Vec::is_empty)>
            <Fold title is_open>{move || view! { <Blocks blocks=blocks.get()/> }}</Fold>
        </div>
    }
}
