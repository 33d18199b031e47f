//! From a request and the project's app versions to what the scheduler sends.

use std::collections::BTreeMap;

use crate::host::{AppVersion, Coproc, Group, Host, HostEvent, Os, all, any};
use crate::plan::{Decision, Resource, ServerView, Verdict};

/// Speeds closer than this factor are left to the scheduler's random choice for a new host.
const NEAR_TIE: f64 = 2.0;

/// What stops a version, in the scheduler's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Deprecated,
    /// By the version in this row.
    Hidden(usize),
    Platform,
    Beta,
    PlanClass,
    Preference(&'static str),
    NotRequested,
    ClientTooOld,
    ClientTooNew,
    PrimaryPlatformFirst,
    /// By the version in this row.
    Outranked(usize),
    /// It is chosen, but no class name suggests its resource, so nothing is sent.
    NoAppsForResource,
}

impl Gate {
    /// What reports call it.
    pub fn id(self, dispatch: &Dispatch) -> &'static str {
        match self {
            Self::Deprecated => "deprecated",
            Self::Hidden(_) => "hidden",
            Self::Platform => "platform",
            Self::Beta => "beta",
            Self::PlanClass => "plan_class",
            Self::Preference(_) => "preference",
            Self::NotRequested if dispatch.wants_work == Some(false) => "no_work_wanted",
            Self::NotRequested => "not_requested",
            Self::ClientTooOld => "min_core_version",
            Self::ClientTooNew => "max_core_version",
            Self::PrimaryPlatformFirst => "prefer_primary_platform",
            Self::Outranked(_) => "outranked",
            Self::NoAppsForResource => "no_apps_for_resource",
        }
    }
}

#[derive(Clone)]
pub struct Row<'a> {
    pub version: AppVersion,
    pub resource: Resource,
    pub decision: Option<Decision<'a>>,
    /// The speed that it is ranked by; NaN if unknown.
    pub flops: f64,
    pub stopped: Option<Gate>,
    /// The first gate that the input cannot decide.
    pub doubt: Option<Gate>,
    /// Another version is so close that either may be chosen.
    pub is_chance: bool,
    /// The interface that the client takes the class name to need, and the GPU lacks.
    pub client_misses: Option<&'static str>,
}

impl Row<'_> {
    pub fn is_front_runner(&self) -> bool {
        self.stopped.is_none() && self.doubt.is_none()
    }

    /// Stopped, in doubt, or sent.
    pub fn is_sent(&self) -> Option<bool> {
        (self.stopped.is_some() || self.doubt.is_none()).then(|| self.stopped.is_none())
    }

    fn pass(&mut self, gate: Gate, passes: Option<bool>) {
        match passes {
            Some(false) => self.stopped = self.stopped.or(Some(gate)),
            None => self.doubt = self.doubt.or(Some(gate)),
            Some(true) => {}
        }
    }
}

pub struct Dispatch<'a> {
    pub rows: Vec<Row<'a>>,
    pub wants_work: Option<bool>,
    /// The resources that the project's class names suggest.
    pub guessed: Vec<Resource>,
    pub is_anonymous: bool,
}

impl Dispatch<'_> {
    pub fn is_eligible(&self) -> Option<bool> {
        any(self.rows.iter().map(Row::is_sent))
    }

    /// The types in the reply's `<no_rsc_apps>`, for which the client then stops asking.
    pub fn no_rsc_apps(&self, view: &ServerView) -> Vec<&'static str> {
        let own = std::iter::once(Resource::Cpu)
            .chain(scheduled(view).map(|gpu| Resource::of(gpu.group)));
        let (with_apps, without): (Vec<_>, Vec<_>) =
            own.partition(|resource| self.guessed.contains(resource));
        let name = |resource: Resource| resource.group().map_or("CPU", Group::type_name);
        if with_apps.is_empty() || self.is_anonymous {
            Vec::new()
        } else {
            without.into_iter().map(name).collect()
        }
    }
}

/// A generic `<coproc>` is no resource: its work request is ignored.
fn scheduled<'a>(view: &ServerView<'a>) -> impl Iterator<Item = &'a Coproc> {
    view.devices().map(|(_, gpu)| gpu).filter(|gpu| gpu.group != Group::Other)
}

