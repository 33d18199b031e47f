//! What runs on each card, and configuration files to download: mended, or with a wish granted.

use leptos::prelude::*;

use crate::fixes::config::Wish;
use crate::report::DeviceTasks;
use crate::report::blocks::{self, Block, Extent};
use crate::report::offers::{Offer, Request, offers};
use crate::web::blocks::{Blocks, Code};
use crate::web::browser;
use crate::web::controls::{Choice, Fold, Select};
use crate::web::store::use_store;
use crate::words::capitalised;

#[component]
pub fn Configuration() -> impl IntoView {
    let store = use_store();
    let table = store.part(|report| blocks::tasks_at_once(report, Extent::All));
    let fixes =
        store.part(|report| report.config_fixes.iter().map(blocks::config_fix).collect::<Vec<_>>());
    let devices = store.part(|report| report.tasks_at_once.clone());
    let has_fixes = move || fixes.with(|fixes| !fixes.is_empty());
    // It is made on request, because that reads all documents again.
    let offered = RwSignal::new(None::<Result<Vec<Offer>, String>>);
    Effect::new(move || {
        store.desk.track();
        offered.set(None);
    });
    let ask = Callback::new(move |requests: Vec<Request>| {
        let input = store.desk.with_untracked(|desk| desk.input());
        offered.set(Some(offers(&input, &requests).map_err(|error| error.to_string())));
    });
    view! {
        <section id="configuration" hidden=move || !has_fixes() && devices.with(Vec::is_empty)>
            <h2>"Tasks at once"</h2>
            {move || view! { <Blocks blocks=table.get()/> }}
            <div hidden=move || !has_fixes()>
                {move || view! { <Blocks blocks=vec![Block::List(fixes.get())]/> }}
                <div class="actions">
                    <button type="button" class="primary" on:click=move |_| ask.run(Vec::new())>"Mend the files"</button>
                </div>
            </div>
            <div hidden=move || devices.with(Vec::is_empty)>
                <Fold title="Change what runs"><Wishes devices ask/></Fold>
            </div>
            <div aria-live="polite">{move || offered.get().map(draw_offers)}</div>
        </section>
    }
}

#[component]
fn Wishes(devices: Memo<Vec<DeviceTasks>>, ask: Callback<Vec<Request>>) -> impl IntoView {
    let projects = use_store().part(|report| {
        report.projects.iter().map(|project| project.name.clone()).collect::<Vec<_>>()
    });
    let [project, card, tasks] = [0, 0, 1].map(RwSignal::new);
    let label = |device: &DeviceTasks| {
        format!("{} {}: {}", device.group.log_name(), device.device, device.name)
    };
    let cards = Signal::derive(move || devices.get().iter().map(label).collect());
    let numbers =
        Signal::derive(|| (1..=Wish::MOST_TASKS).map(|number| number.to_string()).collect());
    let chosen = move || projects.get().get(project.get()).cloned().unwrap_or_default();
    let run_so_many = move |_| {
        ask.run(vec![Request::TasksPerGpu { project: chosen(), tasks: tasks.get() as u32 + 1 }])
    };
    let exclude = move |_| {
        if let Some(&DeviceTasks { group, device, .. }) = devices.get().get(card.get()) {
            ask.run(vec![Request::Exclude { project: chosen(), group, device }]);
        }
    };
    view! {
        <div class="actions">
            <button type="button" on:click=move |_| ask.run(vec![Request::UseAllGpus])>"Use all cards"</button>
        </div>
        <div class="actions">
            <Pick label="Project" labels=projects.into() place=project/>
            <Pick label="Tasks on each card" labels=numbers place=tasks/>
            <button type="button" on:click=run_so_many>"Run that many"</button>
            <Pick label="Card" labels=cards place=card/>
            <button type="button" on:click=exclude>"Keep it from the project"</button>
        </div>
    }
}

/// Chooses by the place in the list.
#[component]
fn Pick(label: &'static str, labels: Signal<Vec<String>>, place: RwSignal<usize>) -> impl IntoView {
    let choices = Signal::derive(move || {
        labels
            .get()
            .iter()
            .enumerate()
            .map(|(place, label)| Choice::new(place, label))
            .collect::<Vec<_>>()
    });
    let on_change =
        Callback::new(move |chosen: String| place.set(chosen.parse().unwrap_or_default()));
    view! { <Select label choices current=Signal::derive(move || place.get().to_string()) on_change/> }
}

fn draw_offers(offered: Result<Vec<Offer>, String>) -> AnyView {
    match offered {
        Err(cause) => view! { <p role="alert">{capitalised(&cause)}"."</p> }.into_any(),
        Ok(files) if files.is_empty() => view! { <p>"The files say so already."</p> }.into_any(),
        Ok(files) => files.into_iter().map(draw_offer).collect_view().into_any(),
    }
}

fn draw_offer(
    Offer { description, changed_lines, folder, name, old, new }: Offer,
) -> impl IntoView {
    let within = if folder.is_empty() { String::new() } else { format!("{folder} in ") };
    let keep = if old.is_some() { " Keep a copy of the old file." } else { "" };
    let label = format!("Download {name}");
    view! {
        <p>{description}</p>
        <Code text=changed_lines/>
        <div class="actions">
            <button type="button" on:click=move |_| browser::download(&name, &new)>{label}</button>
            <span class="quiet">{format!("Put it into {within}BOINC's data directory.{keep}")}</span>
        </div>
    }
}
