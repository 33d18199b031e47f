//! What a stock server would do for a GPU, going by the project's files.

use super::{Refusal, Stage, Undetected, Unseen, host_stop, library_misses, unseen};
use crate::apps::Lookup;
use crate::case::{Case, Prospect, Route};
use crate::dispatch::{Gate, Row, host_gates, refusing_switches};
use crate::plan::{Decision, Resource, Verdict};
use Prediction::{Eligible, Open, Refused};

#[derive(Clone, Copy)]
pub enum Prediction<'a> {
    Eligible,
    Open(Doubt<'a>),
    Refused(Refusal<'a>),
}

/// What the input leaves open.
#[derive(Clone, Copy)]
pub enum Doubt<'a> {
    GpusUnlisted,
    /// OpenCL lists no GPU, and nobody asked CUDA, so there may yet be one.
    NoOpenClGpu(Undetected<'a>),
    ClassUndecided(Decision<'a>),
    GateUndecided(&'a Row<'a>, Gate),
    /// BOINC's usual classes do not take the GPU, and the project's own are not known.
    ClassesUnknown,
    Unseen(Unseen<'a>),
}

impl<'a> Prediction<'a> {
    pub fn refusal(self) -> Option<Refusal<'a>> {
        if let Refused(refusal) = self { Some(refusal) } else { None }
    }
}

impl Doubt<'_> {
    pub fn stage(self) -> Stage {
        match self {
            Self::GpusUnlisted | Self::NoOpenClGpu(_) => Stage::Detected,
            Self::ClassUndecided(_) | Self::ClassesUnknown | Self::Unseen(_) => Stage::PlanClass,
            Self::GateUndecided(..) => Stage::Dispatched,
        }
    }
}

/// `has_preferences` is false for a project that the given preferences may not belong to.
pub fn predict<'a>(
    case: &'a Case<'a>,
    route: Option<&Route<'a>>,
    has_preferences: bool,
) -> Prediction<'a> {
    let Some(route) = route else {
        return Open(
            host_stop::without_opencl_gpu(case).map_or(Doubt::GpusUnlisted, Doubt::NoOpenClGpu),
        );
    };
    let gpu = route.gpu;
    let is_anonymous = case.host.is_anonymous();
    if has_preferences
        && let Some((gate, _)) =
            host_gates(case.view).into_iter().find(|(_, passes)| *passes == Some(false))
    {
        return Refused(Refusal::TurnedAway(gate));
    }
    if route.prospect == Prospect::Nothing && !is_anonymous {
        if let Some(why) = case.host.why_ungrouped(gpu) {
            return undecided_cpu_class(case).unwrap_or(Refused(Refusal::Ungrouped(why)));
        }
        if case.server.type_seen(gpu).is_none() {
            return undecided_cpu_class(case).unwrap_or(Refused(Refusal::ServerDropsApple));
        }
    }
    // With app versions, the preferences are one of each version's gates.
    let switches = refusing_switches(Resource::of(gpu.group));
    if has_preferences
        && case.dispatch.is_none()
        && route.prospect != Prospect::BookedAsCpu
        && case.view.context.preferences.refusal(switches).is_some()
    {
        return Refused(Refusal::Preference);
    }
    if route.prospect > Prospect::Nothing
        && let Some(lookup) = missed_by_library(case, route)
    {
        return Refused(Refusal::LibraryMisses(lookup));
    }
    match route.prospect {
        Prospect::GpuJob => Eligible,
        Prospect::BookedAsCpu => Refused(Refusal::BookedAsCpu),
        _ if is_anonymous && route.row.is_none() => match case.host.work.own_versions.get() {
            Some(_) => Refused(Refusal::NotInAppInfo),
            None => Open(Doubt::ClassesUnknown),
        },
        Prospect::Nothing if !case.project.names_classes() && !is_anonymous => {
            Open(Doubt::ClassesUnknown)
        }
        Prospect::Nothing | Prospect::Unknown => match unseen::find(case, gpu) {
            Some(unseen) => Open(Doubt::Unseen(unseen)),
            None => obstacle(case, route),
        },
    }
}

fn obstacle<'a>(case: &'a Case<'a>, route: &Route<'a>) -> Prediction<'a> {
    let gate = route.row.and_then(|row| row.stopped.or(row.doubt));
    if matches!(gate, None | Some(Gate::PlanClass))
        && let Some(prediction) = obstacle_in_class(case, route)
    {
        return prediction;
    }
    let is_guessed = |row: &Row| {
        case.dispatch.as_ref().is_some_and(|dispatch| dispatch.guessed.contains(&row.resource))
    };
    let wrapper_class = |row: &'a Row<'a>| row.judged(&case.dispatch.as_ref()?.rows).decision;
    match (route.row, gate) {
        (Some(row), Some(Gate::WrapperClass)) if let Some(class) = wrapper_class(row) => {
            match row.stopped {
                Some(_) => Refused(Refusal::ClassRejects(class)),
                None => Open(Doubt::ClassUndecided(class)),
            }
        }
        // The client stops asking once a reply has told it that the project has no such apps.
        (Some(row), Some(Gate::NotRequested))
            if row.stopped.is_some()
                && row.decision.is_some()
                && row.resource.group().is_some()
                && !is_guessed(row) =>
        {
            Refused(Refusal::Stopped(row, Gate::NoAppsForResource))
        }
        (Some(row), Some(gate)) if row.stopped.is_some() => Refused(Refusal::Stopped(row, gate)),
        (Some(Row { client_misses: Some(interface), .. }), _) => {
            Refused(Refusal::ClientAborts(interface))
        }
        (Some(row), Some(gate)) if route.prospect == Prospect::Unknown => {
            Open(Doubt::GateUndecided(row, gate))
        }
        _ if route.decision.is_some() => Refused(Refusal::ReservesOtherGpu),
        _ => undecided_cpu_class(case).unwrap_or(Refused(Refusal::NothingPublished)),
    }
}

fn obstacle_in_class<'a>(case: &Case, route: &Route<'a>) -> Option<Prediction<'a>> {
    if case.spec.is_some_and(|spec| spec.refusal().is_some()) && !case.host.is_anonymous() {
        return Some(Refused(Refusal::SpecRefused));
    }
    let decision = route.decision?;
    match decision.verdict {
        Verdict::Rejected(_) => Some(Refused(Refusal::ClassRejects(decision))),
        Verdict::Unknown(_) if route.prospect == Prospect::Unknown => {
            Some(Open(Doubt::ClassUndecided(decision)))
        }
        _ => None,
    }
}

/// Where only CPU classes were asked about, an undecided one is the answer.
fn undecided_cpu_class<'a>(case: &'a Case<'a>) -> Option<Prediction<'a>> {
    let has_answer = case.decisions.iter().any(|decision| {
        decision.verdict == Verdict::Accepted || decision.rules.booking.resource() != Resource::Cpu
    });
    if !case.project.names_classes()
        || case.project.is_spec_unknown()
        || has_answer
        || case.routes().iter().any(|route| route.decision.is_some())
    {
        return None;
    }
    let undecided = case.decisions.iter().find(|decision| decision.verdict.accepts().is_none())?;
    Some(Open(Doubt::ClassUndecided(*undecided)))
}

fn missed_by_library<'a>(case: &'a Case<'a>, route: &Route) -> Option<&'a Lookup> {
    let is_about_gpu = |call: &&Lookup| {
        case.host.coprocs.len() == 1 || call.gpu_type.as_ref() == Some(&route.gpu.type_name)
    };
    library_misses(case).into_iter().find(is_about_gpu)
}
