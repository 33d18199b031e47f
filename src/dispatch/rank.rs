//! The choice among the versions that pass.

use std::collections::BTreeMap;

use super::{Gate, Row};
use crate::host::{Host, HostEvent, Os};
use crate::plan::ServerView;

/// Speeds closer than this factor are left to the scheduler's random choice for a new host.
const NEAR_TIE: f64 = 2.0;

/// The platform's place among the host's, `Some(None)` if it has none, and `None` if unknown.
pub fn platform_rank(host: &Host, platform: &str) -> Option<Option<usize>> {
    let machine = &host.machine;
    if machine.platform.text() == Some(platform) {
        return Some(Some(0));
    }
    let is_other_os = matches!((host.os(), Os::named_in(platform)), (Some(own), Some(other)) if own != other && own != Os::Android);
    match machine.alt_platforms.get() {
        Some(alternates) => {
            Some(alternates.iter().position(|name| name == platform).map(|place| place + 1))
        }
        None if host.saw(&HostEvent::AlternatePlatform(platform.to_owned())) => Some(Some(1)),
        None => is_other_os.then_some(None),
    }
}

/// The fastest version of each app and resource wins. A tie goes to the earlier platform, then to
/// the lower version number, then by the class's name.
pub fn rank(rows: &mut [Row], view: &ServerView) {
    let mut contests = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.stopped.is_none()) {
        contests.entry((row.version.app.clone(), row.resource)).or_default().push(index);
    }
    let place =
        |row: &Row| platform_rank(view.host, &row.version.platform).flatten().unwrap_or(usize::MAX);
    for mut contest in contests.into_values() {
        // A version in doubt cannot displace a certain one; it only makes the choice uncertain.
        let fewest_doubts = |index: &usize| {
            let row = &rows[*index];
            (
                row.doubt.is_some(),
                place(row),
                row.version.version_num,
                row.version.plan_class.clone(),
            )
        };
        contest.sort_by_key(fewest_doubts);
        let (first_place, first_doubt) = (place(&rows[contest[0]]), rows[contest[0]].doubt);
        if view.context.prefers_primary_platform && first_doubt.is_none() {
            for &index in &contest {
                let is_on_first = place(&rows[index]) <= first_place;
                rows[index].pass(Gate::PrimaryPlatformFirst, Some(is_on_first));
            }
        }
        contest.retain(|&index| rows[index].stopped.is_none());
        let is_faster = |best: usize, index: usize| {
            rows[index].doubt == first_doubt && rows[index].flops > rows[best].flops
        };
        let winner = contest
            .iter()
            .fold(contest[0], |best, &index| if is_faster(best, index) { index } else { best });
        for index in contest.into_iter().filter(|&index| index != winner) {
            let is_clearly_slower = rows[index].flops * NEAR_TIE < rows[winner].flops;
            if rows[index].doubt == first_doubt || is_clearly_slower && first_doubt.is_none() {
                rows[index].stopped = Some(Gate::Outranked(winner));
            }
            rows[index].is_chance = !is_clearly_slower;
            rows[winner].is_chance |= !is_clearly_slower;
        }
    }
}
