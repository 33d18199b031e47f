//! A strip for each project and GPU. Each dot leads to its line.

use leptos::prelude::*;

use super::evidence::show_places;
use crate::web::browser;
use crate::web::store::use_store;
use crate::workbench::timeline::{Dot, Lane, STEPS, Strip, Timeline};

#[component]
pub fn TimelineView(timeline: Timeline) -> impl IntoView {
    let told =
        RwSignal::new("Choose a mark to see its line. Arrow keys move between them.".to_owned());
    let mut lanes = 0;
    let strip = |Strip { title, lanes: own }| {
        let draw = |lane| {
            lanes += 1;
            draw_lane(lane, lanes, told)
        };
        view! { <h3>{title}</h3>{own.into_iter().map(draw).collect_view()} }
    };
    let strips = timeline.strips.into_iter().map(strip).collect_view();
    let [start, end] = timeline.ends;
    view! {
        <section id="timeline">
            <h2>"Timeline"</h2>
            <div class="card">
                <div class="lane ends"><span></span><p><span>{start}</span><span>{end}</span></p></div>
                {strips}
                <p class="quiet told">{told}" A hollow mark may be the CPU's."</p>
            </div>
        </section>
    }
}

fn dot_id(lane: usize, dot: usize) -> String {
    format!("mark-{lane}-{dot}")
}

fn percent(steps: usize) -> f64 {
    100.0 * steps as f64 / STEPS as f64
}

/// Tab stops once in each lane.
fn draw_lane(lane: Lane, number: usize, told: RwSignal<String>) -> AnyView {
    let store = use_store();
    let draw = |(index, dot): (usize, Dot)| {
        let words = format!("{}. {}.", lane.title, dot.words);
        let tell = {
            let words = words.clone();
            move |_| told.set(words.clone())
        };
        let on_key = move |event: web_sys::KeyboardEvent| {
            let next = match event.key().as_str() {
                "ArrowLeft" => dot_id(number, index.saturating_sub(1)),
                "ArrowRight" => dot_id(number, index + 1),
                "ArrowUp" => dot_id(number - 1, 0),
                "ArrowDown" => dot_id(number + 1, 0),
                _ => return,
            };
            event.prevent_default();
            browser::focus(&next);
        };
        view! {
            <button type="button" id=dot_id(number, index) class:unsure=dot.is_unsure style=format!("left: {}%", percent(dot.step))
                title=words.clone() aria-label=words tabindex=if index == 0 { "0" } else { "-1" }
                on:focus=tell on:keydown=on_key on:click=move |_| show_places(store, dot.at.iter().cloned().collect())></button>
        }
    };
    let dots = lane.dots.iter().cloned().enumerate().map(draw).collect_view();
    let span = |[first, last]: [usize; 2]| {
        format!("left: {}%; width: {}%", percent(first), percent(last.saturating_sub(first) + 1))
    };
    view! {
        <div class="lane" data-tone=lane.tone.clone()>
            <span>{lane.title.clone()}</span>
            <div>{lane.lasting.map(|steps| view! { <i style=span(steps)></i> })}{dots}</div>
        </div>
    }
    .into_any()
}
