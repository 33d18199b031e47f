//! Findings, with their evidence and fixes.

use leptos::prelude::*;

use super::evidence::PlaceLink;
use crate::findings::{Rule, rule};
use crate::report::blocks::{self, Block};
use crate::report::{Evidence, Finding, Fix};
use crate::web::blocks::Blocks;
use crate::web::browser;
use crate::web::controls::Fold;
use crate::web::store::use_store;
use crate::words;
use crate::workbench::Desk;

/// The rest come on request, so that a spec with hundreds of findings paints at once.
const AT_FIRST: usize = 8;
const MOST: usize = 1000;

#[component]
pub fn Findings() -> impl IntoView {
    let store = use_store();
    let shows_all = RwSignal::new(false);
    let all = store.part(|report| report.findings.len());
    let relevant =
        store.part(|report| report.findings.iter().filter(|finding| !finding.aside).count());
    let at_first = move || relevant.get().min(AT_FIRST);
    let shown = move || if shows_all.get() { all.get().min(MOST) } else { at_first() };
    let toggle_words = move || match shows_all.get() {
        true if all.get() > MOST => {
            format!("These are the first {MOST} of {}. Show fewer", all.get())
        }
        true => "Show fewer".to_owned(),
        false if relevant.get() == 0 => {
            format!("Show {} beside the point", words::count(all.get(), "note"))
        }
        false => format!("Show {}", words::count(all.get() - at_first(), "more finding")),
    };
    view! {
        <section class="findings" hidden=move || all.get() == 0>
            <h2 hidden=move || shown() == 0>"Findings"</h2>
            <For each=move || 0..shown() key=|index| *index let(index)><Slot index/></For>
            <button type="button" class="link" hidden=move || all.get() == at_first() on:click=move |_| shows_all.update(|all| *all = !*all)>
                {toggle_words}
            </button>
        </section>
    }
}

/// A fix arrives after its finding, and must not draw the card anew.
#[component]
fn Slot(index: usize) -> impl IntoView {
    let store = use_store();
    let whole = Memo::new(move |_| store.computed()?.report.findings.get(index).cloned());
    let fix = Memo::new(move |_| whole.get()?.fix);
    let finding = Memo::new(move |_| Some(Finding { fix: None, ..whole.get()? }));
    move || finding.get().map(|finding| view! { <Card finding fix/> })
}

#[component]
fn Card(finding: Finding, fix: Memo<Option<Fix>>) -> impl IntoView {
    let places: Vec<_> =
        finding.evidence.iter().filter_map(|evidence| evidence.at.clone()).collect();
    let item = |evidence: &Evidence| {
        view! { <li><PlaceLink at=evidence.at.clone() related=places.clone()/><code>{evidence.text.clone()}</code></li> }
    };
    let evidence = finding.evidence.iter().map(item).collect_view();
    let severity = finding.severity.word();
    let advice = finding.unsaid_advice().map(
        |advice| view! { <p><strong>{finding.actor.address()}</strong>{advice.to_owned()}</p> },
    );
    view! {
        <article class="finding" data-code=finding.code.clone() data-tone=severity>
            <p class="tags"><span class="severity">{severity}</span><code>{finding.code.clone()}</code></p>
            <p class="lead">{finding.heading().to_owned()}</p>
            <ul class="evidence">{evidence}</ul>
            {advice}
            {move || fix.get().map(|fix| view! { <FixPreview fix/> })}
            <Explanation rule=rule(&finding.code)/>
        </article>
    }
}

/// Few are ever opened, so none is drawn before.
#[component]
fn Explanation(rule: Option<&'static Rule>) -> impl IntoView {
    let is_opened = RwSignal::new(false);
    let page = move || Some(view! { <Blocks blocks=blocks::rule_page(rule?)/> });
    view! {
        <details on:toggle=move |_| is_opened.set(true)>
            <summary>"Why this happens"</summary>
            <Show when=move || is_opened.get()>{page}</Show>
        </details>
    }
}

#[component]
fn FixPreview(fix: Fix) -> impl IntoView {
    let store = use_store();
    let blocks = vec![Block::Code(fix.diff.clone()), Block::List(blocks::effects(&fix))];
    let title = format!("Preview fix: {}", words::decapitalised(&fix.title));
    let kind = if fix.automatic {
        "It restores what the file plainly says."
    } else {
        "It changes what the class means, so review it."
    };
    let apply = move |_| {
        let Some(computed) = store.computed() else { return };
        browser::focus("verdict");
        store.change(|desk| computed.apply(&fix, desk));
    };
    view! {
        <div class="fix">
            <Fold title>
                <Blocks blocks/>
                <div class="actions">
                    <button type="button" class="primary" hidden=move || store.desk.with(Desk::is_saved_report) on:click=apply>"Apply"</button>
                    <span class="quiet">"Checked: with it the finding goes, and no new error comes. "{kind}</span>
                </div>
            </Fold>
        </div>
    }
}
