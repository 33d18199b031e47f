//! What a change of the project does to one host.

use std::collections::{BTreeSet, HashMap};

use super::admission::{is_admitted, may_admit_fewer};
use crate::case::Case;
use crate::dispatch::{Gate, Row};
use crate::host::{MB, any};
use crate::plan::{Decision, Resource, ServerView, Usage};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub shift: Shift,
    /// Where tasks are compared rather than classes.
    pub app: Option<String>,
    pub class: String,
    /// The one that is lost, or else the one that is reserved afterwards.
    pub resource: Resource,
}

impl Change {
    pub fn is_loss(&self) -> bool {
        match self.shift {
            Shift::Moves { from } => from != Resource::Cpu,
            shift => shift == Shift::Loses,
        }
    }

    pub fn may_be_gain(&self) -> bool {
        matches!(self.shift, Shift::Gains | Shift::MayGain | Shift::Moves { .. })
    }
}

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    Loses,
    Moves { from: Resource },
    MayLose,
    Resizes { before: Amounts, after: Amounts },
    Gains,
    MayGain,
}

impl Shift {
    /// Such a change goes by the class or version of the old side.
    pub fn may_be_loss(self) -> bool {
        matches!(self, Self::Loses | Self::MayLose)
    }
}

/// Hundredths of a GPU and of a CPU, and megabytes of the GPU's and the host's memory. They are
/// rounded, so that hosts fall into few groups. `None` is unknown, or the same on both sides.
pub type Amounts = [Option<i64>; 4];

fn exact_amounts(usage: &Usage) -> [Option<f64>; 4] {
    let amounts = [usage.gpus * 100.0, usage.cpus * 100.0, usage.gpu_ram / MB, usage.memory / MB];
    amounts.map(|amount| (!amount.is_nan()).then_some(amount))
}

fn resizing(before: &Usage, after: &Usage) -> Shift {
    let rounded = |usage| exact_amounts(usage).map(|amount| Some(amount?.round() as i64));
    let (mut before, mut after) = (rounded(before), rounded(after));
    for (was, is) in before.iter_mut().zip(&mut after).filter(|(was, is)| was == is) {
        (*was, *is) = (None, None);
    }
    Shift::Resizes { before, after }
}

/// A class's answer on one side. It has none where that side lacks it, or a version has no class.
#[derive(Clone, Copy)]
struct Offer<'a> {
    decision: Option<Decision<'a>>,
    view: &'a ServerView<'a>,
}

impl Offer<'_> {
    /// A class that this side lacks accepts no host.
    fn accepts(self) -> Option<bool> {
        self.decision.map_or(Some(false), |decision| decision.verdict.accepts())
    }

    fn usage(self) -> Usage {
        self.decision.map_or_else(Usage::one_cpu, |decision| decision.usage(self.view))
    }

    /// Whether something that the data leaves open could fail here, and pass in the other.
    fn asks_more_than(self, other: Self) -> bool {
        let Some(own) = self.decision.filter(|own| own.verdict.accepts().is_none()) else {
            return false;
        };
        let Some(other) = other.decision.filter(|other| other.rules.selector == own.rules.selector)
        else {
            return true;
        };
        own.rules.checks.iter().any(|check| {
            !other.rules.checks.iter().any(|known| known.test.implies(&check.test))
                && self.view.answer(&check.test, own.device).passes.is_none()
        })
    }

    fn rebooked_as(self, new: Self) -> Option<Shift> {
        let (before, after) = (self.usage(), new.usage());
        if before.resource != after.resource {
            return Some(Shift::Moves { from: before.resource });
        }
        let amounts = exact_amounts(&after);
        // An amount that is unknown on both sides is the same only if the same rule makes it.
        let is_same = exact_amounts(&before) == amounts
            && before.command_line == after.command_line
            && (!amounts.contains(&None) || self.reserves_like(new));
        (!is_same).then(|| resizing(&before, &after))
    }

    fn reserves_like(self, other: Self) -> bool {
        match (self.decision, other.decision) {
            (Some(own), Some(other)) => own.rules.booking.reserves_like(&other.rules.booking),
            _ => true,
        }
    }
}

