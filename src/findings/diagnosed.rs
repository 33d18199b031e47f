//! The findings that follow from the diagnosis. Every stop has one, so that the verdict, the
//! findings and the exit status cannot disagree.

use super::finding::{Finding, Findings};
use super::{Rule, Severity, Subject, app, exchange, host, spec};
use crate::case::Case;
use crate::diagnosis::{
    Actor, Cause, Conclusion, Diagnosis, HostStop, IdleCard, Prediction, ProjectDiagnosis, Reason,
    TaskFault, Undetected, UnusableDriver, host_stops,
};
use crate::dispatch::Gate;
use crate::host::{Coproc, HoldReason, ServerMessage};
use crate::source::Span;
use crate::words::{self, Audience};

pub fn raise(rule: &Rule, diagnosis: &Diagnosis, out: &mut Findings) {
    let case = diagnosis.case;
    let mut own: Vec<_> = diagnosis
        .conclusions()
        .chain(further_problems(diagnosis))
        .filter(|(_, conclusion)| {
            rule_for(conclusion, case).is_some_and(|found| found.code == rule.code)
        })
        .collect();
    // Of findings with one subject, the first gives the words.
    own.sort_by_key(|(_, conclusion)| !diagnosis.is_lead(conclusion));
    for (project, conclusion) in own {
        if conclusion.is_shared && !stands_for(project, conclusion) {
            continue;
        }
        let account = words::account(case, project.attachment, conclusion, Audience::Report);
        let finding = out.raise(
            severity(case, project, conclusion),
            subject(project, conclusion),
            account.statement(),
        );
        finding.advice(account.why.step).by(conclusion.actor);
        finding.is_in_verdict = diagnosis.is_lead(conclusion);
        if conclusion.is_seen() {
            finding.seen(conclusion.at, account.why.brief);
        } else {
            point_at_files(finding, case, conclusion);
        }
    }
}

fn further_problems<'a, 'case>(
    diagnosis: &'a Diagnosis<'case>,
) -> impl Iterator<Item = (&'a ProjectDiagnosis<'case>, &'a Conclusion<'case>)> {
    diagnosis.projects.iter().flat_map(|project| {
        let problems = project.gpus.iter().flat_map(|gpu| gpu.further());
        problems.map(move |problem| (project, &problem.conclusion))
    })
}

/// Whether this is the conclusion that the project's verdict gives.
fn stands_for(project: &ProjectDiagnosis, conclusion: &Conclusion) -> bool {
    std::ptr::eq(project.lead(), conclusion)
}

/// `None` where nothing is wrong, or where a rule of the spec finds the fault by itself.
fn rule_for(conclusion: &Conclusion, case: &Case) -> Option<&'static Rule> {
    let ungrouped = || {
        let gpu = conclusion.gpu.filter(|gpu| case.host.why_ungrouped(gpu).is_some())?;
        Some(if gpu.is_apple() {
            &host::apple_model_type::RULE
        } else {
            &host::ungrouped_gpu::RULE
        })
    };
    Some(match conclusion.reason {
        Reason::TasksCame { .. } | Reason::HoldsTasks | Reason::MixedTasks { .. } => {
            return ungrouped();
        }
        Reason::NothingSeen | Reason::IdleCard(IdleCard::LeftOut(_)) => return None,
        Reason::IdleCard(_) => &host::gpu_idle::RULE,
        Reason::Host(stop) => rule_for_host_stop(stop),
        Reason::Held(HoldReason::NoApps) if conclusion.cause == Some(Cause::NoGpuApps) => {
            &exchange::project_has_no_apps::RULE
        }
        Reason::Held(_) | Reason::Idle { .. } => &exchange::not_requesting::RULE,
        Reason::Failed(_) | Reason::Moved => &exchange::request_failed::RULE,
        Reason::ServerSaid(ServerMessage::PlatformUnsupported { .. }) => {
            &exchange::platform_unsupported::RULE
        }
        Reason::ServerSaid(_) | Reason::Silence(_) => &exchange::no_work_sent::RULE,
        Reason::LoggedRejection { .. } => &exchange::class_rejected::RULE,
        Reason::ReservesNoGpu { .. } => &spec::booked_as_cpu::RULE,
        Reason::Task(fault) => rule_for_task_fault(fault),
        Reason::Predicted(Prediction::Ungrouped(_)) => return ungrouped(),
        Reason::Predicted(prediction) => return rule_for_prediction(prediction, conclusion, case),
    })
}

