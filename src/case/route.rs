//! How far each GPU gets: the class or app version that serves it best.

use super::Case;
use crate::dispatch::{Gate, Row};
use crate::host::{Coproc, Group, Version};
use crate::plan::check::{Bound, Property, Quantity, Test};
use crate::plan::{Decision, Resource, Rules, Server, Verdict};

/// A real client reports at most seven coprocessors. This bounds the work on an input that lists more.
const MOST_ROUTES: usize = 16;

/// What the project would send for a GPU, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prospect {
    Nothing,
    BookedAsCpu,
    Unknown,
    GpuJob,
}

#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub gpu: &'a Coproc,
    pub prospect: Prospect,
    pub decision: Option<Decision<'a>>,
    pub row: Option<&'a Row<'a>>,
}

/// The recipe for Macs whose GPU no class can reserve: a CPU class for Apple's chips. Where the
/// server knows `apple_gpu`, the class must be limited to clients before 8.0.
fn is_old_mac_class(rules: &Rules, gpu: &Coproc, server: Server) -> bool {
    let tests = || rules.checks.iter().map(|check| &check.test);
    let is_for_apple_chips = tests().any(|test| {
        matches!(test, Test::Matches(Property::CpuModel, pattern) if pattern.source.contains("Apple"))
    });
    let is_for_old_clients = tests().any(|test| match test {
        Test::Limit(limit) => {
            limit.quantity == Quantity::Client
                && limit.bound == Bound::Max
                && limit.value < Version::APPLE_GROUP.number()
        }
        _ => false,
    });
    let is_needed =
        !server.traits().knows_apple_gpu || gpu.group == Group::Other && is_for_old_clients;
    gpu.is_apple() && is_for_apple_chips && is_needed
}

/// Whether the class looks for this GPU or is named for it.
pub fn serves(decision: &Decision, gpu: &Coproc, server: Server) -> bool {
    decision.found(gpu)
        || decision.rules.is_meant_for(gpu)
        || is_old_mac_class(decision.rules, gpu, server)
}

fn prospect(is_given: Option<bool>, resource: Resource, gpu: &Coproc) -> Prospect {
    match (is_given, resource.group()) {
        (Some(false), _) => Prospect::Nothing,
        (_, None) => Prospect::BookedAsCpu,
        // The job would name a device that the client did not report.
        (_, Some(group)) if group != gpu.group => Prospect::Nothing,
        (None, _) => Prospect::Unknown,
        (Some(true), _) => Prospect::GpuJob,
    }
}

impl<'a> Case<'a> {
    pub fn routes(&'a self) -> Vec<Route<'a>> {
        self.host.coprocs.iter().take(MOST_ROUTES).map(|gpu| self.route(gpu)).collect()
    }

    /// The classes that look for this GPU or are named for it.
    pub fn decisions_for(&'a self, gpu: &'a Coproc) -> impl Iterator<Item = &'a Decision<'a>> {
        self.decisions.iter().filter(move |decision| serves(decision, gpu, self.server))
    }

    pub fn serves_a_gpu(&self, decision: &Decision) -> bool {
        self.host.coprocs.iter().any(|gpu| serves(decision, gpu, self.server))
    }

    pub fn rows_for(&'a self, gpu: &'a Coproc) -> impl Iterator<Item = &'a Row<'a>> {
        let own = self.host.work.own_versions.get().filter(|_| self.host.is_anonymous());
        let rows = self.dispatch.iter().flat_map(|dispatch| &dispatch.rows).enumerate();
        let is_for_gpu = move |(index, row): &(usize, &Row)| match own {
            Some(own) => own[*index].gpu_type.as_deref().is_some_and(|name| {
                name == gpu.type_name || name == "CUDA" && gpu.group == Group::Nvidia
            }),
            None => {
                row.decision.is_some_and(|decision| serves(&decision, gpu, self.server))
                    && row.stopped != Some(Gate::Deprecated)
            }
        };
        rows.filter(is_for_gpu).map(|(_, row)| row)
    }

    /// Whether the project would send a task that reserves a GPU of this group. This is what the
    /// GPU's route comes to, without the search for the class to blame.
    #[cfg(feature = "shell")]
    pub fn sends_task_for(&'a self, group: Group) -> Option<bool> {
        let gpu = self.host.coproc(group);
        if self.host.is_anonymous() {
            return match gpu.map(|gpu| self.route(gpu).prospect) {
                Some(Prospect::Unknown) => None,
                prospect => Some(prospect == Some(Prospect::GpuJob)),
            };
        }
        if gpu.is_none() && self.host.is_settled(group) {
            return Some(false);
        }
        let books_it = |resource: Resource| resource.group() == Some(group);
        match &self.dispatch {
            Some(dispatch) => crate::host::any(
                dispatch.rows.iter().filter(|row| books_it(row.resource)).map(Row::is_run),
            ),
            None => {
                let classes =
                    self.decisions.iter().filter(|class| books_it(class.rules.booking.resource()));
                crate::host::any(classes.map(|class| class.verdict.accepts()))
            }
        }
    }

    /// Among equals the first wins, and among failures the one that got furthest.
    pub fn route(&'a self, gpu: &'a Coproc) -> Route<'a> {
        let candidates: Vec<_> = if self.dispatch.is_some() {
            self.rows_for(gpu).map(|row| self.route_by_version(gpu, row)).collect()
        } else {
            self.decisions_for(gpu).map(|decision| route_by_class(gpu, *decision)).collect()
        };
        let progress = |route: &Route| {
            let gate = route.row.map(|row| (row.stopped.is_none(), row.stopped));
            let class = route
                .decision
                .map(|decision| (decision.verdict == Verdict::Accepted, decision.found(gpu)));
            (route.prospect, gate, class)
        };
        let best = candidates.into_iter().rev().max_by_key(progress);
        best.unwrap_or(Route { gpu, prospect: Prospect::Nothing, decision: None, row: None })
    }

    fn route_by_version(&self, gpu: &'a Coproc, row: &'a Row<'a>) -> Route<'a> {
        let prospect = match row.is_run() {
            // On the anonymous platform the client books the GPU, whatever the server thinks.
            Some(true) if self.host.is_anonymous() => Prospect::GpuJob,
            is_run => prospect(is_run, row.resource, gpu),
        };
        Route { gpu, prospect, decision: row.decision, row: Some(row) }
    }
}

fn route_by_class<'a>(gpu: &'a Coproc, decision: Decision<'a>) -> Route<'a> {
    let prospect = prospect(decision.verdict.accepts(), decision.rules.booking.resource(), gpu);
    Route { gpu, prospect, decision: Some(decision), row: None }
}
