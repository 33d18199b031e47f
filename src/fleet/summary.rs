//! What a fleet adds up to. This is also its JSON, whose fields are only ever added to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::advice::{self, Advice, Lead};
use super::blind_spots::BlindSpot;
use super::comparison::Comparison;
use super::counts::{Count, Counter, Population, Weight};
use super::failures::{self, Failure};
use super::observed::Observed;
use super::profile::{ClassAnswer, Hardware, Outcome};
use super::{Survey, Tally, upgrade};
use crate::error::{Error, Result};
use crate::findings::{Finding, Severity};
use crate::plan::Rules;
use crate::report::SCHEMA;
use crate::words::sentences;

#[derive(Clone, PartialEq, Serialize)]
pub struct Summary {
    schema: u32,
    pub(super) server: String,
    pub hosts: usize,
    pub(super) simulated: bool,
    pub(super) requests: usize,
    /// Of tables and exports.
    pub(super) rows: usize,
    /// The span in which a row's host must have been in touch, if the rows are dated.
    pub(super) active_days: Option<u32>,
    pub(super) inactive_rows: usize,
    pub(super) undated_rows: usize,
    /// Dated over a year after the others, and counted as active.
    pub(super) future_rows: usize,
    pub(super) damaged_rows: usize,
    pub unreadable: usize,
    pub(super) skipped: usize,
    /// Hosts are missing in unknown numbers, or more than a few are damaged.
    partial: bool,
    /// Why this cannot show that nobody loses, in sentences.
    pub(super) blind_spots: Vec<String>,
    pub(super) has_spec: bool,
    /// The app versions are from a public page, so the project may well have a spec.
    #[serde(skip)]
    pub(super) is_spec_unknown: bool,
    pub(super) has_app_versions: bool,
    pub(super) spec_refused: bool,
    pub(super) errors: Vec<LintError>,
    /// Edits in the folder that the server does not take in, each with what it would take.
    pub(super) without_effect: Vec<String>,
    pub(super) macs_needing_upgrade: usize,
    /// Those of them that get no GPU task now, and would with client 8.
    pub(super) macs_gaining_by_upgrade: usize,
    pub(super) hosts_with_inferred_gpu: usize,
    pub(super) hosts_with_unknown_gpus: usize,
    /// Without app versions, this goes by the classes alone.
    pub(super) gpu_tasks: GpuTasks,
    groups: Vec<Count>,
    models: Vec<Count>,
    clients: Vec<Count>,
    /// Models that no task reserves.
    unserved: Vec<Count>,
    pub classes: Vec<ClassCount>,
    pub(super) comparison: Option<Comparison>,
    /// What else changes with a newer server, in sentences.
    pub upgrade: Vec<String>,
    pub(super) unreadable_files: Vec<BadFile>,
    /// What else of the data could not be used, in sentences.
    pub(super) cautions: Vec<String>,
    /// From a scheduler's log.
    pub(super) observed: Option<Observed>,
    pub(super) result_rows: usize,
    /// Of a volunteer's own program, or of a version that was deleted.
    pub(super) result_rows_without_version: usize,
    /// From the result table.
    pub(super) failures: Option<Vec<Failure>>,
    /// The best first.
    pub advice: Vec<Advice>,
    #[serde(skip)]
    pub(super) leads: Vec<Lead>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct LintError {
    pub code: &'static str,
    pub message: String,
    pub accepted: bool,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct GpuTasks {
    pub eligible: usize,
    pub refused: usize,
    pub unknown: usize,
    pub eligible_credit_share: Option<f64>,
    pub unknown_credit_share: Option<f64>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct ClassCount {
    pub name: String,
    pub accepted: usize,
    pub rejected: usize,
    pub unknown: usize,
    pub accepted_credit_share: Option<f64>,
    /// By `stopped_at`, commonest first.
    pub(super) reasons: Vec<Count>,
    /// The same among the hosts that have the class's kind of GPU.
    pub(super) reasons_with_gpu: Vec<Count>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct BadFile {
    pub file: String,
    pub cause: String,
}

/// One way of sorting the hosts.
pub struct Breakdown<'a> {
    /// What the CSV calls it.
    pub(super) section: &'static str,
    pub title: &'static str,
    pub counts: &'a [Count],
}

impl Summary {
    pub fn new(survey: &Survey, mut tally: Tally, shows_ids: bool) -> Self {
        tally.close();
        let now = &survey.now;
        let all = Population::of(&tally, shows_ids);
        let counters = Counters::of(&all);
        let blind_spots = BlindSpot::all(survey, &tally);
        let findings = now.lint();
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        let error = |finding: &Finding| LintError {
            code: finding.rule.code,
            accepted: survey.allowed.accepts(finding),
            message: finding.message.clone(),
        };
        let without_effect = findings
            .iter()
            .filter(|finding| finding.severity == Severity::Note && finding.is_about_apps_tree());
        let results = tally.results.as_ref();
        let failures = results.map(|results| {
            failures::failures(results, &tally.traits, |class| now.group_of(class), shows_ids)
        });
        let has_files = now.scenario.project.names_classes();
        Self {
            schema: SCHEMA,
            server: now.scenario.project.server.to_string(),
            hosts: all.total.hosts,
            simulated: tally.is_simulated,
            requests: tally.requests,
            rows: tally.rows,
            active_days: tally.active_days.filter(|_| tally.rows > tally.undated_rows),
            inactive_rows: tally.inactive_rows,
            undated_rows: tally.undated_rows,
            future_rows: tally.future_rows,
            damaged_rows: tally.damaged_rows,
            unreadable: tally.unreadable.len(),
            skipped: tally.skipped,
            partial: blind_spots.iter().any(BlindSpot::lacks_hosts),
            blind_spots: blind_spots.iter().map(BlindSpot::to_string).collect(),
            has_spec: now.scenario.project.spec.is_some(),
            is_spec_unknown: now.scenario.project.is_spec_unknown(),
            has_app_versions: now.has_versions(),
            spec_refused: now.is_refused(),
            errors: errors.map(error).collect(),
            without_effect: without_effect
                .map(|note| sentences(&[&note.message, &note.advice]))
                .collect(),
            macs_needing_upgrade: all.hosts_with(|cohort| cohort.hardware.is_old_mac),
            macs_gaining_by_upgrade: all.hosts_with(|cohort| cohort.outcome.needs_upgrade),
            hosts_with_inferred_gpu: all.hosts_with(|cohort| cohort.hardware.has_inferred_gpu),
            hosts_with_unknown_gpus: all.hosts_with(|cohort| cohort.hardware.has_unknown_gpus),
            gpu_tasks: gpu_tasks(&all),
            groups: all.commonest_first(counters.groups),
            models: all.commonest_first(counters.models),
            clients: all.commonest_first(counters.clients),
            unserved: all.commonest_first(counters.unserved),
            classes: class_counts(now.classes(), &all),
            comparison: Comparison::new(survey, &all),
            upgrade: survey.before.as_ref().map(|old| upgrade::notes(old, now)).unwrap_or_default(),
            unreadable_files: tally.unreadable.clone(),
            cautions: super::blind_spots::cautions(&tally),
            observed: tally
                .log
                .as_ref()
                .map(|log| Observed::new(log, &tally.traits, has_files, shows_ids)),
            result_rows: results.map_or(0, |results| results.rows),
            result_rows_without_version: results.map_or(0, |results| results.rows_without_version),
            advice: advice::ranked(
                &[],
                None,
                failures.as_deref().filter(|_| survey.seeks_advice).unwrap_or_default(),
            ),
            failures,
            leads: advice::strongest(&all, |class, check| now.is_minimum(class, check)),
        }
    }

    /// `tried` has counted the hosts once more, after [`Survey::prepare_trials`].
    pub fn add_advice(&mut self, survey: &Survey, mut tried: Tally) {
        tried.close();
        let failures = self.failures.as_deref().unwrap_or_default();
        self.advice =
            advice::ranked(&survey.trials, Some(&Population::of(&tried, false)), failures);
    }

    pub(super) fn has_records(&self) -> bool {
        self.observed.as_ref().is_some_and(|log| log.requests > 0) || self.result_rows > 0
    }

    /// Refuses a summary of nothing.
    pub fn if_any_input(self) -> Result<Self> {
        if self.hosts + self.unreadable + self.damaged_rows == 0 && !self.has_records() {
            return Err(Error::wrong_kind(
                "no request was found, and no host in a table. Expected the host table, the export host.gz, \
                a scheduler.log, or files such as 4711_1_sched_request.xml",
            ));
        }
        Ok(self)
    }

    /// Gains alone do not hold up a deployment. Without a comparison, only a refused spec does.
    pub fn blocks_deployment(&self) -> bool {
        let has_error = self.errors.iter().any(|error| !error.accepted);
        let fails = |comparison: &Comparison| {
            has_error || self.saw_too_little() || comparison.blocks_deployment()
        };
        let has_nothing = self.hosts == 0 && (self.comparison.is_some() || !self.has_records());
        self.spec_refused || has_nothing || self.comparison.as_ref().is_some_and(fails)
    }

    pub fn saw_too_little(&self) -> bool {
        !self.blind_spots.is_empty()
    }

    pub fn breakdowns(&self) -> [Breakdown<'_>; 4] {
        [
            Breakdown { section: "group", title: "Group", counts: &self.groups },
            Breakdown { section: "model", title: "Model", counts: &self.models },
            Breakdown { section: "client", title: "Client", counts: &self.clients },
            Breakdown {
                section: "unserved",
                title: "GPU that no task reserves",
                counts: &self.unserved,
            },
        ]
    }
}

/// One for each breakdown.
#[derive(Default)]
struct Counters {
    groups: Counter,
    models: Counter,
    clients: Counter,
    unserved: Counter,
}

impl Counters {
    fn of(all: &Population) -> Self {
        let mut counters = Self::default();
        for cohort in &all.cohorts {
            counters.add(cohort.hardware, cohort.weight);
        }
        counters
    }

    /// A host counts once for each group and model that it has.
    fn add(&mut self, hardware: &Hardware, weight: Weight) {
        let client = hardware.client.map_or("unknown".to_owned(), |client| client.to_string());
        self.clients.add(&client, weight);
        if hardware.gpus.is_empty() {
            self.groups.add(if hardware.has_unknown_gpus { "unknown" } else { "no GPU" }, weight);
        }
        for (index, gpu) in hardware.gpus.iter().enumerate() {
            let earlier = &hardware.gpus[..index];
            if earlier.iter().all(|other| other.group != gpu.group) {
                self.groups.add(gpu.group.vendor(), weight);
            }
            if earlier.iter().all(|other| other.model != gpu.model) {
                self.models.add(&gpu.model, weight);
                if !gpu.is_served {
                    self.unserved.add(&gpu.model, weight);
                }
            }
        }
    }
}

fn gpu_tasks(all: &Population) -> GpuTasks {
    let [eligible, refused, unknown] = [Some(true), Some(false), None]
        .map(|answer| all.weight_of(|cohort| cohort.outcome.gets_gpu_tasks == answer));
    GpuTasks {
        eligible: eligible.hosts,
        refused: refused.hosts,
        unknown: unknown.hosts,
        eligible_credit_share: all.share(eligible),
        unknown_credit_share: all.share(unknown),
    }
}

fn class_counts(classes: &[Rules], all: &Population) -> Vec<ClassCount> {
    let mut by_outcome = BTreeMap::<&Outcome, Weight>::new();
    for cohort in &all.cohorts {
        *by_outcome.entry(cohort.outcome).or_default() += cohort.weight;
    }
    let mut counts = Vec::new();
    for (index, rules) in classes.iter().enumerate() {
        let mut accepted = Weight::default();
        let mut unknown = Weight::default();
        let (mut reasons, mut reasons_with_gpu) = (Counter::default(), Counter::default());
        for (outcome, &weight) in &by_outcome {
            match outcome.answers[index] {
                ClassAnswer::Accepted => accepted += weight,
                ClassAnswer::Unknown => unknown += weight,
                ClassAnswer::Rejected { check, lacks_gpu } => {
                    let id = rules.checks.get(usize::from(check)).map_or("", |check| check.id);
                    reasons.add(id, weight);
                    if !lacks_gpu {
                        reasons_with_gpu.add(id, weight);
                    }
                }
            }
        }
        counts.push(ClassCount {
            name: rules.name.clone(),
            accepted: accepted.hosts,
            rejected: all.total.hosts - accepted.hosts - unknown.hosts,
            unknown: unknown.hosts,
            accepted_credit_share: all.share(accepted),
            reasons: all.commonest_first(reasons),
            reasons_with_gpu: all.commonest_first(reasons_with_gpu),
        });
    }
    counts
}
