//! Makes a profile of each host, under one project or under its state before and after a change.

use std::collections::{BTreeSet, HashSet};

use super::advice::{self, Trial};
use super::changes::{self, Change, ComparedClass};
use super::hidden_gpu;
use super::profile::{Hardware, Outcome, Profile, ProfiledGpu};
use super::summary::Summary;
use super::traits::Traits;
use crate::case::{self, Case, Compiled, Input, Resolved, Scenario, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::findings::{self, Allowed, Finding};
use crate::host::{AppVersion, Coproc, Group, Host, Os, Version, all, any};
use crate::plan::{Context, Rules};
use crate::read::host_table::Row;
use crate::read::{Identity, saved_request};
use crate::source::{inflated, prefix};

// These bound the size of a profile.
const MOST_GPUS: usize = 8;
const LONGEST_MODEL: usize = 80;

/// A project, ready for any number of hosts.
pub(super) struct Side {
    pub scenario: Scenario,
    compiled: Compiled,
    context: Context,
}

impl Side {
    fn new(input: &Input) -> Result<Self> {
        Self::of(input.read_any()?.0)
    }

    /// With app versions that are known to be none, rather than not given.
    fn emptied_of_versions(mut self) -> Result<Self> {
        self.scenario.project.versions = Some(Vec::new());
        Self::of(self.scenario)
    }

    pub fn of(scenario: Scenario) -> Result<Self> {
        Ok(Self { compiled: scenario.project.compile()?, context: scenario.context(), scenario })
    }

    pub fn classes(&self) -> &[Rules] {
        &self.compiled.rules[..self.compiled.shown]
    }

    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.classes().iter().map(|rules| rules.name.as_str())
    }

    pub fn is_refused(&self) -> bool {
        self.compiled.spec.as_ref().is_some_and(|spec| spec.refusal().is_some())
    }

    pub fn has_versions(&self) -> bool {
        self.scenario.project.versions.is_some()
    }

    /// How many of this side's versions the other is known to lack.
    pub fn versions_missing_from(&self, other: &Self) -> usize {
        if !other.has_versions() {
            return 0;
        }
        let others: HashSet<_> =
            other.scenario.project.live_versions().map(AppVersion::key).collect();
        self.scenario.project.live_versions().filter(|own| !others.contains(&own.key())).count()
    }

    pub fn lint(&self) -> Vec<Finding> {
        self.without_host(findings::check)
    }

    pub fn without_host<T>(&self, look: impl FnOnce(&Case) -> T) -> T {
        self.scenario.decide_for(None, &self.compiled, &self.context, look)
    }

    /// The GPU that a class is for. Its name must do for one that the project no longer has.
    pub fn group_of(&self, class: &str) -> Option<Group> {
        let rules = self.compiled.rules.iter().find(|rules| rules.name == class);
        rules.and_then(|rules| rules.booking.resource().group()).or(Group::of_class_name(class))
    }

    pub fn is_minimum(&self, class: usize, check: usize) -> bool {
        self.compiled.rules[class].checks[check].id.starts_with("min_")
    }

    /// Those whose hosts may get tasks that are not counted: of a version that is not seen, or of a
    /// beta version, since the data does not tell who allows those.
    fn classes_of_unseen_versions(&self) -> BTreeSet<String> {
        let project = &self.scenario.project;
        let used: HashSet<_> = project.used_classes().collect();
        let in_beta = project.live_versions().filter(|own| own.is_beta || own.settings.is_beta);
        let in_beta: HashSet<_> = in_beta.map(|own| own.plan_class.as_str()).collect();
        let shows_all = project.shows_every_version();
        let is_unseen = |name: &&str| {
            !shows_all && !used.contains(name)
                || project.preferences.is_none() && in_beta.contains(name)
        };
        self.class_names().filter(is_unseen).map(str::to_owned).collect()
    }

    pub fn decide<T>(&self, host: &Resolved, look: impl FnOnce(&Case) -> T) -> T {
        self.scenario.decide_for(Some(host), &self.compiled, &self.context, look)
    }
}

