//! One class's checks on one host, in the scheduler's order.

use leptos::prelude::*;

use super::evidence::PlaceLink;
use super::what_if::SupplyFact;
use crate::report::CheckResult;
use crate::report::{Check, Place, PlanClass, blocks};
use crate::web::blocks::{Table, titles};
use crate::web::store::use_store;
use crate::words;
use crate::workbench::Desk;
use crate::workbench::matrix::{Column, OWN_HOST};

fn places(check: &Check) -> Vec<Place> {
    [&check.host_at, &check.spec_at].into_iter().flatten().cloned().collect()
}

pub fn deciding_places(class: &PlanClass) -> Vec<Place> {
    let first = |result| class.checks.iter().find(|check| check.result == result);
    first(CheckResult::Fail)
        .or(first(CheckResult::Unknown))
        .or(first(CheckResult::Pass))
        .map(places)
        .unwrap_or_default()
}

#[component]
pub fn Trace(column: Column, class: PlanClass, id: &'static str) -> impl IntoView {
    let takes_facts =
        column.host == OWN_HOST && !use_store().desk.with_untracked(Desk::is_saved_report);
    let row = |(check, result): (&Check, &'static str)| view! { <CheckRow check=check.clone() result takes_facts trace_id=id/> };
    let rows: Vec<_> = blocks::results(&class).into_iter().map(row).collect();
    let has_checks = !rows.is_empty();
    view! {
        <h3>{format!("{} and {}: {}", column.host, class.name, class.verdict)}</h3>
        <div hidden=!has_checks><Table header=titles(&["Check", "Requires", "Host has", "Result"])>{rows}</Table></div>
        <p>{class.usage.as_ref().map(blocks::usage)}</p>
        <p class="quiet">{(!column.alike.is_empty()).then(|| format!("The same answers for: {}.", column.alike.join(", ")))}</p>
    }
}

#[component]
fn CheckRow(
    check: Check,
    result: &'static str,
    takes_facts: bool,
    trace_id: &'static str,
) -> impl IntoView {
    let (class, symbol) = match check.result {
        CheckResult::Pass => ("passes", "\u{2713}"),
        CheckResult::Fail => ("fails", "\u{2715}"),
        CheckResult::Unknown | CheckResult::Skipped => ("unknown", "?"),
    };
    let title = words::check_title(&check.id).to_owned();
    let places = StoredValue::new(places(&check));
    let supply = check
        .setting
        .filter(|_| takes_facts)
        .map(|key| view! { <SupplyFact key action="Supply it" then_focus=trace_id/> });
    view! {
        <tr>
            <td>{title}</td>
            <td><PlaceLink at=check.spec_at related=places.get_value() words=check.required/></td>
            <td><PlaceLink at=check.host_at related=places.get_value() words=check.actual/></td>
            <td><span class=class>{format!("{symbol} {result}")}</span><small>{check.settled_by}</small>{supply}</td>
        </tr>
    }
}