/// `None` where the two answers are alike.
fn turn(was_given: Option<bool>, is_given: Option<bool>) -> Option<Shift> {
    match (was_given, is_given) {
        (Some(true), Some(false)) => Some(Shift::Loses),
        (Some(false), Some(true)) => Some(Shift::Gains),
        (Some(true), None) | (None, Some(false)) => Some(Shift::MayLose),
        (Some(false), None) | (None, Some(true)) => Some(Shift::MayGain),
        _ => None,
    }
}

/// A class's index on each side that has it.
pub struct ComparedClass {
    old: Option<usize>,
    new: Option<usize>,
}

pub fn pair_classes<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> Vec<ComparedClass> {
    let old: HashMap<_, _> = old.zip(0..).collect();
    let new: HashMap<_, _> = new.zip(0..).collect();
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    names
        .into_iter()
        .map(|name| ComparedClass { old: old.get(name).copied(), new: new.get(name).copied() })
        .collect()
}

pub fn of_classes<'a>(
    old: &'a Case<'a>,
    new: &'a Case<'a>,
    classes: &[ComparedClass],
) -> Vec<Change> {
    let turned_away = turned_away(old.view, new.view);
    let mut changes = Vec::new();
    for class in classes {
        let before =
            Offer { decision: class.old.map(|index| old.decisions[index]), view: old.view };
        let after = Offer { decision: class.new.map(|index| new.decisions[index]), view: new.view };
        let lost_with_admission = match before.accepts() {
            Some(true) => turned_away,
            Some(false) => None,
            None => turned_away.and(Some(Shift::MayLose)),
        };
        let Some(shift) = lost_with_admission.or_else(|| shift_of_class(before, after)) else {
            continue;
        };
        let side = if shift.may_be_loss() { before } else { after };
        if let Some(Decision { rules, .. }) = side.decision {
            changes.push(Change {
                shift,
                app: None,
                class: rules.name.clone(),
                resource: rules.booking.resource(),
            });
        }
    }
    changes
}

/// What a change of the configuration takes from the host, whatever its classes say.
fn turned_away(old: &ServerView, new: &ServerView) -> Option<Shift> {
    if old.context.config == new.context.config || is_admitted(old) == Some(false) {
        return None;
    }
    let shift = turn(is_admitted(old), is_admitted(new)).filter(|shift| shift.may_be_loss());
    shift.or(may_admit_fewer(old, new).then_some(Shift::MayLose))
}

/// For a class that may have versions which the data does not show.
pub fn of_unseen_versions(of_class: &Change) -> Option<Change> {
    let shift = match of_class.shift {
        Shift::Loses | Shift::MayLose => Shift::MayLose,
        Shift::Moves { .. } | Shift::Resizes { .. } => of_class.shift,
        Shift::Gains | Shift::MayGain => return None,
    };
    Some(Change { shift, ..of_class.clone() })
}

fn shift_of_class<'a>(before: Offer<'a>, after: Offer<'a>) -> Option<Shift> {
    if let Some(shift) = turn(before.accepts(), after.accepts()) {
        return Some(shift);
    }
    if after.accepts() == Some(false) {
        return None;
    }
    if after.asks_more_than(before) {
        return Some(Shift::MayLose);
    }
    before.rebooked_as(after).or_else(|| before.asks_more_than(after).then_some(Shift::MayGain))
}

/// The versions of one app that could be sent for one resource.
struct Contest<'a> {
    rows: Vec<&'a Row<'a>>,
    view: &'a ServerView<'a>,
}

impl<'a> Contest<'a> {
    fn of(case: &'a Case<'a>, app: &str, resource: Resource) -> Self {
        let rows =
            contenders(case).filter(|row| row.version.app == app && row.resource == resource);
        Self { rows: rows.collect(), view: case.view }
    }

