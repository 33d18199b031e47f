//! Takes each app version through the gates, in the scheduler's order.

use std::collections::{BTreeMap, HashMap};

use super::job::{can_address, is_non_cpu_intensive, try_job};
use super::rank::{has_platform, rank};
use super::requests::{is_requested, names_resources, own_resource, refusing_switches};
use super::shared_room::serve_in_turn;
use super::task_limits::Limits;
use super::{Dispatch, Gate, HostGate, Row, buda, host_gates, missing_interface, old_search};
use crate::host::{AppVersion, BudaApp, OwnVersion, all, any};
use crate::plan::{Decision, Device, Resource, Server, ServerView};

/// By their names, of which none is empty.
pub type Classes<'a> = HashMap<&'a str, Decision<'a>>;

/// `None` if there are no versions to choose from.
pub fn run<'a>(
    view: &ServerView<'a>,
    versions: Option<&[AppVersion]>,
    classes: &[Decision<'a>],
) -> Option<Dispatch<'a>> {
    let host = view.host;
    if versions.is_none() && !host.is_anonymous() {
        return None;
    }
    let wants_some = any([names_resources(view), host.work.wants_any_seconds.value()]);
    let wants_work = all([wants_some, Some(!host.work.declines_all.is_true())]);
    let named = classes.iter().map(|decision| (decision.rules.name.as_str(), *decision));
    let mut classes: Classes = named.collect();
    classes.remove("");
    let mut rows = match versions {
        Some(versions) if !host.is_anonymous() => project_rows(view, versions, &classes),
        _ => own_rows(view, versions),
    };
    let limits = Limits::new(view);
    for row in &mut rows {
        limits.apply(row, view);
    }
    buda::add_variants(&mut rows, &classes, &limits, view);
    rank(&mut rows, view);
    let guess = |versions| guessed_resources(versions, view.buda_apps(), view.server);
    let guessed = versions.map(guess).unwrap_or_default();
    for index in 0..rows.len() {
        let is_sought = is_sought(&rows[index], &rows, &guessed, view);
        let row = &mut rows[index];
        row.pass(Gate::NoAppsForResource, is_sought);
        // A variant's job has been tried with its wrapper, and the client never sees its class.
        if row.carried.is_none() {
            try_job(row, view);
            let gpu = row.resource.group().and_then(|group| host.coproc(group));
            row.client_misses = gpu.and_then(|gpu| missing_interface(&row.version.plan_class, gpu));
        }
    }
    if old_search::is_on(view) {
        old_search::stop_behind_failures(&mut rows);
    }
    serve_in_turn(&mut rows, &limits, view);
    if view.context.config.is_on("locality_scheduling") {
        rows.iter_mut().for_each(|row| row.pass(Gate::Locality, None));
    }
    Some(Dispatch { rows, wants_work, guessed })
}

/// Whether the server looks for jobs of the row's resource at all.
fn is_sought(row: &Row, rows: &[Row], guessed: &[Resource], view: &ServerView) -> Option<bool> {
    if view.host.is_anonymous()
        || guessed.contains(&row.resource)
        || is_non_cpu_intensive(row, view)
    {
        Some(true)
    } else if old_search::is_on(view) && row.stopped.is_none() {
        old_search::reaches(row, rows, guessed, view)
    } else {
        Some(false)
    }
}

fn admit(row: &mut Row, gates: &[(HostGate, Option<bool>)]) {
    for &(gate, passes) in gates {
        row.pass(Gate::Host(gate), passes);
    }
}

/// The anonymous platform brings its own versions.
fn own_rows<'a>(view: &ServerView, projects: Option<&[AppVersion]>) -> Vec<Row<'a>> {
    let Some(own) = view.host.work.own_versions.get() else {
        let mut unseen = Row::new(AppVersion::default(), Resource::Cpu, f64::NAN);
        unseen.pass(Gate::Platform, None);
        return vec![unseen];
    };
    let gates = host_gates(view);
    let mut rows = Vec::new();
    for own in own {
        let mut row = own_row(own, view.server);
        admit(&mut row, &gates);
        if let Some(versions) = projects {
            let of_app =
                versions.iter().find(|version| version.app == own.app && !version.is_deprecated);
            let app = of_app.map(|version| version.settings).unwrap_or_default();
            row.version.settings = app;
            row.pass(Gate::UnknownApp, Some(of_app.is_some()));
            row.pass(Gate::KeepsOneVersion, Some(!app.keeps_one_version));
            row.pass(Gate::BelowMinVersion, Some(own.version_num >= app.min_version));
        }
        row.pass(Gate::NotRequested, is_requested(view, row.resource));
        row.pass(Gate::Needs64Bit, Some(can_address(&own.platform, view)));
        rows.push(row);
    }
    rows
}

