//! The single changes that could bring a GPU closer to a task.

use super::gates::open_gate;
use super::publish::add_class;
use super::verify::is_refused;
use super::{Step, changed};
use crate::case::{Case, Route, Scenario};
use crate::diagnosis::can_volunteer_meet;
use crate::findings::{self, Proposal, Subject};
use crate::host::Actor;
use crate::host::{Os, Ungrouped};
use crate::plan::check::{Bound, Condition, Limit, Quantity, Test};
use crate::plan::{Actual, Check, Decision, Server, Verdict};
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

pub(super) fn change(
    case: &Case,
    actor: Actor,
    words: String,
    make: impl FnOnce(&mut Scenario),
) -> Change {
    let mut scenario = case.scenario.clone();
    make(&mut scenario);
    Change { step: Step { actor, words }, scenario }
}

/// A value that the setting does not take changes nothing, so it never ends in a remedy.
pub(super) fn settings(case: &Case, words: String, values: &[(&str, &str)]) -> Change {
    change(case, Actor::Volunteer, words, |scenario| {
        for (key, value) in values {
            let _ = scenario.settings.set(key, value);
        }
    })
}

pub(super) fn upgrade_client(case: &Case, version: f64) -> Change {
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
