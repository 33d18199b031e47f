//! The smallest sets of changes that would get a GPU a job, found by trying them.

use std::collections::VecDeque;

use super::{builder, changed};
use crate::case::{Case, Prospect, Route, Scenario, os_for_grouping};
use crate::diagnosis::Actor;
use crate::dispatch::Gate;
use crate::findings::{self, Edit, Proposal};
use crate::host::{AppVersion, Group, MB, Os, Version};
use crate::plan::check::{Bound, Condition, Limit, Quantity, Test};
use crate::plan::{Actual, Check, Decision, Server, Verdict};
use crate::words;

const MOST_STEPS: usize = 3;
const MOST_REMEDIES: usize = 4;

#[derive(Clone, Default)]
pub struct Remedy {
    pub steps: Vec<(Actor, String)>,
    /// False if, once they are made, the input no longer tells.
    pub is_certain: bool,
}

struct Change {
    actor: Actor,
    words: String,
    scenario: Scenario,
}

/// Breadth first, so that no remedy has a step that it could do without.
pub fn remedies(case: &Case, gpu_name: &str) -> Vec<Remedy> {
    let (mut found, mut tried) = (Vec::<Remedy>::new(), Vec::<Remedy>::new());
    let mut queue = VecDeque::from([(Remedy::default(), case.scenario.clone())]);
    for _ in 0..super::budget(case).min(60) {
        let Some((remedy, scenario)) = queue.pop_front().filter(|_| found.len() < MOST_REMEDIES)
        else {
            break;
        };
        let includes = |other: &Remedy| other.steps.iter().all(|step| remedy.steps.contains(step));
        if found.iter().any(includes)
            || tried.iter().any(|other| other.steps.len() == remedy.steps.len() && includes(other))
        {
            continue;
        }
        let _ = scenario.decide(|case| {
            let Some(route) = case.routes().into_iter().find(|route| route.gpu.name() == gpu_name)
            else {
                return;
            };
            if route.prospect >= Prospect::Unknown {
                found.push(Remedy {
                    is_certain: route.prospect == Prospect::GpuJob,
                    ..remedy.clone()
                });
            } else if remedy.steps.len() < MOST_STEPS {
                for Change { actor, words, scenario } in changes(case, &route) {
                    let steps = [remedy.steps.clone(), vec![(actor, words)]].concat();
                    queue.push_back((Remedy { steps, is_certain: false }, scenario));
                }
            }
        });
        tried.push(remedy);
    }
    found
}

fn change(case: &Case, actor: Actor, words: String, make: impl FnOnce(&mut Scenario)) -> Change {
    let mut scenario = case.scenario.clone();
    make(&mut scenario);
    Change { actor, words, scenario }
}

fn setting(case: &Case, words: String, key: &str, value: &str) -> Change {
    change(case, Actor::Volunteer, words, |scenario| _ = scenario.settings.set(key, value))
}

fn upgrade_client(case: &Case, to: String) -> Change {
    setting(case, format!("Upgrade the BOINC client to {to} or later"), "client", &to)
}

fn edit(case: &Case, words: String, proposal: &Proposal) -> Change {
    Change { actor: Actor::Admin, words, scenario: changed(case.scenario, proposal) }
}

fn changes(case: &Case, route: &Route) -> Vec<Change> {
    let gpu = route.gpu;
    if gpu.group == Group::Other {
        let is_old_mac =
            gpu.is_apple() && os_for_grouping(case.host).is_none_or(|os| os == Os::Macos);
        let upgrade = |scenario: &mut Scenario| {
            _ = [("client", "8.0.2"), ("os", "macos")]
                .map(|(key, value)| scenario.settings.set(key, value))
        };
        return Vec::from_iter(is_old_mac.then(|| {
            change(
                case,
                Actor::Volunteer,
                "Upgrade the BOINC client for macOS to 8.0.2 or later".to_owned(),
                upgrade,
            )
        }));
    }
    if case.server.type_seen(gpu).is_none() {
        return vec![change(
            case,
            Actor::Admin,
            "Upgrade the server to 1.6".to_owned(),
            |scenario| scenario.project.server = Server::V1_6,
        )];
    }
    let meant: Vec<_> = case.decisions_for(gpu).take(4).collect();
    let mut changes = Vec::new();
    for finding in findings::check(case) {
        let is_about = |decision: &&Decision| {
            finding.message.split([' ', ',']).any(|word| word == decision.rules.name)
        };
        if let Some(proposal) =
            finding.proposal.as_ref().filter(|_| finding.stops_work || meant.iter().any(is_about))
        {
            let class = meant
                .iter()
                .find(|decision| is_about(decision))
                .map_or("the spec".to_owned(), |d| format!("class {}", d.rules.name));
            let publish =
                if proposal.rename.is_some() { ", and publish its versions again" } else { "" };
            changes.push(edit(
                case,
                format!("In {class}: {}{publish}", words::decapitalised(&proposal.title)),
                proposal,
            ));
        }
    }
    for decision in meant.iter().filter(|decision| matches!(decision.verdict, Verdict::Rejected(_)))
    {
        if let Some(check) = decision.deciding_check() {
            changes.extend(meet(case, decision, check));
            let relaxed = relax(case, decision, check);
            changes.extend(relaxed.filter(|new| {
                changes.iter().all(|known| known.scenario.project.spec != new.scenario.project.spec)
            }));
        }
    }
    changes.extend(open_gate(case, route));
    if route.decision.is_none() {
        changes.extend(add_class(case, gpu.group));
    }
    changes
}