/// Whether the request names resources, in which case `work_req_seconds` plays no part.
fn names_resources(view: &ServerView) -> Option<bool> {
    let unseen = view.host.lists_all().then_some(false);
    let gpus = scheduled(view).map(|gpu| gpu.wants_seconds.value());
    any(gpus.chain([view.host.work.wants_cpu_seconds.value(), unseen]))
}

pub fn is_requested(view: &ServerView, resource: Resource) -> Option<bool> {
    let work = &view.host.work;
    let own =
        match resource.group().map(|group| (group, scheduled(view).find(|gpu| gpu.group == group)))
        {
            None => any([work.wants_cpu_seconds.value(), work.wants_cpu_instances.value()]),
            Some((_, Some(gpu))) => any([gpu.wants_seconds.value(), gpu.wants_instances.value()]),
            Some((group, None)) => view.host.is_settled(group).then_some(false),
        };
    let in_general = work.wants_any_seconds.value();
    let is_asked = match names_resources(view) {
        Some(true) => own,
        Some(false) => in_general,
        None => own.filter(|_| own == in_general),
    };
    // A bare element does not show the flag, but a client that sets it asks for nothing.
    all([is_asked, Some(!work.declines_all.is_true())])
}

/// `None` if there are no versions to choose from.
pub fn run<'a>(
    view: &ServerView<'a>,
    versions: Option<&[AppVersion]>,
    classes: &[Decision<'a>],
) -> Option<Dispatch<'a>> {
    let host = view.host;
    let wants_some = any([names_resources(view), host.work.wants_any_seconds.value()]);
    let wants_work = all([wants_some, Some(!host.work.declines_all.is_true())]);
    let (mut rows, guessed) = match versions {
        _ if host.is_anonymous() => own_rows(view),
        Some(versions) => project_rows(view, versions, classes),
        None => return None,
    };
    rank(&mut rows, view);
    for row in &mut rows {
        row.pass(Gate::NoAppsForResource, Some(guessed.contains(&row.resource)));
        let gpu = row.resource.group().and_then(|group| host.coproc(group));
        row.client_misses = gpu.and_then(|gpu| missing_interface(&row.version.plan_class, gpu));
    }
    Some(Dispatch { rows, wants_work, guessed, is_anonymous: host.is_anonymous() })
}

fn row<'a>(version: AppVersion, resource: Resource, flops: f64) -> Row<'a> {
    Row {
        version,
        resource,
        decision: None,
        flops,
        stopped: None,
        doubt: None,
        is_chance: false,
        client_misses: None,
    }
}

/// The anonymous platform brings its own versions, and a type unknown to the server counts as CPU.
fn own_rows<'a>(view: &ServerView) -> (Vec<Row<'a>>, Vec<Resource>) {
    let Some(own) = view.host.work.own_versions.get() else {
        let mut unseen = row(AppVersion::default(), Resource::Cpu, f64::NAN);
        unseen.pass(Gate::Platform, None);
        return (vec![unseen], vec![Resource::Cpu]);
    };
    let rows = own.iter().map(|own| {
        let resource = own
            .gpu_type
            .as_deref()
            .map_or(Resource::Cpu, |name| Resource::of(Group::of_type(name)));
        let resource = if view.server.schedules(resource) { resource } else { Resource::Cpu };
        let version = AppVersion {
            app: own.app.clone(),
            platform: own.platform.clone(),
            version_num: own.version_num,
            plan_class: own.plan_class.clone(),
            ..AppVersion::default()
        };
        let mut row = row(version, resource, own.flops);
        row.pass(Gate::NotRequested, is_requested(view, resource));
        row
    });
    let rows: Vec<_> = rows.collect();
    let resources = rows.iter().map(|row| row.resource).collect();
    (rows, resources)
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
            !version.is_deprecated && versions[best].version_num > version.version_num
        })
    };
    versions.iter().map(hider).collect()
}

