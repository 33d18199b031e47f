//! The choice among the versions that pass.

use std::collections::BTreeMap;

use super::job::is_non_cpu_intensive;
use super::{Gate, Row};
use crate::host::{Host, HostEvent, Os};
use crate::plan::ServerView;
use crate::source::Sorting;

/// Speeds closer than this factor are left to the scheduler's random choice for a new host.
const NEAR_TIE: f64 = 2.0;

/// Where an app version's platform stands among the host's.
#[derive(Clone, Copy)]
enum Place {
    /// The primary platform is 0.
    At(usize),
    Absent,
    Unknown,
}

fn place(host: &Host, platform: &str) -> Place {
    let machine = &host.machine;
    if machine.platform.text() == Some(platform) {
        return Place::At(0);
    }
    if let Some(alternates) = machine.alt_platforms.get() {
        let index = alternates.iter().position(|name| name == platform);
        return index.map_or(Place::Absent, |index| Place::At(index + 1));
    }
    if host.saw(&HostEvent::AlternatePlatform(platform.to_owned())) {
        return Place::At(1);
    }
    match (host.os(), Os::named_in(platform)) {
        (Some(own), Some(other)) if own != other && own != Os::Android => Place::Absent,
        _ => Place::Unknown,
    }
}

pub fn has_platform(host: &Host, platform: &str) -> Option<bool> {
    match place(host, platform) {
        Place::At(_) => Some(true),
        Place::Absent => Some(false),
        Place::Unknown => None,
    }
}

/// The scheduler tries the host's platforms in order. One that is not known to be there comes last.
fn turn(row: &Row, host: &Host) -> usize {
    match place(host, &row.version.platform) {
        Place::At(place) => place,
        Place::Absent | Place::Unknown => usize::MAX,
    }
}

/// The fastest version of each app and resource wins. A tie goes to the earlier platform, then to
/// the lower version number, then by the class's name.
pub fn rank(rows: &mut [Row], view: &ServerView) {
    let mut contests = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.stopped.is_none()) {
        // Such an app sends one job in all.
        let resource = Some(row.resource).filter(|_| !is_non_cpu_intensive(row, view));
        let buda_app = row.carried.map(|carried| &carried.app.name);
        contests.entry((row.version.app.clone(), buda_app, resource)).or_default().push(index);
    }
    for mut contest in contests.into_values() {
        // A version in doubt cannot displace a certain one; it only makes the choice uncertain.
        contest.order_by_key(|&index| {
            let row = &rows[index];
            let version = &row.version;
            (row.doubt.is_some(), turn(row, view.host), version.version_num, &version.plan_class)
        });
        if view.context.prefers_primary_platform && rows[contest[0]].doubt.is_none() {
            keep_first_platform(rows, &mut contest, view.host);
        }
        pick_fastest(rows, &contest);
    }
}

/// `contest` holds indices of `rows` in the order that breaks ties, and is never empty.
fn keep_first_platform(rows: &mut [Row], contest: &mut Vec<usize>, host: &Host) {
    let first_turn = turn(&rows[contest[0]], host);
    for &index in &*contest {
        let is_on_first = turn(&rows[index], host) <= first_turn;
        rows[index].pass(Gate::PrimaryPlatformFirst, Some(is_on_first));
    }
    contest.retain(|&index| rows[index].stopped.is_none());
}

/// Only versions that share the first one's doubt, or its lack of one, can be compared with it.
fn pick_fastest(rows: &mut [Row], contest: &[usize]) {
    let mut winner = contest[0];
    let doubt = rows[winner].doubt;
    for &index in contest {
        if rows[index].doubt == doubt && rows[index].flops > rows[winner].flops {
            winner = index;
        }
    }
    for &index in contest.iter().filter(|&&index| index != winner) {
        let is_clearly_slower = rows[index].flops * NEAR_TIE < rows[winner].flops;
        if rows[index].doubt == doubt || is_clearly_slower && doubt.is_none() {
            rows[index].stopped = Some(Gate::Outranked(winner));
        }
        // Chance plays no part among variants.
        let is_chance = !is_clearly_slower && rows[index].carried.is_none();
        rows[index].is_chance = is_chance;
        rows[winner].is_chance |= is_chance;
    }
}
