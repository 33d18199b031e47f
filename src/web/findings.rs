//! Findings with their evidence and fixes, and the reference of all of them.

use leptos::prelude::*;

use super::evidence;
use super::store::{Slot, Store};
use super::ui::{self, button, fold, leaf, live, node, nothing, text};
use crate::findings::{RULES, Rule, rule};
use crate::report::blocks::{self, Block};
use crate::report::{Evidence, Finding, Fix};
use crate::words;

/// The rest come on request, so that a spec with hundreds of findings paints at once.
const AT_FIRST: usize = 8;

pub fn view(store: Store) -> AnyView {
    let shows_all = RwSignal::new(false);
    let count_of = move |is_counted: fn(&Finding) -> bool| {
        Memo::new(move |_| {
            store.computed().map_or(0, |computed| {
                computed.report.findings.iter().filter(|finding| is_counted(finding)).count()
            })
        })
    };
    let (count, relevant) = (count_of(|_| true), count_of(|finding| !finding.aside));
    let row = move |index: usize| {
        let finding = Memo::new(move |_| store.computed()?.report.findings.get(index).cloned());
        let fix = Memo::new(move |_| finding.get()?.fix);
        let fix = move || live(move || fix.get().map_or_else(nothing, |fix| preview(store, fix)));
        let words =
            Memo::new(move |_| finding.get().map(|finding| Finding { fix: None, ..finding }));
        live(move || words.get().map_or_else(nothing, |finding| card(store, finding, fix())))
    };
    live(move || {
        let (count, shown) =
            (count.get(), if shows_all.get() { 1000 } else { relevant.get().min(AT_FIRST) });
        let more = (count > shown && !shows_all.get()).then(|| {
            button(format!("Show {}", words::count(count - shown, "more finding")), "", move || {
                shows_all.set(true)
            })
        });
        let list = node("div", "stack", (0..count.min(shown)).map(row).chain(more));
        if count == 0 { nothing() } else { node("section", "", [leaf("h2", "", "Findings"), list]) }
    })
}

fn explanation(rule: &Rule) -> AnyView {
    ui::blocks(&blocks::rule_page(rule))
}

fn card(store: Store, finding: Finding, fix: AnyView) -> AnyView {
    let places: Vec<_> =
        finding.evidence.iter().filter_map(|evidence| evidence.at.clone()).collect();
    let evidence_item = |item: &Evidence| {
        let places = places.clone();
        let link = item.at.as_ref().map(|at| {
            button(blocks::place(at), "link", move || evidence::go_to(store, places.clone()))
        });
        node("li", "", link.into_iter().chain([leaf("code", "", &item.text)]))
    };
    let severity = finding.severity.word();
    let parts = vec![
        node("p", "tags", [leaf("span", "severity", severity), leaf("code", "", &finding.code)]),
        leaf("p", "lead", finding.heading()),
        node("ul", "evidence", finding.evidence.iter().map(evidence_item)),
        finding.unsaid_advice().map_or_else(nothing, |advice| {
            node("p", "", [leaf("strong", "", finding.actor.address()), text(advice)])
        }),
        fix,
        rule(&finding.code)
            .map_or_else(nothing, |rule| fold("Why this happens", false, explanation(rule))),
    ];
    let choose = move |_| evidence::choose(store, places.clone());
    view! { <article class="finding" data-code=finding.code data-tone=severity on:click=choose>{parts}</article> }.into_any()
}

fn preview(store: Store, fix: Fix) -> AnyView {
    let changes = ui::blocks(&[Block::Code(fix.diff.clone()), Block::List(blocks::effects(&fix))]);
    let title = format!("Preview fix: {}", words::decapitalised(&fix.title));
    let kind = if fix.automatic {
        "It restores what the file plainly says."
    } else {
        "It changes what the class means, so review it."
    };
    let apply = button("Apply", "primary", move || {
        if let Some(spec) =
            untrack(|| store.computed()).and_then(|computed| computed.project[0].clone())
        {
            store.put(Slot::Spec, fix.apply(&spec));
            store.tell("Applied to the spec box. Undo takes it back; Download saves the file.");
            super::browser::focus("verdict");
        }
    });
    let checked = leaf(
        "span",
        "quiet",
        format!("Checked: with it the finding goes, and no new error comes. {kind}"),
    );
    node(
        "div",
        "fix",
        [fold(title, false, node("div", "", [changes, node("div", "actions", [apply, checked])]))],
    )
}

pub fn reference() -> AnyView {
    let entry =
        |rule: &&Rule| fold(format!("{}: {}", rule.code, rule.title), false, explanation(rule));
    let intro = leaf(
        "p",
        "",
        "Every finding that schedlens can raise, causes before effects. The command gives the same with schedlens explain.",
    );
    node(
        "section",
        "",
        [leaf("h2", "", "Reference"), intro, node("div", "sections", RULES.iter().map(entry))],
    )
}
