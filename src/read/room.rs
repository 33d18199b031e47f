//! A request's disk space, share of time, and tasks in progress.

use super::coproc_xml;
use super::xml::{Element, stated};
use crate::host::{Backlog, Fact, GB, Group, HeldTasks, Room, Wish};
use crate::source::prefix;

pub fn read(request: Element) -> Room {
    let info = request.child("host_info");
    let preferences = request
        .child("working_global_preferences")
        .and_then(|working| working.child("global_preferences"));
    let gigabytes = |tag| number(preferences, tag).map(|amount| amount * GB);
    let share = |tag| {
        let fraction = |tag| statistic(request, "time_stats", tag).value();
        Fact::maybe(fraction("on_frac").zip(fraction(tag)).map(|(on, active)| on * active))
    };
    Room {
        disk_free: number(info, "d_free"),
        disk_total: number(info, "d_total"),
        disk_used_by_boinc: statistic(request, "disk_usage", "d_boinc_used_total"),
        disk_to_leave: gigabytes("disk_min_free_gb"),
        disk_most: gigabytes("disk_max_used_gb"),
        disk_most_percent: number(preferences, "disk_max_used_pct"),
        download_speed: statistic(request, "net_stats", "bwdown"),
        cpu_share: share("active_frac"),
        gpu_share: share("gpu_active_frac"),
        backlogs: Fact::maybe(request.is_whole().then(|| backlogs(request))),
        wishes: Fact::maybe(request.is_whole().then(|| wishes(request))),
        tasks: match request.child("other_results") {
            Some(list) => Fact::seen(list.value().map(held_tasks), list.opening()),
            None => request.absent(Vec::new()),
        },
    }
}

/// Old or hand-made requests lack some of these, and then nothing is claimed.
fn number(holder: Option<Element>, tag: &str) -> Fact<f64> {
    holder.map(|holder| stated(holder.real(tag))).unwrap_or_default()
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

/// The element that tells of each processor. For the CPU that is the request itself.
fn processors(request: Element<'_>) -> impl Iterator<Item = (Option<Group>, Element<'_>)> {
    let holders = [Some(request), request.child("host_info")].into_iter().flatten();
    let devices = holders.flat_map(|holder| holder.all("coprocs")).flat_map(Element::children);
    let gpus = devices.filter_map(|device| Some((Some(coproc_xml::group_of(device)?), device)));
    std::iter::once((None, request)).chain(gpus)
}

fn amount(holder: Element, tag: &str) -> f64 {
    holder.real(tag).value().unwrap_or_default()
}

fn backlogs(request: Element) -> Vec<Backlog> {
    let backlog = |(group, holder)| Backlog { group, seconds: amount(holder, "estimated_delay") };
    processors(request).map(backlog).filter(|backlog| backlog.seconds > 0.0).collect()
}

fn wishes(request: Element) -> Vec<Wish> {
    let wish = |(group, holder): (Option<Group>, _)| {
        let prefix = if group.is_some() { "" } else { "cpu_" };
        Wish {
            group,
            seconds: amount(holder, &format!("{prefix}req_secs")),
            idle_devices: amount(holder, &format!("{prefix}req_instances")),
        }
    };
    processors(request)
        .map(wish)
        .filter(|own| own.seconds > 0.0 || own.idle_devices > 0.0)
        .collect()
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