pub struct Survey {
    pub(super) now: Side,
    pub(super) before: Option<Side>,
    pub(super) allowed: Allowed,
    pub(super) hides_change_of_config: bool,
    /// Of the old side. A change to one of them counts even where tasks are compared.
    classes_of_unseen_versions: BTreeSet<String>,
    compared: Vec<ComparedClass>,
    pub(super) seeks_advice: bool,
    /// Empty in the first pass.
    pub(super) trials: Vec<Trial>,
}

impl Survey {
    pub fn new(now_input: &Input, before: Option<&Input>) -> Result<Self> {
        let hides_change_of_config =
            before.is_some_and(|old| now_input.hides_change_of_config(old));
        let (mut now, before) = match before {
            Some(old) => {
                let new = now_input.clone().deployed_over(old);
                let old = Input { is_whole_project: new.is_whole_project, ..old.clone() };
                // First, so that a fault of the old folder is not laid on the new one.
                let old = Side::new(&old).map_err(|error| error.within("the old files"))?;
                (Side::new(&new)?, Some(old))
            }
            None => (Side::new(now_input)?, None),
        };
        let had_versions = before.as_ref().is_some_and(Side::has_versions);
        // Removing the last version from a folder counts like removing any other.
        if had_versions && !now.has_versions() && now_input.folder.is_some() {
            now = now.emptied_of_versions()?;
        }
        let compared = match &before {
            Some(before) => changes::pair_classes(before.class_names(), now.class_names()),
            None => Vec::new(),
        };
        Ok(Self {
            classes_of_unseen_versions: before
                .iter()
                .flat_map(Side::classes_of_unseen_versions)
                .collect(),
            now,
            before,
            allowed: Allowed::parse(&now_input.allowed)?,
            hides_change_of_config,
            compared,
            seeks_advice: false,
            trials: Vec::new(),
        })
    }

    /// A comparison judges a change that is brought, and a public page shows no class to change.
    pub fn with_advice(self) -> Self {
        let project = &self.now.scenario.project;
        Self {
            seeks_advice: self.before.is_none()
                && project.names_classes()
                && !project.is_spec_unknown(),
            ..self
        }
    }

    /// Whether there is advice to try. If so, count the hosts again, and give that to [`Summary::add_advice`].
    pub fn prepare_trials(&mut self, summary: &Summary) -> bool {
        if std::mem::take(&mut self.seeks_advice) && summary.hosts > 0 && !summary.simulated {
            self.trials = advice::propose(
                &self.now,
                &summary.leads,
                summary.failures.as_deref().unwrap_or_default(),
            );
        }
        !self.trials.is_empty()
    }

    #[cfg(feature = "web")]
    pub fn spec(&self) -> &[u8] {
        self.now.scenario.project.spec.as_deref().unwrap_or_default()
    }

    pub(super) fn compares_tasks(&self) -> bool {
        self.now.has_versions() && self.before.as_ref().is_some_and(Side::has_versions)
    }

