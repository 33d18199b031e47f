//! Who gains, who loses, and whose tasks reserve something else, added up.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Survey;
use super::changes::{Change, Shift};
use super::counts::{Cohort, Counter, Population, Weight};
use super::profile::Outcome;
use crate::findings::Allowed;
use crate::findings::allowed::{LOSES, REBOOKS};
use crate::source::Sorting;
use crate::words::{self, figure};

const MOST_EXAMPLES: usize = 3;

#[derive(Clone, PartialEq, Serialize)]
pub struct Comparison {
    pub against_server: String,
    pub against_spec_refused: bool,
    /// App versions whose folder is gone, and which are taken to be deprecated.
    pub versions_removed: usize,
    /// What differs between the folders, but is replaced on both sides by given files.
    pub not_compared: Vec<&'static str>,
    /// Changed classes that no known version names, though the database or a BUDA app may.
    pub classes_of_unseen_versions: BTreeSet<String>,
    pub hosts_gaining_gpu_tasks: usize,
    pub macs_gaining_gpu_tasks: usize,
    pub hosts_perhaps_gaining_gpu_tasks: usize,
    #[serde(flatten)]
    pub classes: Changes,
    /// With app versions on both sides: the same for what is sent, which is then what counts.
    pub tasks: Option<Changes>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Changes {
    pub hosts_changed: usize,
    /// Those that lose something, may do so, or reserve something else, unless that is accepted.
    pub hosts_harmed: usize,
    /// These three count each host once, by the worst that happens to it.
    pub hosts_losing: usize,
    pub hosts_perhaps_losing: usize,
    pub hosts_rebooked: usize,
    /// The worst first.
    pub totals: Vec<Total>,
    pub groups: Vec<Group>,
}

/// All hosts to which one thing happens.
#[derive(Clone, PartialEq, Serialize)]
pub struct Total {
    #[serde(flatten)]
    pub change: Described,
    pub hosts: usize,
    pub credit_share: Option<f64>,
    /// Hosts by their names, or else their commonest GPUs.
    pub examples: Vec<String>,
}

/// Hosts to which exactly the same things happen.
#[derive(Clone, PartialEq, Serialize)]
pub struct Group {
    pub changes: Vec<Described>,
    pub count: usize,
    /// The names of those that have one.
    pub hosts: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Described {
    pub app: Option<String>,
    pub class: String,
    pub change: &'static str,
    pub detail: String,
    /// What `undecided` stands for, and otherwise the same as `change`.
    pub effect: &'static str,
    pub accepted: bool,
}

/// From bad to worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    Rebooking,
    PossibleLoss,
    Loss,
}

impl Comparison {
    pub fn new(survey: &Survey, all: &Population) -> Option<Self> {
        let before = survey.before.as_ref()?;
        let gains = |cohort: &Cohort| cohort.outcome.gains_gpu_tasks == Some(true);
        Some(Self {
            against_server: before.scenario.project.server.to_string(),
            against_spec_refused: before.is_refused(),
            versions_removed: before.versions_missing_from(&survey.now),
            not_compared: Vec::from_iter(
                survey.hides_change_of_config.then_some("configuration files"),
            ),
            classes_of_unseen_versions: classes_of_unseen_versions(all),
            hosts_gaining_gpu_tasks: all.hosts_with(gains),
            macs_gaining_gpu_tasks: all
                .hosts_with(|cohort| gains(cohort) && cohort.hardware.is_mac),
            hosts_perhaps_gaining_gpu_tasks: all
                .hosts_with(|cohort| cohort.outcome.gains_gpu_tasks.is_none()),
            classes: Changes::new(all, &survey.allowed, |outcome| &outcome.class_changes),
            tasks: survey
                .compares_tasks()
                .then(|| Changes::new(all, &survey.allowed, |outcome| &outcome.task_changes)),
        })
    }

    pub fn deciding(&self) -> &Changes {
        self.tasks.as_ref().unwrap_or(&self.classes)
    }

    pub fn blocks_deployment(&self) -> bool {
        self.against_spec_refused || self.deciding().hosts_harmed > 0
    }
}

impl Changes {
    fn new(all: &Population, allowed: &Allowed, changes_of: fn(&Outcome) -> &[Change]) -> Self {
        let mut by_kind = BTreeMap::<_, (Vec<&Change>, Vec<&Cohort>)>::new();
        let mut by_changes = BTreeMap::<&[Change], Vec<&Cohort>>::new();
        for cohort in &all.cohorts {
            let changes = changes_of(cohort.outcome);
            for change in changes {
                let (alike, cohorts) = by_kind.entry(kind_of(change)).or_default();
                alike.push(change);
                cohorts.push(cohort);
            }
            if !changes.is_empty() {
                by_changes.entry(changes).or_default().push(cohort);
            }
        }
        let with_worst = |worst| {
            all.hosts_with(|cohort| {
                changes_of(cohort.outcome).iter().filter_map(harm).max() == Some(worst)
            })
        };
        let is_harm = |change: &Change| harm(change).is_some() && !is_accepted(change, allowed);
        let group = |(changes, cohorts): (&[Change], Vec<&Cohort>)| Group {
            changes: changes.iter().map(|change| describe(&[change], allowed)).collect(),
            count: weight(&cohorts).hosts,
            hosts: names(&cohorts).into_iter().map(str::to_owned).collect(),
        };
        let total = |(alike, cohorts): (Vec<&Change>, Vec<&Cohort>)| Total {
            change: describe(&alike, allowed),
            hosts: weight(&cohorts).hosts,
            credit_share: all.share(weight(&cohorts)),
            examples: examples(all, alike[0], &cohorts),
        };
        Self {
            hosts_changed: all.hosts_with(|cohort| !changes_of(cohort.outcome).is_empty()),
            hosts_harmed: all.hosts_with(|cohort| changes_of(cohort.outcome).iter().any(is_harm)),
            hosts_losing: with_worst(Harm::Loss),
            hosts_perhaps_losing: with_worst(Harm::PossibleLoss),
            hosts_rebooked: with_worst(Harm::Rebooking),
            totals: by_kind.into_values().map(total).collect(),
            groups: by_changes.into_iter().map(group).collect(),
        }
    }
}

fn classes_of_unseen_versions(all: &Population) -> BTreeSet<String> {
    let changes = all.cohorts.iter().flat_map(|cohort| &cohort.outcome.task_changes);
    let of_no_app = changes.filter(|change| change.app.is_none());
    of_no_app.map(|change| change.class.clone()).collect()
}

fn weight(cohorts: &[&Cohort]) -> Weight {
    cohorts.iter().map(|cohort| cohort.weight).sum()
}

fn names<'a>(cohorts: &[&'a Cohort]) -> Vec<&'a str> {
    let mut names: Vec<_> =
        cohorts.iter().flat_map(|cohort| &cohort.names).map(String::as_str).collect();
    names.order_by(Ord::cmp);
    names
}

