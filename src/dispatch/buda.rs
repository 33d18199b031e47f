//! BUDA: a variant's class chooses the resource, and every other gate judges the wrapper's version.

use super::job::try_job;
use super::requests::is_requested;
use super::row::Carried;
use super::rows::{Classes, has_no_speed};
use super::task_limits::Limits;
use super::{Gate, Row};
use crate::host::{AppVersion, BUDA_WRAPPER, CpuType};
use crate::plan::ServerView;
use crate::read::stock_platforms;

/// Only where the BUDA apps are seen. Otherwise its versions stand for whatever they carry.
pub fn is_wrapper(row: &Row, view: &ServerView) -> bool {
    row.version.app == BUDA_WRAPPER
        && view.context.buda_apps.is_some()
        && view.server.traits().knows_buda
        && !view.host.is_anonymous()
}

pub fn add_variants<'a>(
    rows: &mut Vec<Row<'a>>,
    classes: &Classes<'a>,
    limits: &Limits,
    view: &ServerView<'a>,
) {
    let wrappers: Vec<_> =
        (0..rows.len()).filter(|&index| is_wrapper(&rows[index], view)).collect();
    if wrappers.is_empty() {
        return;
    }
    let platform = first_known_platform(rows, view);
    for &index in &wrappers {
        let row = &mut rows[index];
        if platform.is_some_and(|first| first != row.version.platform) {
            row.stopped = earlier(row.stopped, Some(Gate::NotFirstPlatform));
        }
        try_job(row, view);
    }
    for (app, variant) in view.server.variants(view.buda_apps()) {
        let Some(wrapper) = carrier(rows, &wrappers, variant.cpu_type) else { continue };
        let version = AppVersion {
            plan_class: variant.class.clone(),
            at: None,
            ..rows[wrapper].version.clone()
        };
        let mut row = Row::of_class(version, classes.get(variant.class.as_str()).copied(), view);
        row.carried = Some(Carried { app, variant, wrapper });
        let cpu_type = CpuType::of_platform(platform.unwrap_or(&row.version.platform));
        row.pass(Gate::CpuType, Some(cpu_type == variant.cpu_type));
        try_variant(&mut row, view);
        limits.apply(&mut row, view);
        row.stopped = earlier(row.stopped, rows[wrapper].stopped.map(as_variants));
        row.doubt = earlier(row.doubt, rows[wrapper].doubt.map(as_variants));
        rows.push(row);
    }
    for index in wrappers {
        rows[index].stopped = earlier(rows[index].stopped, Some(Gate::OnlyCarries));
    }
}

fn as_variants(of_wrapper: Gate) -> Gate {
    match of_wrapper {
        Gate::PlanClass => Gate::WrapperClass,
        Gate::NotRequested => Gate::WrapperNotRequested,
        gate => gate,
    }
}

fn earlier(one: Option<Gate>, other: Option<Gate>) -> Option<Gate> {
    one.into_iter().chain(other).min()
}

/// A project is taken to know the stock platforms, and those that it has versions for.
fn first_known_platform<'a>(rows: &[Row], view: &ServerView<'a>) -> Option<&'a str> {
    let machine = &view.host.machine;
    let alternates = machine.alt_platforms.get().into_iter().flatten().map(String::as_str);
    std::iter::once(machine.platform.text()?).chain(alternates).find(|&name| {
        rows.iter().any(|row| row.version.platform == name)
            || stock_platforms().any(|stock| stock == name)
    })
}

/// The wrapper's version that gets furthest, and of those the fastest.
fn carrier(rows: &[Row], wrappers: &[usize], cpu_type: CpuType) -> Option<usize> {
    let progress = |row: &Row| {
        let is_for_host = row.stopped.is_none_or(|gate| gate > Gate::Platform);
        let suits = CpuType::of_platform(&row.version.platform) == cpu_type;
        (is_for_host, suits, row.stopped.is_none(), row.stopped, row.doubt.is_none())
    };
    wrappers.iter().copied().rev().max_by(|&one, &other| {
        let (one, other) = (&rows[one], &rows[other]);
        progress(one).cmp(&progress(other)).then(one.flops.total_cmp(&other.flops))
    })
}

fn try_variant(row: &mut Row, view: &ServerView) {
    if let Some(decision) = row.decision {
        row.pass(Gate::PlanClass, decision.verdict.accepts());
    }
    row.pass(Gate::NotRequested, is_requested(view, row.resource));
    if let Some(decision) = row.decision {
        row.pass(Gate::NoSpeed, Some(!has_no_speed(&decision, view)));
    }
}
