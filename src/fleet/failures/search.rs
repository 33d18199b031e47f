//! Finds the groups that best part the failing hosts from the others.
//!
//! The measure is the log-likelihood ratio of two failure shares against one. Taking the best group
//! first, and leaving its hosts out, keeps an attribute that only travels with it from being blamed.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Sub};

use super::groups::{Label, Range, Scale, Selection, Subject};

/// Of the many groups that are tried, one reaches this by chance in about one version of a thousand.
const LEAST_RATIO: f64 = 12.0;
const LEAST_FAILING: usize = 4;
const MOST_CLUSTERS: usize = 8;
/// A scale with more values is tried at fewer boundaries.
const MOST_STEPS: usize = 400;

#[derive(Clone, Copy)]
pub struct Judged<'a> {
    pub subject: Subject<'a>,
    pub is_failing: bool,
}

#[derive(Clone, Copy, Default)]
struct Count {
    failing: usize,
    all: usize,
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        *self = Self { failing: self.failing + other.failing, all: self.all + other.all };
    }
}

impl Sub for Count {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { failing: self.failing - other.failing, all: self.all - other.all }
    }
}

impl Count {
    fn of(hosts: &[Judged]) -> Self {
        Self { failing: hosts.iter().filter(|host| host.is_failing).count(), all: hosts.len() }
    }

    fn share(self) -> f64 {
        self.failing as f64 / self.all.max(1) as f64
    }

    fn log_likelihood(self) -> f64 {
        let term = |part: usize| {
            if part == 0 { 0.0 } else { part as f64 * (part as f64 / self.all as f64).ln() }
        };
        term(self.failing) + term(self.all - self.failing)
    }

    /// 0 unless this part fails more than the rest.
    fn ratio_within(self, whole: Self) -> f64 {
        let rest = whole - self;
        if self.failing < LEAST_FAILING || self.share() <= rest.share() {
            return 0.0;
        }
        self.log_likelihood() + rest.log_likelihood() - whole.log_likelihood()
    }
}

/// Each is what its hosts have in common. One that is empty stands for all other hosts.
pub fn clusters(mut hosts: Vec<Judged>) -> Vec<Vec<Selection>> {
    let mut clusters = Vec::new();
    while clusters.len() < MOST_CLUSTERS
        && let Some(first) = best(&hosts)
    {
        let (mut inside, mut outside): (Vec<_>, Vec<_>) =
            hosts.iter().partition(|host| first.contains(host.subject));
        let mut cluster = vec![first];
        // Two things may have to meet, such as a card and a system.
        if let Some(second) = best(&inside) {
            let (both, only_first): (Vec<_>, Vec<_>) =
                inside.iter().partition(|host| second.contains(host.subject));
            if Count::of(&only_first).share() < 0.15 {
                inside = both;
                outside.extend(only_first);
                cluster.push(second);
            }
        }
        if Count::of(&inside).share() < 0.5 {
            break;
        }
        clusters.push(cluster);
        hosts = outside;
    }
    let rest = Count::of(&hosts);
    if rest.failing >= 2 * LEAST_FAILING && rest.share() >= 0.5 {
        clusters.push(Vec::new());
    }
    clusters
}

/// Of groups that do about equally well, the one with fewer boundaries to choose is likelier the cause.
fn best(hosts: &[Judged]) -> Option<Selection> {
    let whole = Count::of(hosts);
    let mut best: Option<(f64, Selection)> = None;
    let mut offer = |part: Count, handicap: f64, selection: &dyn Fn() -> Selection| {
        let ratio = part.ratio_within(whole);
        if ratio >= LEAST_RATIO && best.as_ref().is_none_or(|(known, _)| ratio - handicap > *known)
        {
            best = Some((ratio - handicap, selection()));
        }
    };
    for scale in Scale::ALL {
        let steps = steps(hosts, scale);
        for first in 0..steps.len() {
            let mut part = Count::default();
            for last in first..steps.len() {
                part += steps[last].count;
                let below = first.checked_sub(1).map(|before| steps[before].high);
                let above = steps.get(last + 1).map(|next| next.low);
                let range =
                    Range { scale, low: steps[first].low, high: steps[last].high, below, above };
                match (below, above) {
                    (None, None) => {}
                    (Some(_), Some(_)) => offer(part, 3.0, &|| Selection::Range(range)),
                    _ => offer(part, 1.0, &|| Selection::Range(range)),
                }
            }
        }
    }
    for label in Label::ALL {
        for (name, part) in counted(hosts, |subject| label.of(subject)) {
            offer(part, 1.0, &|| Selection::Named(label, name.clone()));
        }
    }
    best.map(|(_, selection)| selection)
}

fn counted<K: Ord>(hosts: &[Judged], key: impl Fn(Subject) -> Option<K>) -> BTreeMap<K, Count> {
    let mut counts = BTreeMap::<_, Count>::new();
    for host in hosts {
        if let Some(key) = key(host.subject) {
            *counts.entry(key).or_default() += Count::of(&[*host]);
        }
    }
    counts
}

struct Step {
    low: i64,
    high: i64,
    count: Count,
}

fn steps(hosts: &[Judged], scale: Scale) -> Vec<Step> {
    let values: Vec<_> = counted(hosts, |subject| scale.of(subject)).into_iter().collect();
    let step = |values: &[(i64, Count)]| {
        let mut count = Count::default();
        values.iter().for_each(|&(_, own)| count += own);
        Step { low: values[0].0, high: values[values.len() - 1].0, count }
    };
    values.chunks(values.len() / MOST_STEPS + 1).map(step).collect()
}