/// What the volunteer can do about a failed check.
fn meet(case: &Case, decision: &Decision, check: &Check) -> Option<Change> {
    let test = if let Test::When(_, inner) = &check.test { inner } else { &check.test };
    let Test::Limit(Limit { quantity, bound: Bound::Min, value, .. }) = *test else {
        let lacks_opencl = matches!(test, Test::Holds(Condition::HasOpenCl))
            && words::can_volunteer_meet(check, decision.device);
        return lacks_opencl.then(|| {
            setting(case, "Install the GPU's OpenCL driver".to_owned(), "has_opencl", "1")
        });
    };
    let (what, key, version) = match quantity {
        Quantity::Client => return Some(upgrade_client(case, words::three_parts(value))),
        Quantity::CudaDriver => ("the NVIDIA driver to", "nvidia_driver", words::two_parts(value)),
        Quantity::CudaVersion => (
            "the NVIDIA driver to one with CUDA",
            "cuda_version",
            format!("{}.{}", (value / 1e3).floor(), (value % 1e3 / 10.0).ceil()),
        ),
        Quantity::OsVersion if case.host.os() == Some(Os::Macos) => {
            ("macOS to Darwin", "os_version", words::three_parts(value))
        }
        _ => return None,
    };
    Some(setting(case, format!("Update {what} {version} or later"), key, &version))
}

/// The least edit to the spec that lets this host past a failed check.
fn relax(case: &Case, decision: &Decision, check: &Check) -> Option<Change> {
    let (name, bytes) = (&decision.rules.name, case.project.spec.as_deref()?);
    let field = case
        .spec?
        .class(name)?
        .fields
        .iter()
        .find(|field| Some(field.at) == check.at && field.tag.name() == check.id)?;
    let reachable = match (case.view.answer(&check.test, decision.device).actual, check.id) {
        (Actual::Number(range), id) if id.ends_with("_mb") => Some((range.low / MB).floor()),
        (Actual::Number(range), id) if id.starts_with("min_") => Some(range.low.floor()),
        (Actual::Number(range), id) if id.starts_with("max_") => Some(range.high.ceil()),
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
    let Some((version, gate)) = route.row.and_then(|row| Some((&row.version, row.stopped?))) else {
        return Vec::new();
    };
    let number = version.version_num;
    let prefer = |words: String, name: &str, is_on| {
        change(case, Actor::Volunteer, words, |scenario| {
            scenario.project.preferences.get_or_insert_default().switch(name, is_on)
        })
    };
    let alter = |words: String, make: &dyn Fn(&mut AppVersion)| {
        change(case, Actor::Admin, words, |scenario| {
            scenario
                .project
                .versions
                .iter_mut()
                .flatten()
                .filter(|row| row.at == version.at)
                .for_each(make)
        })
    };
    match gate {
        Gate::Beta => vec![
            prefer(
                "Allow beta work in the project preferences".to_owned(),
                "allow_beta_work",
                true,
            ),
            alter(format!("Take version {number} out of beta"), &|row| row.is_beta = false),
            alter(format!("Deprecate version {number}"), &|row| row.is_deprecated = true),
        ],
        Gate::Preference(name) => {
            vec![prefer(format!("Switch off the project preference {name}"), name, false)]
        }
        Gate::NotRequested => {
            vec![setting(case, "Let the client ask for GPU work".to_owned(), "asks_for_work", "1")]
        }
        Gate::ClientTooOld => vec![
            upgrade_client(case, words::three_parts(version.min_client as f64)),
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
        Gate::Platform => Vec::from_iter(case.host.machine.platform.text().map(|platform| {
            alter(
                format!("Publish a version of class {} for {platform}", version.plan_class),
                &|row| platform.clone_into(&mut row.platform),
            )
        })),
        _ => Vec::new(),
    }
}

fn add_class(case: &Case, group: Group) -> Option<Change> {
    let (mut name, element) = builder::gpu_class(group, &builder::Needs::default());
    let mut scenario = case.scenario.clone();
    let mut words = String::new();
    match case.spec {
        Some(spec) if spec.class(&name).is_none() => {
            let addition = Edit::before(case.project.spec.as_deref()?, spec.end?, &element);
            scenario = changed(&scenario, &Proposal::review("", [addition]));
            words = format!(
                "add a class with gpu_type {} and <opencl/>, and ",
                crate::plan::Resource::of(group).key()
            );
        }
        None if group == Group::Amd => "opencl_ati_amd_102".clone_into(&mut name),
        _ => {}
    }
    if let Some(versions) = &mut scenario.project.versions {
        let app = versions.first()?.app.clone();
        let platform = case.host.machine.platform.text()?.to_owned();
        versions.push(AppVersion {
            app,
            platform,
            version_num: 100,
            plan_class: name.clone(),
            ..AppVersion::default()
        });
    } else if case.spec.is_none() || !scenario.project.classes.is_empty() {
        scenario.project.classes.push(name.clone());
    }
    Some(Change {
        actor: Actor::Admin,
        words: words::capitalised(&format!("{words}publish a version of class {name}")),
        scenario,
    })
}
