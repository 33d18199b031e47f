//! Makes a profile of each request, under one spec or two.

use std::collections::BTreeMap;

use super::Classifier;
use super::profile::{ClassShift, Profile, ProfiledGpu, Shift};
use crate::error::Result;
use crate::host::{Coproc, Host};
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
            is_old_mac: host.is_old_mac(),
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
        let survey = Survey::new(Classifier::new(&crate::case::Input::default()).unwrap(), None);
        survey.examine(request.as_bytes()).unwrap().1.is_old_mac
    };
    assert_eq!([7, 8].map(is_old_mac), [true, false]);
}
