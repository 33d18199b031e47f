//! Tells bad workunits, failing groups and single broken hosts apart, in that order.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::groups::{Selection, Subject};
use super::remedy::Remedy;
use super::results::{Failed, Results, Score, VersionKey};
use super::search::{Judged, clusters};
use crate::fleet::contacts::DAY;
use crate::fleet::observed::Hosts;
use crate::fleet::traits::Traits;
use crate::host::Group;
use crate::plan::models;
use crate::plan::spec::Tag;
use crate::read::result_table::Fault;
use crate::source::Sorting;

const LEAST_BAD_WORKUNITS: usize = 3;
/// Of a host that is named by itself.
const LEAST_FAILURES: usize = 20;
const MOST_BAD_HOSTS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Cluster,
    BadWorkunits,
    BadHost,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Failure {
    pub kind: Kind,
    pub app: String,
    pub version_num: i64,
    pub plan_class: String,
    /// Of a cluster: what its hosts have in common, by name and in words.
    pub attribute: Option<&'static str>,
    pub group: Option<String>,
    #[serde(flatten)]
    pub tasks: Tasks,
    /// The version on the hosts of no cluster, without broken hosts and bad workunits.
    pub elsewhere: Tasks,
    #[serde(flatten)]
    pub who: Hosts,
    pub workunits: Option<usize>,
    /// The commonest first.
    pub exit_statuses: Vec<Ended>,
    pub class_can_select: bool,
    pub remedy: Option<String>,
    #[serde(skip)]
    pub limit: Option<(Tag, i64)>,
    #[serde(skip)]
    pub wasted_teraflops: f64,
}

#[derive(Clone, Copy, PartialEq, Default, Serialize)]
pub struct Tasks {
    pub failed: usize,
    /// Failures and successes.
    pub total: usize,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Ended {
    /// `None` where the task finished, and the validator refused it.
    pub status: Option<i32>,
    pub meaning: Option<&'static str>,
    pub tasks: usize,
}

impl Tasks {
    pub fn share(self) -> f64 {
        self.failed as f64 / self.total.max(1) as f64
    }

    /// `None` for too few tasks to tell.
    fn is_failing(self) -> Option<bool> {
        let is_failing = self.failed >= 2 && self.share() >= 0.25;
        (is_failing || self.total >= 3).then_some(is_failing)
    }
}

/// One host with one version, without the bad workunits.
struct Record<'a> {
    score: &'a Score,
    subject: Option<Subject<'a>>,
    faults: Vec<Fault>,
}

impl Record<'_> {
    fn judged(&self) -> Option<Judged<'_>> {
        Some(Judged { subject: self.subject?, is_failing: self.tasks().is_failing()? })
    }

    fn tasks(&self) -> Tasks {
        Tasks {
            failed: self.faults.len(),
            total: self.faults.len() + self.score.successes as usize,
        }
    }

    fn is_in(&self, cluster: &[Selection]) -> bool {
        self.subject.is_some_and(|subject| cluster.iter().all(|part| part.contains(subject)))
    }

    /// One whose failures have stopped was mended, as by another driver.
    fn is_broken(&self) -> bool {
        let (tasks, score) = (self.tasks(), self.score);
        tasks.failed >= LEAST_FAILURES
            && tasks.share() >= 0.5
            && score.last_success <= score.last_failure.saturating_add(DAY)
    }
}

/// `group_of` gives the GPU that a class is for.
pub fn failures(
    results: &Results,
    traits: &BTreeMap<i64, Traits>,
    group_of: impl Fn(&str) -> Option<Group>,
    shows_ids: bool,
) -> Vec<Failure> {
    let (bad, own) = sort_out_workunits(results);
    let groups: Vec<_> = results.versions.iter().map(|version| group_of(&version.class)).collect();
    let mut records = Vec::new();
    for score in &results.scores {
        let subject =
            traits.get(&score.host).map(|traits| Subject { traits, group: groups[score.version] });
        records.push(Record { score, subject, faults: Vec::new() });
    }
    for failed in own {
        records[failed.score as usize].faults.push(failed.fault);
    }
    records.order_by_key(|record| record.score.version);
    let mut found = Vec::new();
    for of_version in records.chunk_by(|one, next| one.score.version == next.score.version) {
        let version = of_version[0].score.version;
        let reporter = Reporter { version: &results.versions[version], shows_ids };
        found.extend(reporter.of_hosts(of_version));
        let is_own = |failed: &&Failed| results.scores[failed.score as usize].version == version;
        found.extend(
            reporter.of_workunits(&bad.iter().copied().filter(is_own).collect::<Vec<_>>(), results),
        );
    }
    found.order_by_key(|failure| {
        (failure.kind, std::cmp::Reverse(failure.tasks.failed), failure.plan_class.clone())
    });
    found
}