fn project_rows<'a>(
    view: &ServerView<'a>,
    versions: &[AppVersion],
    classes: &[Decision<'a>],
) -> (Vec<Row<'a>>, Vec<Resource>) {
    let (machine, preferences) = (&view.host.machine, &view.context.preferences);
    let client = machine.client.value().map(|client| client.number());
    let mut by_name = BTreeMap::new();
    by_name.extend(
        classes.iter().enumerate().map(|(index, decision)| (decision.rules.name.as_str(), index)),
    );
    let rows = versions.iter().zip(hidden_by(versions)).map(|(version, hider)| {
        let decision = by_name
            .get(version.plan_class.as_str())
            .map(|&index| &classes[index])
            .filter(|_| !version.plan_class.is_empty());
        let mut row = match decision {
            Some(decision) => {
                let usage = decision.usage(view);
                Row {
                    decision: Some(*decision),
                    ..row(version.clone(), usage.resource, usage.projected_flops)
                }
            }
            None => {
                row(version.clone(), Resource::Cpu, machine.cpu_flops.value().unwrap_or(f64::NAN))
            }
        };
        row.pass(Gate::Deprecated, Some(!version.is_deprecated));
        row.pass(Gate::Hidden(hider.unwrap_or_default()), Some(hider.is_none()));
        row.pass(
            Gate::Platform,
            platform_rank(view.host, &version.platform).map(|rank| rank.is_some()),
        );
        row.pass(Gate::Beta, Some(!version.is_beta || preferences.is_on("allow_beta_work")));
        row.pass(
            Gate::PlanClass,
            decision.map_or(Verdict::Accepted, |decision| decision.verdict).accepts(),
        );
        for &switch in refusing_switches(row.resource) {
            row.pass(Gate::Preference(switch), Some(!preferences.is_on(switch)));
        }
        row.pass(Gate::NotRequested, is_requested(view, row.resource));
        let within = |limit: i64, test: fn(f64, f64) -> bool| {
            if limit == 0 { Some(true) } else { client.map(|c| test(c, limit as f64)) }
        };
        row.pass(Gate::ClientTooOld, within(version.min_client, |client, limit| client >= limit));
        row.pass(Gate::ClientTooNew, within(version.max_client, |client, limit| client <= limit));
        row
    });
    (rows.collect(), guessed_resources(versions, view.server))
}

/// One flag for each resource, for the whole project, from class names alone.
pub fn guessed_resources(versions: &[AppVersion], server: crate::plan::Server) -> Vec<Resource> {
    let mut guessed = Vec::new();
    for version in versions.iter().filter(|version| !version.is_deprecated) {
        let (resource, _) = server.guess(&version.plan_class);
        if !guessed.contains(&resource) {
            guessed.push(resource);
        }
    }
    guessed
}

/// The project preferences that stop every job of a resource.
pub fn refusing_switches(resource: Resource) -> &'static [&'static str] {
    match resource {
        Resource::Nvidia => &["no_cuda", "no_gpus"],
        Resource::Amd => &["no_ati", "no_gpus"],
        Resource::IntelGpu => &["no_intel_gpu", "no_gpus"],
        Resource::AppleGpu => &["no_apple_gpu", "no_gpus"],
        Resource::MinerAsic => &[],
        Resource::Cpu => &["no_cpu"],
    }
}

/// The platform's place among the host's, `Some(None)` if it has none, and `None` if unknown.
fn platform_rank(host: &Host, platform: &str) -> Option<Option<usize>> {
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
/// the lower version number.
fn rank(rows: &mut [Row], view: &ServerView) {
    let mut contests = BTreeMap::<_, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.stopped.is_none()) {
        contests.entry((row.version.app.clone(), row.resource)).or_default().push(index);
    }
    let place =
        |row: &Row| platform_rank(view.host, &row.version.platform).flatten().unwrap_or(usize::MAX);
    for mut contest in contests.into_values() {
        // A version in doubt cannot displace a certain one; it only makes the choice uncertain.
        let fewest_doubts = |index: &usize| {
            (rows[*index].doubt.is_some(), place(&rows[*index]), rows[*index].version.version_num)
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

/// The interface that a client takes a GPU class name to need.
pub fn interface_named_in(class_name: &str) -> Option<&'static str> {
    let words = [("opencl", "OpenCL"), ("cuda", "CUDA"), ("ati", "CAL")];
    words.into_iter().find(|(word, _)| class_name.contains(word)).map(|(_, interface)| interface)
}

pub fn missing_interface(class_name: &str, gpu: &Coproc) -> Option<&'static str> {
    interface_named_in(class_name).filter(|&interface| match interface {
        "OpenCL" => gpu.has_opencl.is_false(),
        "CUDA" => gpu.group != Group::Nvidia || gpu.cuda.present.is_false(),
        _ => gpu.group != Group::Amd || gpu.cal.present.is_false(),
    })
}