fn rule_for_host_stop(stop: HostStop) -> &'static Rule {
    use HostStop::*;
    match stop {
        DetectionFailed | DriverCrashed { .. } | DriverHung { .. } => &host::detection_failed::RULE,
        ServiceInstall | RemoteDesktop => &host::gpu_blocked::RULE,
        GpusSwitchedOff | OpenClSwitchedOff | Ignored { .. } => &host::gpu_disabled_by_config::RULE,
        NoGpu(Undetected::NotReported { .. }) => &host::client_differs::RULE,
        NoGpu(Undetected::Unusable(_)) => &host::driver_unusable::RULE,
        NoGpu(_) | NoOpenClGpu(_) => &host::no_gpu::RULE,
        Paused(_) => &host::gpu_suspended::RULE,
    }
}

fn rule_for_task_fault(fault: TaskFault) -> &'static Rule {
    match fault {
        TaskFault::MissingType { .. } | TaskFault::NoVersion => &host::stale_gpu_type::RULE,
        TaskFault::MissingDriver(_) => &host::no_opencl::RULE,
        TaskFault::MisleadingName(_) => &spec::name_implies_other_resource::RULE,
        TaskFault::LookupFailed { .. } => &app::library_misses_gpu::RULE,
        TaskFault::AppRefused { .. } => &app::app_refuses_gpu::RULE,
        TaskFault::Failed { .. } | TaskFault::Lacked(_) | TaskFault::Setback(_) => {
            &app::task_failed::RULE
        }
        TaskFault::ReservesTooMany { .. } => &host::gpu_idle::RULE,
    }
}

fn rule_for_prediction(
    prediction: Prediction,
    conclusion: &Conclusion,
    case: &Case,
) -> Option<&'static Rule> {
    use Prediction::*;
    let decision = conclusion.route.and_then(|route| route.decision);
    let is_fault_of_spec =
        case.spec.is_some() && decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu());
    Some(match prediction {
        Eligible | GpusUnlisted | ClassUndecided(_) | GateUndecided(..) | ClassesUnknown
        | Unseen(_) | Ungrouped(_) | SpecRefused => return None,
        BookedAsCpu if is_fault_of_spec => return None,
        BookedAsCpu => &spec::booked_as_cpu::RULE,
        ClassRejects(_) => &exchange::class_rejected::RULE,
        Stopped(_, Gate::Platform) => &exchange::platform_unsupported::RULE,
        Stopped(_, Gate::NotRequested) if !is_fault_of_spec => &exchange::not_requesting::RULE,
        ServerDropsApple | TurnedAway(_) | Preference | NotInAppInfo | Stopped(..)
        | ReservesOtherGpu => &exchange::no_work_sent::RULE,
        NothingPublished => &exchange::project_has_no_apps::RULE,
        ClientAborts(_) => &spec::name_implies_other_resource::RULE,
        LibraryMisses(_) => &app::library_misses_gpu::RULE,
    })
}

fn severity(case: &Case, project: &ProjectDiagnosis, conclusion: &Conclusion) -> Severity {
    let is_passed_over =
        case.scenario.attachments.chosen.is_some_and(|chosen| chosen != project.number);
    if is_passed_over || !matters(project, conclusion) {
        return Severity::Note;
    }
    match conclusion.reason {
        Reason::Task(_)
        | Reason::ReservesNoGpu { .. }
        | Reason::Predicted(Prediction::LibraryMisses(_) | Prediction::ClientAborts(_)) => {
            Severity::Error
        }
        _ if conclusion.cause == Some(Cause::PlatformUnsupported) => Severity::Error,
        _ => Severity::Warning,
    }
}

fn matters(project: &ProjectDiagnosis, conclusion: &Conclusion) -> bool {
    if stands_for(project, conclusion) {
        return project.is_wrong();
    }
    let is_further =
        project.lead_gpu().further().any(|one| std::ptr::eq(&one.conclusion, conclusion));
    conclusion.actor != Actor::Nobody && (is_further || !is_ordinary(project, conclusion))
}

/// A project need not serve every GPU of a host, and a volunteer need not lend every one.
fn is_ordinary(project: &ProjectDiagnosis, conclusion: &Conclusion) -> bool {
    use Cause::{BackedOff, NoGpuApps, NotAsking, PlatformUnsupported, Unstated};
    if project.neglected().any(|other| std::ptr::eq(other, conclusion)) {
        return conclusion.cause == Some(NoGpuApps);
    }
    conclusion.is_switched_off()
        || matches!(
            conclusion.cause,
            Some(NoGpuApps | PlatformUnsupported | Unstated | BackedOff | NotAsking)
        )
}

