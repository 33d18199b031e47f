//! A request's disk space, share of time, and tasks in progress.

use super::coproc_xml;
use super::xml::Element;
use crate::host::{Backlog, Fact, GB, HeldTasks, Room};
use crate::source::prefix;

pub fn read(request: Element) -> Room {
    let info = request.child("host_info");
    let preferences = request
        .child("working_global_preferences")
        .and_then(|working| working.child("global_preferences"));
    // Old or hand-made requests lack some of these, and then nothing is claimed.
    let stated = |holder: Option<Element>, tag: &str| {
        holder
            .filter(|holder| holder.child(tag).is_some())
            .map(|holder| holder.real(tag))
            .unwrap_or_default()
    };
    let gigabytes = |tag| stated(preferences, tag).map(|amount| amount * GB);
    let share = |tag| {
        let on = statistic(request, "time_stats", "on_frac");
        Fact::maybe(
            on.value()
                .zip(statistic(request, "time_stats", tag).value())
                .map(|(on, active)| on * active),
        )
    };
    Room {
        disk_free: stated(info, "d_free"),
        disk_total: stated(info, "d_total"),
        disk_used_by_boinc: statistic(request, "disk_usage", "d_boinc_used_total"),
        disk_to_leave: gigabytes("disk_min_free_gb"),
        disk_most: gigabytes("disk_max_used_gb"),
        disk_most_percent: stated(preferences, "disk_max_used_pct"),
        download_speed: statistic(request, "net_stats", "bwdown"),
        cpu_share: share("active_frac"),
        gpu_share: share("gpu_active_frac"),
        backlogs: Fact::maybe(request.is_whole().then(|| backlogs(request))),
        tasks: match request.child("other_results") {
            Some(list) => Fact::seen(list.value().map(held_tasks), list.opening()),
            None => request.absent(Vec::new()),
        },
    }
}

fn field<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once('<')?.0.trim())
}

/// From an element that the tree keeps as text.
fn statistic(request: Element, holder: &str, tag: &str) -> Fact<f64> {
    let Some(holder) = request.child(holder) else { return Fact::default() };
    let number = holder.value().and_then(|text| field(text, tag)?.parse::<f64>().ok());
    Fact::seen(number.filter(|number| number.is_finite()), holder.opening())
}

fn backlogs(request: Element) -> Vec<Backlog> {
    let seconds = |holder: Element| holder.real("estimated_delay").value().unwrap_or_default();
    let mut backlogs = vec![Backlog { group: None, seconds: seconds(request) }];
    let holders = [Some(request), request.child("host_info")].into_iter().flatten();
    for element in holders.flat_map(|holder| holder.all("coprocs")).flat_map(Element::children) {
        if let Some(group) = coproc_xml::group_of(element) {
            backlogs.push(Backlog { group: Some(group), seconds: seconds(element) });
        }
    }
    backlogs.retain(|backlog| backlog.seconds > 0.0);
    backlogs
}

fn held_tasks(list: &str) -> Vec<HeldTasks> {
    const MOST_VERSIONS: usize = 100;
    let mut held = Vec::<HeldTasks>::new();
    for task in list.split("<other_result>").skip(1) {
        let version = field(task, "app_version").and_then(|index| index.parse().ok());
        let plan_class = prefix(field(task, "plan_class").unwrap_or_default(), 64);
        if let Some(known) =
            held.iter_mut().find(|known| known.version == version && known.plan_class == plan_class)
        {
            known.count += 1;
        } else if held.len() < MOST_VERSIONS {
            held.push(HeldTasks { version, plan_class: plan_class.to_owned(), count: 1 });
        }
    }
    held
}