/// A type that the server does not know counts as CPU.
fn own_row<'a>(own: &OwnVersion, server: Server) -> Row<'a> {
    let named = own_resource(own);
    let resource = if server.schedules(named) { named } else { Resource::Cpu };
    let version = AppVersion {
        app: own.app.clone(),
        platform: own.platform.clone(),
        version_num: own.version_num,
        plan_class: own.plan_class.clone(),
        ..AppVersion::default()
    };
    Row::new(version, resource, own.flops)
}

/// For each version, the row that hides it. That is decided before any host is looked at.
pub fn hidden_by(versions: &[AppVersion]) -> Vec<Option<usize>> {
    fn key(version: &AppVersion) -> [&str; 3] {
        [&version.app, &version.platform, &version.plan_class]
    }
    let mut newest = BTreeMap::new();
    for (index, version) in
        versions.iter().enumerate().filter(|(_, version)| !version.is_deprecated)
    {
        let best = newest.entry(key(version)).or_insert(index);
        if version.version_num > versions[*best].version_num {
            *best = index;
        }
    }
    let hider = |version: &AppVersion| {
        newest.get(&key(version)).copied().filter(|&best| {
            // An app with a min_version keeps every version from there on.
            let can_be_hidden = !version.is_deprecated && version.settings.min_version == 0;
            can_be_hidden && versions[best].version_num > version.version_num
        })
    };
    versions.iter().map(hider).collect()
}

fn project_rows<'a>(
    view: &ServerView<'a>,
    versions: &[AppVersion],
    classes: &Classes<'a>,
) -> Vec<Row<'a>> {
    let gates = host_gates(view);
    let mut rows = Vec::new();
    for (version, hider) in versions.iter().zip(hidden_by(versions)) {
        let mut row =
            Row::of_class(version.clone(), classes.get(version.plan_class.as_str()).copied(), view);
        row.pass(Gate::Deprecated, Some(!version.is_deprecated));
        row.pass(Gate::BelowMinVersion, Some(version.version_num >= version.settings.min_version));
        row.pass(Gate::Hidden(hider.unwrap_or_default()), Some(hider.is_none()));
        row.pass(Gate::Platform, has_platform(view.host, &version.platform));
        admit(&mut row, &gates);
        try_version(&mut row, version, view);
        rows.push(row);
    }
    rows
}

fn try_version(row: &mut Row, version: &AppVersion, view: &ServerView) {
    let preferences = &view.context.preferences;
    row.pass(Gate::Beta, Some(!version.is_beta || preferences.is_on("allow_beta_work")));
    if let Some(decision) = row.decision {
        row.pass(Gate::PlanClass, decision.verdict.accepts());
    }
    if let Some(switch) = preferences.refusal(refusing_switches(row.resource)) {
        row.pass(Gate::Preference(switch), Some(false));
    }
    // Such an app is sent even to a host that asks for nothing, and a wrapper with any variant.
    let comes_unasked = is_non_cpu_intensive(row, view) && names_resources(view) == Some(false)
        || buda::is_wrapper(row, view) && !old_search::is_on(view);
    row.pass(Gate::NotRequested, any([is_requested(view, row.resource), Some(comes_unasked)]));
    let client = view.host.machine.client.value().map(|client| client.number());
    if version.min_client != 0 {
        row.pass(Gate::ClientTooOld, client.map(|client| client >= version.min_client as f64));
    }
    if version.max_client != 0 {
        row.pass(Gate::ClientTooNew, client.map(|client| client <= version.max_client as f64));
    }
    if let Some(decision) = row.decision {
        row.pass(Gate::NoSpeed, Some(!has_no_speed(&decision, view)));
    }
    row.pass(Gate::Needs64Bit, Some(can_address(&version.platform, view)));
}

/// A negative `ngpus` without a memory tag makes the server's own figures NaN. Here NaN also stands
/// for unknown, so it counts only where the input is a request that tells the GPU's memory.
pub fn has_no_speed(decision: &Decision, view: &ServerView) -> bool {
    let usage = decision.usage(view);
    let knows_memory = matches!(decision.device, Device::Found(gpu) if gpu.memory().is_some());
    usage.projected_flops == 0.0
        || usage.gpus.is_nan() && knows_memory && view.host.requested().is_some()
}

/// One flag for each resource, for the whole project, from class names alone.
pub fn guessed_resources(
    versions: &[AppVersion],
    apps: &[BudaApp],
    server: Server,
) -> Vec<Resource> {
    let is_loaded = |version: &&AppVersion| {
        !version.is_deprecated && version.version_num >= version.settings.min_version
    };
    let of_versions = versions.iter().filter(is_loaded).map(|version| &version.plan_class);
    let of_variants =
        server.variants(apps).map(|(_, variant)| &variant.class).filter(|class| !class.is_empty());
    let mut guessed = Vec::new();
    for class in of_versions.chain(of_variants) {
        let (resource, _) = server.guess(class);
        if !guessed.contains(&resource) {
            guessed.push(resource);
        }
    }
    guessed
}