fn subject(project: &ProjectDiagnosis, conclusion: &Conclusion) -> Subject {
    let gpu = conclusion.gpu.map_or(String::new(), |gpu| gpu.name().to_owned());
    match conclusion.reason {
        Reason::Host(stop) => subject_of_host_stop(stop),
        Reason::TasksCame { .. }
        | Reason::HoldsTasks
        | Reason::MixedTasks { .. }
        | Reason::Task(TaskFault::MissingDriver(_))
        | Reason::Predicted(Prediction::Ungrouped(_) | Prediction::ClassRejects(_)) => {
            Subject::Gpu(gpu)
        }
        Reason::Predicted(Prediction::LibraryMisses(lookup)) => {
            Subject::GpuType(lookup.gpu_type.clone().unwrap_or_default())
        }
        Reason::Task(TaskFault::MissingType { name: Some(name), .. }) => {
            Subject::GpuType(name.to_owned())
        }
        Reason::Task(
            TaskFault::MissingType { .. } | TaskFault::NoVersion | TaskFault::Setback(_),
        ) => Subject::Project(project.number),
        Reason::Task(_) => Subject::Host,
        Reason::LoggedRejection { class, .. } | Reason::ReservesNoGpu { class, .. } => {
            Subject::Class(class.to_owned())
        }
        _ if stands_for(project, conclusion) => Subject::Project(project.number),
        _ if project.conclusions().any(|standing| std::ptr::eq(standing, conclusion)) => {
            Subject::GpuAtProject { project: project.number, gpu }
        }
        _ => Subject::Problem { project: project.number, cause: conclusion.cause },
    }
}

fn subject_of_host_stop(stop: HostStop) -> Subject {
    match stop {
        HostStop::GpusSwitchedOff => Subject::setting("no_gpus", 1),
        HostStop::OpenClSwitchedOff => Subject::setting("no_opencl", 1),
        HostStop::Ignored { group, number } => Subject::Device { group, number },
        HostStop::NoGpu(
            Undetected::Dropped { device, .. } | Undetected::NotReported { device },
        ) => Subject::Gpu(device.to_owned()),
        HostStop::NoGpu(Undetected::Unusable(UnusableDriver::Unregistered(group))) => {
            Subject::GpuType(group.type_name().to_owned())
        }
        _ => Subject::Host,
    }
}

fn point_at_files(finding: &mut Finding, case: &Case, conclusion: &Conclusion) {
    if let Reason::Predicted(Prediction::ClassRejects(decision)) = conclusion.reason {
        exchange::class_rejected::point_at_check(finding, case, &decision);
    } else if let Some(row) = conclusion.route.and_then(|route| route.row) {
        finding.at(row.version.at);
    }
    let shows_host = finding.evidence.iter().any(|evidence| evidence.words.is_some());
    if let Some(gpu) = conclusion.gpu
        && !shows_host
    {
        finding.seen(gpu.at, format!("{} as type {}", gpu.name(), gpu.type_name));
    }
}

/// For a rule that also raises these where they are not the verdict's cause.
impl Findings {
    pub(super) fn host_stop(
        &mut self,
        severity: Severity,
        case: &Case,
        stop: HostStop,
        at: Option<Span>,
    ) {
        let why = words::host_stop(stop, case.host);
        let finding = self.explain(severity, subject_of_host_stop(stop), why, at);
        if stop.only_needs_time() {
            finding.by(Actor::Nobody);
        }
    }

    /// Each of the host's stops that is this rule's, and not only the first.
    pub(super) fn own_host_stops(&mut self, severity: Severity, case: &Case) {
        for stop in host_stops(case) {
            if rule_for_host_stop(stop.what).code == self.code() {
                self.host_stop(severity, case, stop.what, stop.at);
            }
        }
    }

    /// The same for what tasks report, which may not be known to belong to any one project.
    pub(super) fn own_task_faults(&mut self, case: &Case) {
        for fault in TaskFault::reported(case.host) {
            if rule_for_task_fault(fault.what).code == self.code() {
                self.explain(
                    Severity::Error,
                    Subject::Host,
                    words::task_fault(fault.what, case.host),
                    fault.at,
                )
                .by(fault.what.actor());
            }
        }
    }

    pub(super) fn note_if_ungrouped(&mut self, case: &Case, gpu: &Coproc) {
        if let Some(ungrouped) = case.host.why_ungrouped(gpu) {
            let why = words::ungrouped(ungrouped, gpu, case.host);
            self.explain(Severity::Note, Subject::Gpu(gpu.name().to_owned()), why, gpu.at);
        }
    }
}
