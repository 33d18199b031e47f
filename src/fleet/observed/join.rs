//! Joins each host's last request to its row, which names its GPUs and what the project's files do to them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use super::requests::{Fate, HOUR, LastRequest, Log};
use crate::diagnosis::GpuWork;
use crate::fleet::traits::{GpuTraits, Traits};
use crate::host::{Cause, Group};
use crate::source::Sorting;

const MOST_PERIODS: i64 = 24;

#[derive(Clone, PartialEq, Serialize)]
pub struct Observed {
    pub requests: usize,
    pub hosts: usize,
    pub requests_with_debug_flags: usize,
    /// Cut by another process's output, and left out.
    pub torn_lines: usize,
    pub hosts_in_table: usize,
    /// These three count each host once, by the best served of its GPUs.
    pub hosts_served: usize,
    pub hosts_refused: usize,
    pub hosts_unknown: usize,
    /// Each GPU of each host, by its last request.
    pub outcomes: Vec<HostOutcome>,
    pub request_outcomes: Vec<RequestOutcome>,
    pub periods: Vec<Period>,
    /// By `gpu`, `driver`, `platform` and `client`.
    pub by: BTreeMap<&'static str, Vec<Share>>,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct HostOutcome {
    pub outcome: GpuWork,
    pub cause: Option<Cause>,
    /// The cause is from the host table and the project's files.
    pub predicted: bool,
    #[serde(flatten)]
    pub who: Hosts,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Hosts {
    pub hosts: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_ids: Option<BTreeSet<i64>>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct RequestOutcome {
    pub outcome: GpuWork,
    pub cause: Option<Cause>,
    pub requests: usize,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Period {
    /// On the server's clock.
    pub start: String,
    pub gpu_tasks: usize,
    pub gpu_refused: usize,
    pub other_tasks: usize,
    pub nothing: usize,
}

/// The GPUs of one kind that asked for work, or may have.
#[derive(Clone, PartialEq, Serialize, Default)]
pub struct Share {
    pub name: String,
    pub got_work: usize,
    pub no_work: usize,
    pub unknown: usize,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Disagreement {
    /// What the log shows. The project's files say the opposite.
    pub logged: GpuWork,
    #[serde(flatten)]
    pub who: Hosts,
}

/// One GPU of one host.
struct Joined<'a> {
    group: Option<Group>,
    gpu: Option<&'a GpuTraits>,
    fate: Fate,
    is_predicted: bool,
}

impl<'a> Joined<'a> {
    fn all(last: &LastRequest, traits: Option<&'a Traits>) -> Vec<Self> {
        match (&last.gpus[..], traits) {
            (&[(None, fate)], Some(traits)) if !traits.gpus.is_empty() => {
                // The server does not see the GPU of a Mac with client 7.
                let of_gpu = |gpu: &'a GpuTraits| Self::new(Some(gpu.group), Some(gpu), fate);
                traits.gpus.iter().map(of_gpu).collect()
            }
            ([(None, fate)], Some(traits))
                if traits.lists_all && fate.outcome == GpuWork::Unknown =>
            {
                vec![Self {
                    group: None,
                    gpu: None,
                    fate: Fate::stopped(Cause::NoGpu),
                    is_predicted: true,
                }]
            }
            (logged, _) => logged
                .iter()
                .map(|&(group, fate)| Self::new(group, traits.and_then(|own| own.gpu(group)), fate))
                .collect(),
        }
    }

    /// What was seen outranks what is predicted, unless it is no reason.
    fn new(group: Option<Group>, gpu: Option<&'a GpuTraits>, fate: Fate) -> Self {
        let is_vague = fate.outcome != GpuWork::GotWork
            && matches!(fate.cause, None | Some(Cause::Unstated | Cause::NotAsking | Cause::NoGpu));
        let predicted = gpu.and_then(|gpu| gpu.refusal).filter(|_| is_vague);
        Self {
            group,
            gpu,
            fate: predicted.map_or(fate, Fate::stopped),
            is_predicted: predicted.is_some(),
        }
    }

    fn defies_prediction(&self) -> bool {
        self.gpu.is_some_and(|gpu| match self.fate.outcome {
            GpuWork::GotWork => gpu.refusal.is_some(),
            _ => gpu.is_eligible && self.fate.cause == Some(Cause::PlanClass),
        })
    }

    fn labels(
        &self,
        last: &LastRequest,
        traits: Option<&Traits>,
    ) -> [(&'static str, Option<String>); 4] {
        let model = self.gpu.map(|gpu| &*gpu.model).or(self.group.map(Group::log_name));
        [
            ("gpu", model.map(str::to_owned)),
            (
                "driver",
                self.gpu
                    .and_then(|gpu| gpu.driver)
                    .map(|driver| format!("NVIDIA {}", driver / 100)),
            ),
            ("platform", traits.and_then(|own| own.platform.as_deref()).map(str::to_owned)),
            (
                "client",
                last.client.or(traits.and_then(|own| own.client)).map(|client| client.to_string()),
            ),
        ]
    }
}

impl Hosts {
    pub fn new(ids: BTreeSet<i64>, shows_ids: bool) -> Self {
        Self { hosts: ids.len(), host_ids: shows_ids.then_some(ids) }
    }
}

impl Observed {
    pub fn new(
        log: &Log,
        traits: &BTreeMap<i64, Traits>,
        has_files: bool,
        shows_ids: bool,
    ) -> Self {
        let mut outcomes = BTreeMap::<_, BTreeSet<_>>::new();
        let mut disagreements = BTreeMap::<_, BTreeSet<_>>::new();
        let mut shares = BTreeMap::<_, BTreeMap<String, Share>>::new();
        let [mut hosts_served, mut hosts_refused, mut hosts_unknown] = [0; 3];
        for (&id, last) in &log.hosts {
            let gpus = Joined::all(last, traits.get(&id));
            for gpu in &gpus {
                outcomes.entry((gpu.fate, gpu.is_predicted)).or_default().insert(id);
                if has_files && gpu.defies_prediction() {
                    disagreements.entry(gpu.fate.outcome).or_default().insert(id);
                }
                let labels = gpu.labels(last, traits.get(&id)).into_iter();
                for (kind, name) in labels.filter_map(|(kind, name)| Some((kind, name?))) {
                    shares.entry(kind).or_default().entry(name).or_default().add(gpu.fate);
                }
            }
            let has = |outcome| gpus.iter().any(|gpu| gpu.fate.outcome == outcome);
            if has(GpuWork::GotWork) {
                hosts_served += 1;
            } else if has(GpuWork::Unknown) {
                hosts_unknown += 1;
            } else if gpus.iter().any(|gpu| gpu.fate.is_refusal()) {
                hosts_refused += 1;
            }
        }
        let outcome = |((Fate { outcome, cause }, predicted), ids)| HostOutcome {
            outcome,
            cause,
            predicted,
            who: Hosts::new(ids, shows_ids),
        };
        let mut outcomes: Vec<_> = outcomes.into_iter().map(outcome).collect();
        outcomes.order_by_key(|entry| (entry.outcome, std::cmp::Reverse(entry.who.hosts)));
        let of_requests =
            |(&Fate { outcome, cause }, &requests)| RequestOutcome { outcome, cause, requests };
        Self {
            requests: log.requests.values().sum(),
            hosts: log.hosts.len(),
            requests_with_debug_flags: log.with_debug_flags,
            torn_lines: log.torn_lines,
            hosts_in_table: log.hosts.keys().filter(|id| traits.contains_key(id)).count(),
            hosts_served,
            hosts_refused,
            hosts_unknown,
            outcomes,
            request_outcomes: log.requests.iter().map(of_requests).collect(),
            periods: periods(&log.hours),
            by: shares.into_iter().map(|(kind, own)| (kind, worst_first(own))).collect(),
            disagreements: disagreements
                .into_iter()
                .map(|(logged, ids)| Disagreement { logged, who: Hosts::new(ids, shows_ids) })
                .collect(),
        }
    }
}

impl Share {
    fn add(&mut self, fate: Fate) {
        match fate.outcome {
            GpuWork::GotWork => self.got_work += 1,
            GpuWork::NoWork => self.no_work += usize::from(fate.is_refusal()),
            _ => self.unknown += 1,
        }
    }
}

fn worst_first(shares: BTreeMap<String, Share>) -> Vec<Share> {
    let mut shares: Vec<_> =
        shares.into_iter().map(|(name, share)| Share { name, ..share }).collect();
    shares.retain(|share| share.got_work + share.no_work + share.unknown > 0);
    shares.order_by_key(|share| std::cmp::Reverse((share.no_work, share.got_work + share.unknown)));
    shares
}

/// Of equal length, and without gaps.
fn periods(hours: &BTreeMap<i64, [usize; 4]>) -> Vec<Period> {
    let (Some(&first), Some(&last)) = (hours.keys().next(), hours.keys().next_back()) else {
        return Vec::new();
    };
    let length = (last - first) / MOST_PERIODS + 1;
    let period = |start: i64| {
        let sum = |series: usize| {
            hours.range(start..start + length).map(|(_, counts)| counts[series]).sum()
        };
        let time = Timestamp::from_second(start * HOUR).unwrap_or_default();
        Period {
            start: jiff::tz::Offset::UTC.to_datetime(time).to_string(),
            gpu_tasks: sum(0),
            gpu_refused: sum(1),
            other_tasks: sum(2),
            nothing: sum(3),
        }
    };
    (first..=last).step_by(length as usize).map(period).collect()
}
