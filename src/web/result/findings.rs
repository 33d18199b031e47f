//! Findings, with their evidence and fixes.

use leptos::prelude::*;

use super::evidence::PlaceLink;
use crate::findings::{Rule, rule};
use crate::report::blocks::{self, Block};
use crate::report::{Evidence, Finding, Fix, Outcome};
use crate::web::blocks::Blocks;
use crate::web::browser;
use crate::web::controls::Fold;
use crate::web::store::use_store;
use crate::words;
use crate::workbench::Desk;

/// The rest come on request, so that a spec with hundreds of findings paints at once.
const AT_FIRST: usize = 8;
const MOST: usize = 1000;

/// Where a finding is shown.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Verdict,
    List,
    /// On request. The checklist may have told of it.
    Aside,
}

fn at_home(home: Home) -> Memo<Vec<usize>> {
    let store = use_store();
    Memo::new(move |_| {
        let Some(computed) = store.computed() else { return Vec::new() };
        let is_about_host = computed.report.verdict.outcome != Outcome::NoHost;
        let home_of = |finding: &Finding| match finding {
            _ if finding.fix.is_none()
                && computed.checklist.iter().any(|line| line.text == finding.message) =>
            {
                Home::Aside
            }
            Finding { in_verdict: true, .. } if is_about_host => Home::Verdict,
            Finding { aside: true, .. } => Home::Aside,
            _ => Home::List,
        };
        let findings = computed.report.findings.iter().enumerate().take(MOST);
        findings.filter(|(_, finding)| home_of(finding) == home).map(|(index, _)| index).collect()
    })
}

#[component]
fn Slots(#[prop(into)] indices: Signal<Vec<usize>>) -> impl IntoView {
    view! { <For each=move || indices.get() key=|index| *index let(index)><Slot index/></For> }
}

/// What the verdict rests on, without saying it again.
#[component]
pub fn Backing() -> impl IntoView {
    view! { <div class="backing"><Slots indices=at_home(Home::Verdict)/></div> }
}

#[component]
pub fn Findings() -> impl IntoView {
    let shows_all = RwSignal::new(false);
    let all = use_store().part(|report| report.findings.len());
    let (listed, aside) = (at_home(Home::List), at_home(Home::Aside));
    let hidden = move || listed.with(Vec::len).saturating_sub(AT_FIRST) + aside.with(Vec::len);
    let shown = Signal::derive(move || match shows_all.get() {
        true => [listed.get(), aside.get()].concat(),
        false => listed.get().into_iter().take(AT_FIRST).collect(),
    });
    let toggle_words = move || match shows_all.get() {
        true if all.get() > MOST => {
            format!("These are the first {MOST} of {}. Show fewer", all.get())
        }
        true => "Show fewer".to_owned(),
        false => format!("Show {}", words::count(hidden(), "more finding")),
    };
    view! {
        <section class="findings" hidden=move || listed.with(Vec::is_empty) && aside.with(Vec::is_empty)>
            <h2 hidden=move || shown.with(Vec::is_empty)>"Findings"</h2>
            <Slots indices=shown/>
            <button type="button" class="link" hidden=move || hidden() == 0 on:click=move |_| shows_all.update(|all| *all = !*all)>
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

pub fn evidence(finding: &Finding) -> AnyView {
    let places: Vec<_> =
        finding.evidence.iter().filter_map(|evidence| evidence.at.clone()).collect();
    let item = |evidence: &Evidence| {
        view! { <li><PlaceLink at=evidence.at.clone() related=places.clone()/><code>{evidence.text.clone()}</code></li> }
    };
    view! { <ul class="evidence">{finding.evidence.iter().map(item).collect_view()}</ul> }
        .into_any()
}

#[component]
fn Card(finding: Finding, fix: Memo<Option<Fix>>) -> impl IntoView {
    let severity = finding.severity.word();
    let advice = finding.unsaid_advice().map(
        |advice| view! { <p><strong>{finding.actor.address()}</strong>{advice.to_owned()}</p> },
    );
    view! {
        <article class="finding" data-code=finding.code.clone() data-tone=severity>
            <p class="tags"><span class="severity">{severity}</span><code>{finding.code.clone()}</code></p>
            <p class="lead">{finding.heading().to_owned()}</p>
            {evidence(&finding)}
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
