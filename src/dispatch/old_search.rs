//! The search of `sched_old`, which takes the fastest version among all resources that are asked for.

use super::requests::is_requested;
use super::{Gate, Row};
use crate::host::any;
use crate::plan::{Resource, ServerView};

pub fn is_on(view: &ServerView) -> bool {
    view.context.config.is_on("sched_old")
}

/// The search goes on while some resource with apps wants work, so the row's own need not have any.
pub fn reaches(row: &Row, rows: &[Row], guessed: &[Resource], view: &ServerView) -> Option<bool> {
    let is_served_first = |resource| {
        rows.iter().any(|other| {
            other.resource == resource && other.stopped.is_none() && other.flops > row.flops
        })
    };
    let waiting = guessed.iter().filter(|&&resource| !is_served_first(resource));
    any(waiting.map(|&resource| is_requested(view, resource)))
}

/// A job that fails with an app's fastest version is not tried with a slower one.
pub fn stop_behind_failures(rows: &mut [Row]) {
    let has_failed = |row: &Row| row.stopped.is_some_and(|gate| gate > Gate::NoAppsForResource);
    let failed: Vec<_> = (0..rows.len()).filter(|&index| has_failed(&rows[index])).collect();
    for index in 0..rows.len() {
        let is_before = |&&other: &&usize| {
            rows[other].version.app == rows[index].version.app
                && rows[other].flops > rows[index].flops
        };
        if let Some(&faster) = failed.iter().find(is_before) {
            rows[index].pass(Gate::BehindFaster(faster), Some(false));
        }
    }
}
