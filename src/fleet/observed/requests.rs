//! Counts a log's requests, and keeps each host's last.

use std::collections::BTreeMap;

use jiff::tz::Offset;

use crate::diagnosis::GpuWork;
use crate::diagnosis::at_server::as_logged;
use crate::host::{Cause, Group, Processor, Time, Version};
use crate::read::LoggedRequest;

pub const HOUR: i64 = 3600;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fate {
    pub outcome: GpuWork,
    pub cause: Option<Cause>,
}

impl Fate {
    pub fn stopped(cause: Cause) -> Self {
        Self { outcome: GpuWork::NoWork, cause: Some(cause) }
    }

    /// Whether work was wanted, and did not come.
    pub fn is_refusal(self) -> bool {
        self.outcome == GpuWork::NoWork
            && !matches!(self.cause, Some(Cause::NoGpu | Cause::NotAsking))
    }

    /// Of a host's GPUs, the one with the lowest stands for the request.
    fn rank(self) -> u8 {
        match self.outcome {
            GpuWork::GotWork => 0,
            _ if self.is_refusal() => 1,
            GpuWork::NoWork => 3,
            _ => 2,
        }
    }
}

pub struct LastRequest {
    time: Option<Time>,
    pub client: Option<Version>,
    /// A log without debug flags names no GPU, so there is one entry without a group.
    pub gpus: Vec<(Option<Group>, Fate)>,
    pub got_tasks: bool,
}

#[derive(Default)]
pub struct Log {
    pub hosts: BTreeMap<i64, LastRequest>,
    pub requests: BTreeMap<Fate, usize>,
    /// By the hour since 1970 on the server's clock, in the order of [`SERIES`].
    pub hours: BTreeMap<i64, [usize; 4]>,
    pub with_debug_flags: usize,
    pub torn_lines: usize,
}

pub const SERIES: [&str; 4] = ["GPU tasks", "GPU refused", "Other tasks", "Nothing"];

impl Log {
    pub fn add(&mut self, request: &LoggedRequest) {
        let last = LastRequest::of(request);
        let Some(fate) = last.gpus.iter().map(|&(_, fate)| fate).min_by_key(|fate| fate.rank())
        else {
            return;
        };
        *self.requests.entry(fate).or_default() += 1;
        self.with_debug_flags += usize::from(!request.processors.is_empty());
        if let Some(instant) = request.time.and_then(|time| Offset::UTC.to_timestamp(time).ok()) {
            let series = match fate.rank() {
                rank @ (0 | 1) => rank.into(),
                _ if last.got_tasks => 2,
                _ => 3,
            };
            self.hours.entry(instant.as_second().div_euclid(HOUR)).or_default()[series] += 1;
        }
        // Several logs may come in any order.
        if let Some(id) = request.host_id.filter(|&id| id > 0)
            && self.hosts.get(&id).is_none_or(|known| known.time <= last.time)
        {
            self.hosts.insert(id, last);
        }
    }
}

impl LastRequest {
    fn of(request: &LoggedRequest) -> Self {
        let attachment = request.attachment();
        let fate = |group| {
            let (outcome, cause) = as_logged(&attachment, group);
            (group, Fate { outcome, cause })
        };
        let groups = request.processors.iter().filter_map(|processor| match processor {
            Processor::Gpu(group) => Some(Some(*group)),
            _ => None,
        });
        let mut gpus: Vec<_> = groups.map(fate).collect();
        if gpus.is_empty() {
            gpus.push(if request.processors.is_empty() {
                fate(None)
            } else {
                (None, Fate::stopped(Cause::NoGpu))
            });
        }
        let got_tasks = attachment.exchanges.iter().any(|exchange| exchange.tasks() > Some(0));
        Self { time: request.time, client: request.client, gpus, got_tasks }
    }
}
