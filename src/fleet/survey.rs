//! Makes a profile of each request, under one spec or two.

use std::collections::BTreeMap;

use super::Classifier;
use super::profile::{ClassShift, Profile, ProfiledGpu, Shift};
use crate::error::Result;
use crate::host::{Coproc, Group, Host, Os};
use crate::plan::{Decision, ServerView, Usage};
use crate::read::{Identity, saved_request};
use crate::source::prefix;

/// The classes to try, and the ones to compare them with.
pub struct Survey {
    pub(super) now: Classifier,
    pub(super) before: Option<Classifier>,
    pub(super) compared: Vec<ComparedClass>,
}

/// A class's name, and its index on each side that has it.
pub(super) struct ComparedClass {
    pub name: String,
    old: Option<usize>,
    new: Option<usize>,
}

impl Survey {
    pub fn new(now: Classifier, before: Option<Classifier>) -> Self {
        let compared =
            before.as_ref().map(|before| compared_classes(before, &now)).unwrap_or_default();
        Self { now, before, compared }
    }

    pub fn examine(&self, request: &[u8]) -> Result<(Identity, Profile)> {
        let (host, identity) = saved_request(request)?;
        let view = ServerView::new(&host, self.now.server, &self.now.context);
        let decisions: Vec<_> = self.now.rules.iter().map(|rules| rules.decide(&view)).collect();
        let profiled = |gpu: &Coproc| {
            let books_it = |decision: &Decision| {
                decision.verdict.accepts() != Some(false)
                    && decision.rules.booking.resource().group() == Some(gpu.group)
            };
            ProfiledGpu {
                group: gpu.group,
                model: prefix(gpu.name(), 80).to_owned(),
                is_served: decisions.iter().any(books_it),
            }
        };
        let profile = Profile {
            client: host.machine.client.value(),
            gpus: host.coprocs.iter().take(8).map(profiled).collect(),
            is_old_mac: host.os() == Some(Os::Macos)
                && host.coprocs.iter().any(|gpu| gpu.group == Group::Other && gpu.is_apple()),
            answers: decisions.iter().map(|decision| decision.verdict.into()).collect(),
            shifts: self.shifts(&host, &view, &decisions),
        };
        Ok((identity, profile))
    }

    fn shifts(&self, host: &Host, view: &ServerView, decisions: &[Decision]) -> Vec<ClassShift> {
        let Some(before) = &self.before else { return Vec::new() };
        let old_view = ServerView::new(host, before.server, &before.context);
        let shift = |class: &ComparedClass| {
            let old = class.old.map(|index| before.rules[index].decide(&old_view));
            let new = class.new.map(|index| decisions[index]);
            let accepts = |decision: Option<Decision>| {
                decision.map_or(Some(false), |decision| decision.verdict.accepts())
            };
            match (accepts(old), accepts(new)) {
                (Some(false), Some(false)) | (None, None) => None,
                (_, Some(false)) => Some(Shift::Loses),
                (_, None) => Some(Shift::BecomesUnknown),
                (Some(true), Some(true)) => rebooking(&old?.usage(&old_view), &new?.usage(view)),
                (_, Some(true)) => Some(Shift::Gains(new?.rules.booking.resource())),
            }
        };
        let mut shifts = Vec::new();
        for (index, class) in self.compared.iter().enumerate() {
            if let Some(shift) = shift(class) {
                shifts.push(ClassShift { class: index as u16, shift });
            }
        }
        shifts
    }
}

/// Every class of either side, in the order of their names.
fn compared_classes(before: &Classifier, now: &Classifier) -> Vec<ComparedClass> {
    let (old, new) = (indices(before), indices(now));
    let mut names: Vec<_> = old.keys().chain(new.keys()).copied().collect();
    names.sort_unstable();
    names.dedup();
    let compared = |name: &str| ComparedClass {
        name: name.to_owned(),
        old: old.get(name).copied(),
        new: new.get(name).copied(),
    };
    names.into_iter().map(compared).collect()
}

fn indices(classifier: &Classifier) -> BTreeMap<&str, usize> {
    classifier.classes().zip(0..).collect()
}

fn rebooking(old: &Usage, new: &Usage) -> Option<Shift> {
    if old.resource != new.resource {
        return Some(Shift::Moves { from: old.resource, to: new.resource });
    }
    let amounts = |usage: &Usage| {
        [usage.gpus, usage.cpus, usage.gpu_ram, usage.memory]
            .map(|amount| (!amount.is_nan()).then_some(amount))
    };
    (amounts(old) != amounts(new) || old.command_line != new.command_line).then_some(Shift::Resizes)
}