    /// Those by which the gate goes.
    pub(super) fn deciding<'a>(&self, outcome: &'a Outcome) -> &'a [Change] {
        if self.compares_tasks() { &outcome.task_changes } else { &outcome.class_changes }
    }

    pub fn examine_request(
        &self,
        request: &[u8],
        wants_traits: bool,
    ) -> Result<(Identity, Profile)> {
        let (host, identity) =
            saved_request(&inflated(request)?).map_err(|error| match error.kind() {
                ErrorKind::WrongKind(_) => Error::wrong_kind(
                    "not a scheduler request or log, a host or result table with its header row, or an export",
                ),
                _ => error,
            })?;
        Ok((identity, self.examine(host, wants_traits)))
    }

    pub(super) fn examine_row(&self, row: &Row, wants_traits: bool) -> Result<Profile> {
        let mut host = row.host()?;
        let has_inferred_gpu = hidden_gpu::infer(&mut host);
        let mut profile = self.examine(host, wants_traits);
        profile.hardware.has_inferred_gpu = has_inferred_gpu;
        Ok(profile)
    }

    /// What a host asks for and holds changes by the minute, so each is taken to be idle.
    pub(super) fn examine(&self, mut host: Host, wants_traits: bool) -> Profile {
        case::make_idle(&mut host);
        let settings = &self.now.scenario.settings;
        // Resolving copies the host, which is worth it only if a setting may change something.
        let resolved = if settings.shown().next().is_some() {
            case::resolve(&host, None, settings)
        } else {
            Resolved { host, ..Resolved::default() }
        };
        self.now.decide(&resolved, |case| {
            let gets_gpu_tasks = gets_gpu_tasks(case);
            let mut outcome = Outcome {
                answers: case.decisions[..case.shown].iter().map(Into::into).collect(),
                gets_gpu_tasks,
                needs_upgrade: gets_gpu_tasks == Some(false) && self.gains_by_upgrade(case.host),
                effects: self
                    .trials
                    .iter()
                    .enumerate()
                    .filter_map(|(number, trial)| trial.effect(number, case, &resolved))
                    .collect(),
                ..Outcome::default()
            };
            if let Some(before) = &self.before {
                before.decide(&resolved, |old| self.compare(old, case, &mut outcome));
            }
            Profile {
                hardware: hardware(case, self.seeks_advice),
                outcome,
                traits: wants_traits.then(|| Box::new(Traits::of(case))),
            }
        })
    }

    fn gains_by_upgrade(&self, host: &Host) -> bool {
        if !host.is_old_mac() {
            return false;
        }
        let upgraded = case::resolve(host, None, &Settings::with_client(Version::NEWEST_CLIENT));
        self.now.decide(&upgraded, |case| case.sends_task_for(Group::AppleGpu) == Some(true))
    }

    fn compare<'a>(&self, old: &'a Case<'a>, new: &'a Case<'a>, outcome: &mut Outcome) {
        outcome.class_changes = changes::of_classes(old, new, &self.compared);
        let mut changes = &outcome.class_changes;
        if self.compares_tasks() {
            outcome.task_changes = changes::of_tasks(old, new);
            let unseen =
                changes.iter().filter(|one| self.classes_of_unseen_versions.contains(&one.class));
            outcome.task_changes.extend(unseen.filter_map(changes::of_unseen_versions));
            changes = &outcome.task_changes;
        }
        let gains = |group| {
            let has_change = changes
                .iter()
                .any(|change| change.resource.group() == Some(group) && change.may_be_gain());
            if !has_change {
                return Some(false);
            }
            all([old.sends_task_for(group).map(|did| !did), new.sends_task_for(group)])
        };
        outcome.gains_gpu_tasks = any(Group::NAMED.map(gains));
    }
}

fn gets_gpu_tasks(case: &Case) -> Option<bool> {
    any(Group::NAMED.into_iter().map(|group| case.sends_task_for(group)))
}

fn hardware<'a>(case: &'a Case<'a>, seeks_advice: bool) -> Hardware {
    let host = case.host;
    let profiled = |gpu: &'a Coproc| {
        let is_served = case.sends_task_for(gpu.group) != Some(false);
        ProfiledGpu {
            group: gpu.group,
            model: prefix(gpu.name(), LONGEST_MODEL).into(),
            is_served,
            count: gpu.count.value().unwrap_or(1).clamp(1, u8::MAX.into()) as u8,
            leads: if seeks_advice && !is_served {
                advice::leads_for(case, gpu)
            } else {
                Vec::new()
            },
        }
    };
    Hardware {
        client: host.machine.client.value(),
        gpus: host.coprocs.iter().take(MOST_GPUS).map(profiled).collect(),
        has_unknown_gpus: !host.lists_all(),
        has_inferred_gpu: false,
        is_mac: host.os() == Some(Os::Macos),
        is_old_mac: host.is_old_mac(),
    }
}

#[test]
fn a_mac_with_a_new_client_needs_no_upgrade_whatever_it_calls_its_gpu() {
    let is_old_mac = |major: u32| {
        let request = format!(
            "<scheduler_request><platform_name>arm64-apple-darwin</platform_name>
            <core_client_major_version>{major}</core_client_major_version>
            <core_client_minor_version>0</core_client_minor_version>
            <core_client_release>4</core_client_release><host_info></host_info>
            <coprocs><coproc><type>Apple M2</type><count>1</count></coproc></coprocs>
            </scheduler_request>"
        );
        let survey = Survey::new(&Input::default(), None).unwrap();
        survey.examine_request(request.as_bytes(), false).unwrap().1.hardware.is_old_mac
    };
    assert_eq!([7, 8].map(is_old_mac), [true, false]);
}
