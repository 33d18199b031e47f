//! Numbers of hosts, with their share of the credit.

use crate::source::Sorting;
use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::Serialize;

use super::Tally;
use super::profile::{Hardware, Outcome};

#[derive(Clone, Copy, PartialEq, Default)]
pub struct Weight {
    pub hosts: usize,
    credit: f64,
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.hosts += other.hosts;
        self.credit += other.credit;
    }
}

impl Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        let mut sum = Self::default();
        for weight in weights {
            sum += weight;
        }
        sum
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Count {
    pub name: String,
    pub hosts: usize,
    /// Of all counted hosts' recent credit, from 0 to 1. `None` if the data has no credit.
    pub credit_share: Option<f64>,
}

/// Hosts with the same profile.
pub struct Cohort<'a> {
    pub hardware: &'a Hardware,
    pub outcome: &'a Outcome,
    pub weight: Weight,
    /// Kept only where something changes. A table's rows have none, unless ids are shown.
    pub names: Vec<String>,
}

pub struct Population<'a> {
    pub cohorts: Vec<Cohort<'a>>,
    pub total: Weight,
}

impl<'a> Population<'a> {
    /// A host id identifies a computer, so hosts go by their file unless `shows_ids` is set.
    pub fn of(tally: &'a Tally, shows_ids: bool) -> Self {
        let ranked_hardware = by_number(&tally.hardware);
        let ranked_outcomes = by_number(&tally.outcomes);
        let mut cohorts = BTreeMap::new();
        let mut total = Weight::default();
        for host in tally.hosts() {
            let (hardware_rank, hardware) = ranked_hardware[host.kind.hardware as usize];
            let (outcome_rank, outcome) = ranked_outcomes[host.kind.outcome as usize];
            let cohort = cohorts.entry((hardware_rank, outcome_rank)).or_insert_with(|| Cohort {
                hardware,
                outcome,
                weight: Weight::default(),
                names: Vec::new(),
            });
            let weight = Weight { hosts: 1, credit: host.credit };
            cohort.weight += weight;
            total += weight;
            if !outcome.class_changes.is_empty() || !outcome.task_changes.is_empty() {
                let id = host.id.filter(|_| shows_ids).map(|id| format!("host {id}"));
                cohort.names.extend(id.or_else(|| host.name.map(str::to_owned)));
            }
        }
        Self { cohorts: cohorts.into_values().collect(), total }
    }

    pub fn weight_of(&self, is_counted: impl Fn(&Cohort) -> bool) -> Weight {
        self.cohorts.iter().filter(|cohort| is_counted(cohort)).map(|cohort| cohort.weight).sum()
    }

    pub fn hosts_with(&self, is_counted: impl Fn(&Cohort) -> bool) -> usize {
        self.weight_of(is_counted).hosts
    }

    pub fn share(&self, weight: Weight) -> Option<f64> {
        (self.total.credit > 0.0).then(|| weight.credit / self.total.credit)
    }

    pub fn count(&self, name: &str, weight: Weight) -> Count {
        Count { name: name.to_owned(), hosts: weight.hosts, credit_share: self.share(weight) }
    }

    pub fn commonest_first(&self, counter: Counter) -> Vec<Count> {
        let mut counts: Vec<_> =
            counter.0.iter().map(|(name, &weight)| self.count(name, weight)).collect();
        counts.order_by_key(|count| std::cmp::Reverse(count.hosts));
        counts
    }
}

/// Each value with its rank. Numbers are given as threads get to them, but ranks never vary.
fn by_number<T>(numbered: &BTreeMap<T, u32>) -> Vec<(u32, &T)> {
    let mut values = vec![None; numbered.len()];
    for ((value, &number), rank) in numbered.iter().zip(0..) {
        values[number as usize] = Some((rank, value));
    }
    values.into_iter().flatten().collect()
}

#[derive(Default)]
pub struct Counter(BTreeMap<String, Weight>);

impl Counter {
    pub fn add(&mut self, name: &str, weight: Weight) {
        match self.0.get_mut(name) {
            Some(known) => *known += weight,
            None => _ = self.0.insert(name.to_owned(), weight),
        }
    }
}
