//! What one change might do for a GPU that gets no task.

use std::collections::BTreeMap;

use crate::case::Case;
use crate::fleet::counts::Population;
use crate::host::{Coproc, Group, MB};
use crate::plan::check::{Bound, Limit, Memory, Quantity, Test};
use crate::plan::{Actual, Decision, Verdict};
use crate::source::Sorting;

/// For one GPU, and for the fleet.
const MOST_LEADS: usize = 4;
const MOST_TRIED: usize = 10;

/// A class goes by its place among the survey's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    /// The only check that fails, and the limit that would let the GPU pass. A pattern has none.
    Relax { class: usize, check: usize, limit: Option<i64> },
    /// The class accepts the GPU and has no version for it. Without one, the vendor has no class.
    Publish { group: Group, platform: Box<str>, class: Option<usize> },
}

pub fn leads_for<'a>(case: &'a Case<'a>, gpu: &'a Coproc) -> Vec<Lead> {
    let is_own =
        |(_, class): &(usize, &Decision)| class.rules.booking.resource().group() == Some(gpu.group);
    let classes = || case.decisions.iter().enumerate().filter(is_own);
    let has_version = |class: &Decision| {
        case.dispatch.is_none() || case.project.used_classes().any(|name| name == class.rules.name)
    };
    let relaxed = classes()
        .filter(|(_, class)| has_version(class))
        .filter_map(|(place, class)| relaxation(case, place, class));
    let mut leads: Vec<_> = relaxed.take(MOST_LEADS).collect();
    let accepting = classes().find(|(_, class)| class.verdict == Verdict::Accepted);
    // A class that is meant for the GPU and does not reserve it is to be mended instead.
    let lacks_class = gpu.group != Group::Other && case.decisions_for(gpu).next().is_none();
    if let Some(platform) = case.host.machine.platform.text().filter(|_| case.dispatch.is_some())
        && (accepting.is_some() || lacks_class)
    {
        leads.push(Lead::Publish {
            group: gpu.group,
            platform: platform.into(),
            class: accepting.map(|(place, _)| place),
        });
    }
    leads
}

fn relaxation(case: &Case, class: usize, decision: &Decision) -> Option<Lead> {
    let Verdict::Rejected(check) = decision.verdict else { return None };
    let checks = &decision.rules.checks;
    let answer = |test| case.view.answer(test, decision.device);
    checks[check].at?;
    let test =
        if let Test::When(_, inner) = &checks[check].test { inner } else { &checks[check].test };
    let limit = match (test, answer(test).actual) {
        (Test::Limit(limit), Actual::Number(own)) => Some(reachable(limit, own.low, own.high)?),
        (Test::Matches(..), _) => None,
        _ => return None,
    };
    let is_only = checks[check + 1..].iter().all(|later| answer(&later.test).passes != Some(false));
    is_only.then_some(Lead::Relax { class, check, limit })
}

/// In the tag's unit, and round.
fn reachable(limit: &Limit, low: f64, high: f64) -> Option<i64> {
    let hundreds = |value: f64| (value / 100.0).floor() * 100.0;
    let value = match (limit.quantity, limit.bound) {
        (Quantity::Memory(Memory::Unread), _) => return None,
        // A card with under half of what the class asks for is no near miss.
        (Quantity::Memory(_), Bound::Min) if low >= limit.value / 2.0 => hundreds(low / MB),
        (Quantity::CudaDriver, Bound::Min) => hundreds(low),
        (Quantity::CudaDriver, Bound::Max) => hundreds(high) + 99.0,
        (
            Quantity::Capability
            | Quantity::CudaVersion
            | Quantity::OpenClVersion
            | Quantity::Metal
            | Quantity::Client,
            bound,
        ) => {
            if bound == Bound::Min {
                low
            } else {
                high
            }
        }
        _ => return None,
    };
    (value.is_finite() && value > 0.0).then_some(value as i64)
}

/// Those with the most speed behind them. Of the limits for one tag, the nearest that wins most of it.
pub fn strongest(all: &Population, is_minimum: impl Fn(usize, usize) -> bool) -> Vec<Lead> {
    const MOST_OF_IT: f64 = 0.8;
    let mut speeds = BTreeMap::<&Lead, f64>::new();
    for cohort in &all.cohorts {
        for gpu in &cohort.hardware.gpus {
            for lead in &gpu.leads {
                *speeds.entry(lead).or_default() += gpu.teraflops() * cohort.weight.hosts as f64;
            }
        }
    }
    let tag = |lead: &Lead| {
        if let Lead::Relax { class, check, .. } = *lead { Some((class, check)) } else { None }
    };
    let mut speeds: Vec<_> = speeds.into_iter().collect();
    let mut chosen = Vec::new();
    for rivals in
        speeds.chunk_by_mut(|(one, _), (next, _)| tag(one).is_some() && tag(one) == tag(next))
    {
        if tag(rivals[0].0).is_some_and(|(class, check)| is_minimum(class, check)) {
            rivals.reverse();
        }
        let (whole, mut won) = (rivals.iter().map(|(_, speed)| speed).sum::<f64>(), 0.0);
        let nearest = rivals.iter().find(|(_, speed)| {
            won += speed;
            won >= MOST_OF_IT * whole
        });
        chosen.extend(nearest.map(|&(lead, _)| (lead.clone(), won)));
    }
    chosen.order_by(|(_, one), (_, other)| other.total_cmp(one));
    chosen.into_iter().take(MOST_TRIED).map(|(lead, _)| lead).collect()
}
