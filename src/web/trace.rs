//! One class's checks on one host, in the scheduler's order.

use leptos::prelude::*;

use super::store::Store;
use super::ui::{self, button, leaf, node, text};
use super::{evidence, what_if};
use crate::report::states::CheckResult;
use crate::report::{Check, Place, PlanClass, blocks};
use crate::words;

fn places(check: &Check) -> Vec<Place> {
    [&check.host_at, &check.spec_at].into_iter().flatten().cloned().collect()
}

pub fn deciding_places(class: &PlanClass) -> Vec<Place> {
    let first = |result| class.checks.iter().find(|check| check.state() == result);
    first(CheckResult::Fail)
        .or(first(CheckResult::Unknown))
        .or(first(CheckResult::Pass))
        .map(places)
        .unwrap_or_default()
}

pub fn view(store: Store, host: &str, class: &PlanClass) -> AnyView {
    let row = |(check, result): (&Check, &str)| {
        let linked = |words: &str, at: &Option<Place>| {
            let places = places(check);
            node(
                "td",
                "",
                [if at.is_some() {
                    button(words, "link", move || evidence::go_to(store, places.clone()))
                } else {
                    text(words)
                }],
            )
        };
        let (class, symbol) = match check.state() {
            CheckResult::Pass => ("passes", "\u{2713}"),
            CheckResult::Fail => ("fails", "\u{2715}"),
            CheckResult::Unknown | CheckResult::Skipped => ("unknown", "?"),
        };
        let settle = check.settled_by.as_ref().map(|words| leaf("small", "", words));
        let supply = check
            .setting
            .clone()
            .filter(|_| host == "This host")
            .map(|key| what_if::supply(store, Signal::stored(key), "Supply it"));
        let outcome = node(
            "td",
            "",
            [leaf("span", class, format!("{symbol} {result}"))]
                .into_iter()
                .chain(settle)
                .chain(supply),
        );
        node(
            "tr",
            "",
            [
                leaf("td", "", words::check_title(&check.id)),
                linked(&check.required, &check.spec_at),
                linked(&check.actual, &check.host_at),
                outcome,
            ],
        )
    };
    let checks: Vec<_> = blocks::results(class).into_iter().map(row).collect();
    let body = if checks.is_empty() {
        leaf("p", "", "It has no checks.")
    } else {
        ui::table(&["Check", "Requires", "Host has", "Result"], checks)
    };
    let usage = class.usage.as_ref().map(|usage| leaf("p", "", blocks::usage(usage)));
    node(
        "div",
        "",
        [leaf("h3", "", format!("{host} and {}: {}", class.name, class.verdict)), body]
            .into_iter()
            .chain(usage),
    )
}