    fn is_run(&self) -> Option<bool> {
        any(self.rows.iter().map(|row| row.is_run()))
    }

    fn winner(&self) -> Option<&'a Row<'a>> {
        self.rows
            .iter()
            .copied()
            .filter(|row| row.stopped.is_none())
            .min_by_key(|row| row.doubt.is_some())
    }

    fn offer(&self, row: &Row<'a>) -> Offer<'a> {
        Offer { decision: row.decision, view: self.view }
    }

    /// Those of these that may reach a host which is out of reach of all the other's.
    fn reaching_further_than(&self, other: &Self) -> Vec<&'a Row<'a>> {
        let is_matched = |own: &Row<'a>| {
            other.rows.iter().any(|row| {
                row.version.platform == own.version.platform
                    && !other.offer(row).asks_more_than(self.offer(own))
            })
        };
        self.rows.iter().copied().filter(|own| !is_matched(own)).collect()
    }
}

fn contenders<'a>(case: &'a Case<'a>) -> impl Iterator<Item = &'a Row<'a>> {
    let rows = case.dispatch.iter().flat_map(|dispatch| &dispatch.rows);
    rows.filter(|row| matches!(row.stopped, None | Some(Gate::Outranked(_))))
}

/// A host has the same work as long as each app still sends it tasks for each resource.
pub fn of_tasks<'a>(old: &'a Case<'a>, new: &'a Case<'a>) -> Vec<Change> {
    let rows = contenders(old).chain(contenders(new));
    let contests: BTreeSet<_> = rows.map(|row| (row.version.app.as_str(), row.resource)).collect();
    let mut changes = Vec::new();
    for (app, resource) in contests {
        let (before, after) = (Contest::of(old, app, resource), Contest::of(new, app, resource));
        let Some((shift, rows)) = shift_of_tasks(&before, &after) else { continue };
        let classes: BTreeSet<_> = rows.iter().map(|row| &row.version.plan_class).collect();
        let change = |class: &String| Change {
            shift,
            app: Some(app.to_owned()),
            class: class.clone(),
            resource,
        };
        changes.extend(classes.into_iter().map(change));
    }
    without_moves_to_a_gpu(changes)
}

/// With the versions that it is about.
fn shift_of_tasks<'a>(
    before: &Contest<'a>,
    after: &Contest<'a>,
) -> Option<(Shift, Vec<&'a Row<'a>>)> {
    if let Some(shift) = turn(before.is_run(), after.is_run()) {
        let side = if shift.may_be_loss() { before } else { after };
        return Some((shift, vec![side.winner()?]));
    }
    let (was, is) = (before.winner()?, after.winner()?);
    let rebooking = before.offer(was).rebooked_as(after.offer(is)).map(|shift| (shift, vec![is]));
    if after.is_run().is_some() {
        return rebooking;
    }
    let narrowed = if may_admit_fewer(before.view, after.view) {
        before.rows.clone()
    } else {
        before.reaching_further_than(after)
    };
    let unless_none = |shift, rows: Vec<_>| (!rows.is_empty()).then_some((shift, rows));
    unless_none(Shift::MayLose, narrowed)
        .or(rebooking)
        .or_else(|| unless_none(Shift::MayGain, after.reaching_further_than(before)))
}

/// A class that reserved the CPU by mistake, and now reserves the GPU, costs the host nothing.
fn without_moves_to_a_gpu(changes: Vec<Change>) -> Vec<Change> {
    let has_moved = |lost: &Change| {
        let is_its_gain = |other: &Change| {
            (other.shift == Shift::Gains
                || other.shift == Shift::MayGain && lost.shift == Shift::MayLose)
                && other.app == lost.app
                && other.class == lost.class
        };
        lost.shift.may_be_loss()
            && lost.resource == Resource::Cpu
            && changes.iter().any(is_its_gain)
    };
    changes.iter().filter(|change| !has_moved(change)).cloned().collect()
}
