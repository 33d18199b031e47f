//! The single changes that could bring a GPU closer to a task.

use super::verify::is_refused;
use super::{Step, builder, changed};
use crate::case::{Case, Route, Scenario};
use crate::diagnosis::{Actor, can_volunteer_meet};
use crate::dispatch::Gate;
use crate::findings::{self, Edit, Proposal, Subject};
use crate::host::{AppVersion, Coproc, Group, Os, Ungrouped, Version};
use crate::plan::check::{Bound, Condition, Limit, Quantity, Test};
use crate::plan::{Actual, Check, Decision, Resource, Server, Verdict};
use crate::words;

/// Of the classes for a GPU, only the first few are worth a trial each.
const MOST_CLASSES: usize = 4;

pub struct Change {
    pub step: Step,
    /// As it is once the step is taken.
    pub scenario: Scenario,
}

pub fn changes(case: &Case, route: &Route) -> Vec<Change> {
    let gpu = route.gpu;
    match case.host.why_ungrouped(gpu) {
        Some(Ungrouped::OldMac | Ungrouped::UnusualMacBuild) => return vec![upgrade_mac(case)],
        Some(_) => return Vec::new(),
        None if case.server.type_seen(gpu).is_none() => return vec![upgrade_server(case)],
        None => {}
    }
    let classes: Vec<_> = case.decisions_for(gpu).take(MOST_CLASSES).collect();
    let mut changes = fixes_of_findings(case, &classes);
    for decision in classes {
        let Verdict::Rejected(_) = decision.verdict else { continue };
        let Some(check) = decision.deciding_check() else { continue };
        changes.extend(meet(case, decision, check));
        let Some(relaxed) = relax(case, decision, check) else { continue };
        let spec = &relaxed.scenario.project.spec;
        if changes.iter().all(|known| known.scenario.project.spec != *spec) {
            changes.push(relaxed);
        }
    }
    changes.extend(open_gate(case, route));
    if route.decision.is_none() {
        changes.extend(add_class(case, gpu));
    }
    changes
}

fn change(case: &Case, actor: Actor, words: String, make: impl FnOnce(&mut Scenario)) -> Change {
    let mut scenario = case.scenario.clone();
    make(&mut scenario);
    Change { step: Step { actor, words }, scenario }
}

/// A value that the setting does not take changes nothing, so it never ends in a remedy.
fn settings(case: &Case, words: String, values: &[(&str, &str)]) -> Change {
    change(case, Actor::Volunteer, words, |scenario| {
        for (key, value) in values {
            let _ = scenario.settings.set(key, value);
        }
    })
}

fn upgrade_client(case: &Case, version: f64) -> Change {
    let version = words::three_parts(version);
    settings(case, format!("Upgrade BOINC to {version} or later"), &[("client", &version)])
}

fn upgrade_mac(case: &Case) -> Change {
    settings(
        case,
        "Upgrade BOINC for macOS to 8.0.2 or later".to_owned(),
        &[("client", "8.0.2"), ("os", "macos")],
    )
}

fn upgrade_server(case: &Case) -> Change {
    change(case, Actor::Admin, "Upgrade the server to 1.6".to_owned(), |scenario| {
        scenario.project.server = Server::V1_6;
    })
}

fn switch_preference(case: &Case, words: String, name: &str, is_on: bool) -> Change {
    change(case, Actor::Volunteer, words, |scenario| {
        scenario.project.preferences.get_or_insert_default().switch(name, is_on);
    })
}

fn edit(case: &Case, words: String, proposal: &Proposal) -> Change {
    Change { step: Step { actor: Actor::Admin, words }, scenario: changed(case.scenario, proposal) }
}

/// The fixes for these classes, and for whatever keeps the server from reading the spec.
fn fixes_of_findings(case: &Case, classes: &[&Decision]) -> Vec<Change> {
    let is_refused = is_refused(case);
    let mut changes = Vec::new();
    for finding in findings::check(case) {
        let Some(proposal) = &finding.proposal else { continue };
        let place = match finding.subject.class() {
            Some(name) if is_refused || classes.iter().any(|class| class.rules.name == name) => {
                format!("class {name}")
            }
            None if matches!(finding.subject, Subject::Spec(_)) => "the spec".to_owned(),
            _ => continue,
        };
        let publish =
            if proposal.rename.is_some() { ", and publish its versions again" } else { "" };
        let words = format!("In {place}: {}{publish}", words::decapitalised(&proposal.title));
        changes.push(edit(case, words, proposal));
    }
    changes
}

/// What the volunteer can do about a failed check.
fn meet(case: &Case, decision: &Decision, check: &Check) -> Option<Change> {
    let test = if let Test::When(_, inner) = &check.test { inner } else { &check.test };
    let Test::Limit(Limit { quantity, bound: Bound::Min, value, .. }) = *test else {
        let lacks_opencl = matches!(test, Test::Holds(Condition::HasOpenCl))
            && can_volunteer_meet(check, decision.device);
        return lacks_opencl.then(|| {
            settings(case, "Install the GPU's OpenCL driver".to_owned(), &[("has_opencl", "1")])
        });
    };
    let update = |what: &str, key: &str, version: String| {
        settings(case, format!("Update {what} {version} or later"), &[(key, &version)])
    };
    Some(match quantity {
        Quantity::Client => upgrade_client(case, value),
        Quantity::CudaDriver => {
            update("the NVIDIA driver to", "nvidia_driver", words::two_parts(value))
        }
        Quantity::CudaVersion => {
            // Rounded up, so that this version does meet the limit.
            let version = format!("{}.{}", (value / 1e3).floor(), (value % 1e3 / 10.0).ceil());
            update("the NVIDIA driver to one with CUDA", "cuda_version", version)
        }
        Quantity::OsVersion if case.host.os() == Some(Os::Macos) => {
            update("macOS to Darwin", "os_version", words::three_parts(value))
        }
        _ => return None,
    })
}