/// The failures of bad workunits, and those that count against their hosts. A workunit that only
/// met failing hosts is not bad, and one that failed very often counts against none.
fn sort_out_workunits(results: &Results) -> (Vec<&Failed>, Vec<&Failed>) {
    let (mut open, mut own): (Vec<_>, Vec<_>) =
        results.failed.iter().partition(|failed| !results.finished.contains(failed.workunit));
    let mut proven = vec![0; results.scores.len()];
    own.iter().for_each(|failed| proven[failed.score as usize] += 1);
    let is_sound =
        |score: u32| results.scores[score as usize].successes > 3 * proven[score as usize];
    open.order_by_key(|failed| (failed.workunit, failed.score));
    let mut bad = Vec::new();
    for of_workunit in open.chunk_by(|one, next| one.workunit == next.workunit) {
        let hosts: Vec<_> = of_workunit
            .chunk_by(|one, next| one.score == next.score)
            .map(|own| own[0].score)
            .collect();
        match (hosts.len(), hosts.iter().filter(|&&score| is_sound(score)).count()) {
            (3.., 2..) => bad.extend(of_workunit),
            (4.., 1..) => {}
            _ => own.extend(of_workunit),
        }
    }
    (bad, own)
}

struct Reporter<'a> {
    version: &'a VersionKey,
    shows_ids: bool,
}

impl Reporter<'_> {
    fn of_hosts(&self, records: &[Record]) -> Vec<Failure> {
        let mut rest: Vec<_> = records.iter().collect();
        let mut found = Vec::new();
        for cluster in clusters(records.iter().filter_map(Record::judged).collect()) {
            let (inside, outside): (Vec<_>, Vec<_>) =
                rest.iter().partition(|record| record.is_in(&cluster));
            found.push(self.of_cluster(&cluster, &inside));
            rest = outside;
        }
        let (mut broken, sound): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|record| record.is_broken());
        broken.order_by_key(|record| (std::cmp::Reverse(record.faults.len()), record.score.host));
        found.extend(
            broken
                .iter()
                .take(MOST_BAD_HOSTS)
                .map(|&record| self.of_records(Kind::BadHost, &[record])),
        );
        found.into_iter().map(|failure| Failure { elsewhere: sum(&sound), ..failure }).collect()
    }

    fn of_cluster(&self, cluster: &[Selection], records: &[&Record]) -> Failure {
        let remedy = Remedy::of(cluster, !self.version.class.is_empty());
        let words: Vec<_> = cluster.iter().map(Selection::in_words).collect();
        let wasted = |record: &&Record| {
            let Subject { traits, group } = record.subject?;
            let gpu = traits.gpu(group)?;
            Some(models::teraflops(gpu.group, &gpu.model) * record.tasks().share())
        };
        Failure {
            attribute: cluster.first().map(Selection::attribute),
            group: Some(if words.is_empty() {
                "hosts of every kind".to_owned()
            } else {
                words.join(" with ")
            }),
            class_can_select: !matches!(remedy, Remedy::NoTag | Remedy::OtherPlatforms),
            remedy: Some(remedy.in_words()),
            limit: if let Remedy::Limit(tag, value) = remedy { Some((tag, value)) } else { None },
            wasted_teraflops: records.iter().filter_map(wasted).sum(),
            ..self.of_records(Kind::Cluster, records)
        }
    }

    fn of_records(&self, kind: Kind, records: &[&Record]) -> Failure {
        let faults = records.iter().flat_map(|record| record.faults.iter().copied());
        self.failure(
            kind,
            sum(records),
            records.iter().map(|record| record.score.host).collect(),
            faults,
        )
    }

    fn of_workunits(&self, failed: &[&Failed], results: &Results) -> Option<Failure> {
        let workunits = failed.chunk_by(|one, next| one.workunit == next.workunit).count();
        let hosts =
            failed.iter().map(|failed| results.scores[failed.score as usize].host).collect();
        let tasks = Tasks { failed: failed.len(), total: failed.len() };
        let failure = self.failure(
            Kind::BadWorkunits,
            tasks,
            hosts,
            failed.iter().map(|failed| failed.fault),
        );
        (workunits >= LEAST_BAD_WORKUNITS)
            .then_some(Failure { workunits: Some(workunits), ..failure })
    }

    fn failure(
        &self,
        kind: Kind,
        tasks: Tasks,
        hosts: BTreeSet<i64>,
        faults: impl Iterator<Item = Fault>,
    ) -> Failure {
        Failure {
            kind,
            app: self.version.app.clone(),
            version_num: self.version.number,
            plan_class: self.version.class.clone(),
            attribute: None,
            group: None,
            tasks,
            elsewhere: Tasks::default(),
            who: Hosts::new(hosts, self.shows_ids),
            workunits: None,
            exit_statuses: commonest(faults),
            class_can_select: false,
            remedy: None,
            limit: None,
            wasted_teraflops: 0.0,
        }
    }
}

fn sum(records: &[&Record]) -> Tasks {
    let tasks = || records.iter().map(|record| record.tasks());
    Tasks { failed: tasks().map(|own| own.failed).sum(), total: tasks().map(|own| own.total).sum() }
}

fn commonest(faults: impl Iterator<Item = Fault>) -> Vec<Ended> {
    const MOST: usize = 5;
    let mut counts = BTreeMap::<_, usize>::new();
    faults.for_each(|fault| *counts.entry(fault).or_default() += 1);
    let ended = |(fault, tasks)| Ended {
        status: if let Fault::Exit(status) = fault { Some(status) } else { None },
        meaning: super::layout::meaning(fault),
        tasks,
    };
    let mut all: Vec<_> = counts.into_iter().map(ended).collect();
    all.order_by_key(|ended| std::cmp::Reverse(ended.tasks));
    all.truncate(MOST);
    all
}
