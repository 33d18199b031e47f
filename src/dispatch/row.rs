//! What becomes of each app version.

use super::requests::scheduled;
use super::{Gate, host_gates};
use crate::host::{AppVersion, BudaApp, Group, Variant, any};
use crate::plan::{Decision, Resource, ServerView};

#[derive(Clone)]
pub struct Row<'a> {
    pub version: AppVersion,
    pub resource: Resource,
    pub decision: Option<Decision<'a>>,
    /// The speed that it is ranked by; NaN if unknown.
    pub flops: f64,
    pub stopped: Option<Gate>,
    /// The first gate that the input cannot decide.
    pub doubt: Option<Gate>,
    /// Another version is so close that either may be chosen.
    pub is_chance: bool,
    /// The interface that the client takes the class name to need, and the GPU lacks.
    pub client_misses: Option<&'static str>,
    /// Then `version` is the wrapper's, with the variant's class.
    pub carried: Option<Carried<'a>>,
}

/// A variant of a BUDA app.
#[derive(Clone, Copy)]
pub struct Carried<'a> {
    pub app: &'a BudaApp,
    pub variant: &'a Variant,
    /// The row of the wrapper's version.
    pub wrapper: usize,
}

impl<'a> Row<'a> {
    /// With what its class reserves, or one CPU if it has none.
    pub(super) fn of_class(
        version: AppVersion,
        class: Option<Decision<'a>>,
        view: &ServerView,
    ) -> Self {
        match class.map(|class| class.usage(view)) {
            Some(usage) => Self {
                decision: class,
                ..Self::new(version, usage.resource, usage.projected_flops)
            },
            None => Self::new(
                version,
                Resource::Cpu,
                view.host.machine.cpu_flops.value().unwrap_or(f64::NAN),
            ),
        }
    }

    pub(super) fn new(version: AppVersion, resource: Resource, flops: f64) -> Self {
        Self {
            version,
            resource,
            decision: None,
            flops,
            stopped: None,
            doubt: None,
            is_chance: false,
            client_misses: None,
            carried: None,
        }
    }

    /// The version that the gates beside the class judge: its own, or its wrapper's.
    pub fn judged<'r>(&'r self, rows: &'r [Self]) -> &'r Self {
        self.carried.map_or(self, |carried| &rows[carried.wrapper])
    }

    pub fn is_front_runner(&self) -> bool {
        self.stopped.is_none() && self.doubt.is_none()
    }

    /// `None` while a gate is in doubt and none has stopped it.
    pub fn is_sent(&self) -> Option<bool> {
        match (self.stopped, self.doubt) {
            (Some(_), _) => Some(false),
            (None, Some(_)) => None,
            (None, None) => Some(true),
        }
    }

    /// Sent, and not aborted by the client.
    pub fn is_run(&self) -> Option<bool> {
        if self.client_misses.is_some() { Some(false) } else { self.is_sent() }
    }

    /// What one of its tasks reserves of its resource.
    pub(super) fn devices(&self, view: &ServerView) -> f64 {
        let usage = self.decision.map(|decision| decision.usage(view));
        usage.map_or(1.0, |own| if self.resource == Resource::Cpu { own.cpus } else { own.gpus })
    }

    pub(super) fn pass(&mut self, gate: Gate, passes: Option<bool>) {
        match passes {
            Some(false) => self.stopped = self.stopped.or(Some(gate)),
            None => self.doubt = self.doubt.or(Some(gate)),
            Some(true) => {}
        }
    }
}

pub struct Dispatch<'a> {
    pub rows: Vec<Row<'a>>,
    pub wants_work: Option<bool>,
    /// The resources that the project's class names suggest. Empty if its versions are not known.
    pub guessed: Vec<Resource>,
}

impl Dispatch<'_> {
    pub fn is_eligible(&self) -> Option<bool> {
        any(self.rows.iter().map(Row::is_sent))
    }

    /// The types in the reply's `<no_rsc_apps>`, for which the client then stops asking.
    pub fn no_rsc_apps(&self, view: &ServerView) -> Vec<&'static str> {
        if host_gates(view)
            .iter()
            .any(|&(gate, passes)| gate.ends_request() && passes == Some(false))
        {
            return Vec::new();
        }
        let own = std::iter::once(Resource::Cpu)
            .chain(scheduled(view).map(|gpu| Resource::of(gpu.group)));
        let (with_apps, without): (Vec<_>, Vec<_>) =
            own.partition(|resource| self.guessed.contains(resource));
        let name = |resource: Resource| resource.group().map_or("CPU", Group::type_name);
        if with_apps.is_empty() { Vec::new() } else { without.into_iter().map(name).collect() }
    }
}