/// The least edit to the spec that lets this host past a failed check.
fn relax(case: &Case, decision: &Decision, check: &Check) -> Option<Change> {
    let name = &decision.rules.name;
    let bytes = case.project.spec.as_deref()?;
    let fields = &case.spec?.class(name)?.fields;
    let field =
        fields.iter().find(|field| Some(field.at) == check.at && field.tag.name() == check.id)?;
    let scale = field.tag.unit().scale();
    let actual = case.view.answer(&check.test, decision.device).actual;
    let reachable = match (actual, field.tag.bound()) {
        (Actual::Number(range), Some(Bound::Min)) => Some((range.low / scale).floor()),
        (Actual::Number(range), Some(Bound::Max)) => Some((range.high / scale).ceil()),
        _ => None,
    };
    let (words, proposal) = match reachable.filter(|&value| value > 0.0) {
        Some(value) => {
            (format!("set {} to {value}", check.id), Proposal::set_value(field, &value.to_string()))
        }
        None => (format!("remove <{}>", check.id), Proposal::remove(bytes, field)),
    };
    Some(edit(case, format!("In class {name}: {words}, if the app allows it"), &proposal))
}

fn open_gate(case: &Case, route: &Route) -> Vec<Change> {
    let Some(row) = route.row else { return Vec::new() };
    let Some(gate) = row.stopped else { return Vec::new() };
    let version = &row.version;
    let number = version.version_num;
    let alter = |words: String, make: &dyn Fn(&mut AppVersion)| {
        change(case, Actor::Admin, words, |scenario| {
            for row in scenario.project.versions.iter_mut().flatten() {
                if row.at == version.at {
                    make(row);
                }
            }
        })
    };
    match gate {
        Gate::Beta => vec![
            switch_preference(
                case,
                "Allow beta work in the project preferences".to_owned(),
                "allow_beta_work",
                true,
            ),
            alter(format!("Take version {number} out of beta"), &|row| row.is_beta = false),
            alter(format!("Deprecate version {number}"), &|row| row.is_deprecated = true),
        ],
        Gate::Preference(name) => {
            vec![switch_preference(
                case,
                format!("Switch off the project preference {name}"),
                name,
                false,
            )]
        }
        Gate::NotRequested => {
            vec![settings(
                case,
                "Let the client ask for GPU work".to_owned(),
                &[("asks_for_work", "1")],
            )]
        }
        Gate::ClientTooOld => vec![
            upgrade_client(case, version.min_client as f64),
            alter(
                format!("Lower min_core_version of version {number}, if the app allows it"),
                &|row| row.min_client = 0,
            ),
        ],
        Gate::ClientTooNew => vec![alter(
            format!(
                "Raise max_core_version of version {number} to {}",
                Version::NEWEST_CLIENT.number()
            ),
            &|row| row.max_client = 0,
        )],
        Gate::Platform => {
            let Some(platform) = case.host.machine.platform.text() else { return Vec::new() };
            let words = format!("Publish a version of class {} for {platform}", version.plan_class);
            vec![alter(words, &|row| platform.clone_into(&mut row.platform))]
        }
        _ => Vec::new(),
    }
}

/// The new class asks for no more than the GPU has, so that it is one step.
fn add_class(case: &Case, gpu: &Coproc) -> Option<Change> {
    let gpu_type = Resource::of(gpu.group).key();
    let name = match (case.spec, gpu.group) {
        // The built-in check looks for "ati" in the name, and the guess at the resource for "amd".
        (None, Group::Amd) => "opencl_ati_amd".to_owned(),
        _ => format!("opencl_{gpu_type}"),
    };
    let mut scenario = case.scenario.clone();
    let mut words = format!("Publish a version of class {name}");
    if let Some(spec) = case.spec.filter(|spec| spec.class(&name).is_none()) {
        let element = builder::element(
            &name,
            &[format!("<gpu_type>{gpu_type}</gpu_type>"), "<opencl/>".to_owned()],
        );
        let addition = Edit::before(case.project.spec.as_deref()?, spec.end?, &element);
        scenario = changed(&scenario, &Proposal::review("", [addition]));
        words = format!(
            "Add a class {name} with gpu_type {gpu_type} and <opencl/>, and publish a version of it"
        );
    }
    if let Some(versions) = &mut scenario.project.versions {
        let app = versions.first()?.app.clone();
        let platform = case.host.machine.platform.text()?.to_owned();
        versions.push(AppVersion {
            app,
            platform,
            version_num: 100,
            plan_class: name,
            ..AppVersion::default()
        });
    } else if case.spec.is_none() || !scenario.project.classes.is_empty() {
        scenario.project.classes.push(name);
    }
    Some(Change { step: Step { actor: Actor::Admin, words }, scenario })
}