fn examples(all: &Population, change: &Change, cohorts: &[&Cohort]) -> Vec<String> {
    let names = names(cohorts);
    if !names.is_empty() {
        return names.into_iter().take(MOST_EXAMPLES).map(str::to_owned).collect();
    }
    let mut models = Counter::default();
    for cohort in cohorts {
        for gpu in &cohort.hardware.gpus {
            if change.resource.group() == Some(gpu.group) {
                models.add(&gpu.model, cohort.weight);
            }
        }
    }
    all.commonest_first(models).into_iter().take(MOST_EXAMPLES).map(|count| count.name).collect()
}

fn harm(change: &Change) -> Option<Harm> {
    match change.shift {
        _ if change.is_loss() => Some(Harm::Loss),
        Shift::Loses | Shift::MayLose => Some(Harm::PossibleLoss),
        _ if only_frees_gpu_memory(change) => None,
        Shift::Moves { .. } | Shift::Resizes { .. } => Some(Harm::Rebooking),
        Shift::Gains | Shift::MayGain => None,
    }
}

/// As lowering `min_gpu_ram_mb` does, which also stands for what a task uses.
fn only_frees_gpu_memory(change: &Change) -> bool {
    matches!(
        change.shift,
        Shift::Resizes { before: [None, None, Some(was), None], after: [None, None, Some(is), None] } if is < was
    )
}

/// The same for all hosts on which the same amounts change, by however much.
fn kind_of(change: &Change) -> (Change, bool) {
    let shift = match change.shift {
        Shift::Resizes { before, after } => {
            let changed = std::array::from_fn(|place| before[place].or(after[place]).and(Some(0)));
            Shift::Resizes { before: changed, after: changed }
        }
        shift => shift,
    };
    (Change { shift, ..change.clone() }, only_frees_gpu_memory(change))
}

fn is_accepted(change: &Change, allowed: &Allowed) -> bool {
    let code = match change.shift {
        Shift::Loses | Shift::MayLose => LOSES,
        _ if only_frees_gpu_memory(change) => return true,
        Shift::Moves { .. } | Shift::Resizes { .. } => REBOOKS,
        Shift::Gains | Shift::MayGain => return false,
    };
    allowed.covers(code, Some(&change.class))
}

/// The changes are of one kind.
fn describe(alike: &[&Change], allowed: &Allowed) -> Described {
    let change = alike[0];
    let resource = change.resource.key();
    let (word, effect) = match change.shift {
        Shift::Loses => (LOSES, LOSES),
        Shift::Gains => ("gains", "gains"),
        Shift::MayLose => ("undecided", "may lose"),
        Shift::MayGain => ("undecided", "may gain"),
        Shift::Moves { .. } | Shift::Resizes { .. } => (REBOOKS, REBOOKS),
    };
    let detail = match change.shift {
        Shift::Moves { from } => format!("from {} to {resource}", from.key()),
        Shift::Resizes { .. } => resizing(alike),
        _ => format!("on {resource}"),
    };
    Described {
        app: change.app.clone(),
        class: change.class.clone(),
        change: word,
        detail,
        effect,
        accepted: is_accepted(change, allowed),
    }
}

fn resizing(alike: &[&Change]) -> String {
    const UNITS: [(f64, &str); 4] =
        [(100.0, "GPUs"), (100.0, "CPUs"), (1.0, "MB of GPU memory"), (1.0, "MB of memory")];
    let sides = |change: &&Change| match change.shift {
        Shift::Resizes { before, after } => Some([before, after]),
        _ => None,
    };
    let mut parts = Vec::new();
    for (place, (scale, unit)) in UNITS.into_iter().enumerate() {
        let [was, is] = [0, 1].map(|side| {
            let amounts = || alike.iter().filter_map(sides).filter_map(|both| both[side][place]);
            let [least, most] =
                [amounts().min()?, amounts().max()?].map(|amount| figure(amount as f64 / scale, 2));
            Some(if least == most { least } else { format!("{least}-{most}") })
        });
        if was.is_some() || is.is_some() {
            let [was, is] = [was, is].map(|amount| amount.unwrap_or_else(|| "unknown".to_owned()));
            parts.push(format!("from {was} to {is} {unit}"));
        }
    }
    if parts.is_empty() {
        "with another command line or share of a CPU".to_owned()
    } else {
        words::and_list(&parts)
    }
}
