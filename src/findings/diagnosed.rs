//! The findings that follow from the diagnosis. Every stop has one, so that the verdict, the
//! findings and the exit status cannot disagree.

use super::finding::{Finding, Findings};
use super::{Rule, Severity, Subject, app, config, exchange, host, spec};
use crate::case::Case;
use crate::client::DeviceLoad;
use crate::diagnosis::{
    Diagnosis, GpuDiagnosis, HostStop, IdleCard, Obstacle, Problem, ProjectDiagnosis, Refusal,
    TaskFault, Undetected, UnusableDriver, host_stops,
};
use crate::dispatch::{Gate, HostGate};
use crate::host::{Actor, Cause, Coproc, ServerMessage};
use crate::source::{Sorting, Span};
use crate::words::{self, Audience};

/// A problem, with where it is.
struct Found<'a, 'case> {
    project: &'a ProjectDiagnosis<'case>,
    gpu: &'a GpuDiagnosis<'case>,
    problem: &'a Problem<'case>,
}

pub fn raise(rule: &Rule, diagnosis: &Diagnosis, out: &mut Findings) {
    let case = diagnosis.case;
    let is_verdict = |found: &Found| {
        found.stands_for_project()
            && diagnosis.lead().is_some_and(|lead| std::ptr::eq(lead, found.gpu))
    };
    let mut own: Vec<_> = diagnosis
        .gpus()
        .flat_map(|(project, gpu)| {
            gpu.current().map(move |problem| Found { project, gpu, problem })
        })
        .filter(|found| found.rule(case).is_some_and(|found| found.code == rule.code))
        .filter(|found| {
            found.stands_for_project()
                || !(found.gpu.is_shared && found.gpu.is_first(found.problem))
        })
        .collect();
    // Of findings with one subject, the first gives the words.
    own.order_by_key(|found| !is_verdict(found));
    for found @ Found { project, gpu, problem } in &own {
        let account = words::problem(case, project.attachment, gpu, problem, Audience::Report);
        let finding = out.raise(found.severity(case), found.subject(), account.statement());
        finding.advice(account.why.step).by(problem.actor);
        (finding.is_in_verdict, finding.is_further) = (is_verdict(found), found.is_further());
        if problem.is_seen() {
            finding.seen(problem.at, account.why.brief);
        } else {
            point_at_files(finding, case, gpu, problem);
        }
    }
    despite_tasks(rule, diagnosis, out);
}

/// Where tasks come for an ungrouped GPU, the usual advice to upgrade could stop them.
fn despite_tasks(rule: &Rule, diagnosis: &Diagnosis, out: &mut Findings) {
    let case = diagnosis.case;
    for (project, fed) in diagnosis.gpus().filter(|(_, gpu)| gpu.first().is_none()) {
        let (Some(gpu), Some(delivery)) = (fed.gpu, &fed.delivery) else { continue };
        if case.host.why_ungrouped(gpu).is_some() && rule_for_ungrouped(gpu).code == rule.code {
            let account = words::account(case, project.attachment, fed, Audience::Report);
            let finding =
                out.raise(Severity::Note, Subject::Gpu(gpu.name().to_owned()), account.statement());
            finding.advice(account.why.step).by(Actor::Nobody).seen(delivery.at, account.why.brief);
            finding.is_in_verdict = diagnosis.lead().is_some_and(|lead| std::ptr::eq(lead, fed));
        }
    }
}

fn rule_for_ungrouped(gpu: &Coproc) -> &'static Rule {
    if gpu.is_apple() { &host::apple_model_type::RULE } else { &host::ungrouped_gpu::RULE }
}

impl Found<'_, '_> {
    fn is_of_lead(&self) -> bool {
        std::ptr::eq(self.project.lead(), self.gpu)
    }

    fn stands_for_project(&self) -> bool {
        self.is_of_lead() && self.gpu.is_first(self.problem)
    }

    fn is_further(&self) -> bool {
        self.project.further().any(|(_, further)| std::ptr::eq(further, self.problem))
    }

    /// `None` where another rule finds the fault by itself.
    fn rule(&self, case: &Case) -> Option<&'static Rule> {
        Some(match self.problem.obstacle {
            Obstacle::IdleCard(IdleCard::LeftOut(_)) => &host::gpu_not_used::RULE,
            Obstacle::IdleCard(_) => &host::gpu_idle::RULE,
            Obstacle::Host(stop) => rule_for_host_stop(stop),
            Obstacle::Held(_) if self.problem.cause == Cause::NoGpuApps => {
                &exchange::project_has_no_apps::RULE
            }
            Obstacle::Held(_) | Obstacle::Unneeded { .. } => &exchange::not_requesting::RULE,
            Obstacle::Failed(_) | Obstacle::Moved => &exchange::request_failed::RULE,
            Obstacle::ServerSaid(ServerMessage::PlatformUnsupported { .. }) => {
                &exchange::platform_unsupported::RULE
            }
            Obstacle::Silence(_) if !self.gpu.is_first(self.problem) => return None,
            Obstacle::ServerSaid(_) | Obstacle::Silence(_) => &exchange::no_work_sent::RULE,
            Obstacle::LoggedRejection { .. } => &exchange::class_rejected::RULE,
            Obstacle::ReservesNoGpu { .. } => &spec::booked_as_cpu::RULE,
            Obstacle::Task(fault) => rule_for_task_fault(fault),
            Obstacle::Predicted(refusal) => return rule_for_refusal(refusal, self.gpu, case),
        })
    }

    fn severity(&self, case: &Case) -> Severity {
        let is_passed_over =
            case.scenario.attachments.chosen.is_some_and(|chosen| chosen != self.project.number);
        match self.problem.obstacle {
            _ if is_passed_over || !self.matters() => Severity::Note,
            Obstacle::Task(_)
            | Obstacle::ReservesNoGpu { .. }
            | Obstacle::Predicted(Refusal::LibraryMisses(_) | Refusal::ClientAborts(_)) => {
                Severity::Error
            }
            _ if self.problem.cause == Cause::PlatformUnsupported => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// A project need not serve every GPU of a host, and a volunteer need not lend every one.
    fn matters(&self) -> bool {
        use Cause::{BackedOff, NoGpuApps, NotAsking, PlatformUnsupported};
        let problem = self.problem;
        if self.stands_for_project() {
            self.project.is_wrong()
        } else if self.is_further() {
            problem.actor != Actor::Nobody && (self.is_of_lead() || problem.cause != NoGpuApps)
        } else {
            problem.needs_mending()
                && !problem.is_switched_off()
                && !matches!(problem.cause, NoGpuApps | PlatformUnsupported | BackedOff | NotAsking)
        }
    }

    fn subject(&self) -> Subject {
        let gpu = self.gpu.gpu.map_or(String::new(), |gpu| gpu.name().to_owned());
        let project = self.project.number;
        match self.problem.obstacle {
            Obstacle::Host(stop) => subject_of_host_stop(stop),
            Obstacle::IdleCard(
                IdleCard::LeftOut(device) | IdleCard::Limited(&DeviceLoad { device, .. }),
            )
            | Obstacle::Task(TaskFault::Limited(&DeviceLoad { device, .. })) => {
                Subject::device(device)
            }
            Obstacle::Task(TaskFault::MissingDriver(_))
            | Obstacle::Predicted(Refusal::Ungrouped(_) | Refusal::ClassRejects(_)) => {
                Subject::Gpu(gpu)
            }
            Obstacle::Predicted(Refusal::LibraryMisses(lookup)) => {
                Subject::GpuType(lookup.gpu_type.clone().unwrap_or_default())
            }
            Obstacle::Task(TaskFault::MissingType { name: Some(name), .. }) => {
                Subject::GpuType(name.to_owned())
            }
            Obstacle::Task(
                TaskFault::MissingType { .. } | TaskFault::NoVersion | TaskFault::Setback(_),
            ) => Subject::Project(project),
            Obstacle::Task(_) => Subject::Host,
            Obstacle::LoggedRejection { class, .. } | Obstacle::ReservesNoGpu { class, .. } => {
                Subject::Class(class.to_owned())
            }
            _ if self.stands_for_project() => Subject::Project(project),
            _ if self.gpu.is_first(self.problem) => Subject::GpuAtProject { project, gpu },
            _ => Subject::Problem { project, cause: self.problem.cause },
        }
    }
}

fn rule_for_host_stop(stop: HostStop) -> &'static Rule {
    use HostStop::*;
    match stop {
        DetectionFailed | DriverCrashed { .. } | DriverHung { .. } => &host::detection_failed::RULE,
        ServiceInstall | RemoteDesktop => &host::gpu_blocked::RULE,
        GpusSwitchedOff | OpenClSwitchedOff | Ignored { .. } => &host::gpu_disabled_by_config::RULE,
        NoGpu(Undetected::NotReported { .. }) => &host::client_differs::RULE,
        NoGpu(Undetected::Unusable(_)) => &host::driver_unusable::RULE,
        NoGpu(_) => &host::no_gpu::RULE,
        Paused(_) | NeverIdleEnough => &host::gpu_suspended::RULE,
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
        TaskFault::Limited(_) | TaskFault::OldShare(_) => &host::gpu_idle::RULE,
    }
}

fn rule_for_refusal(refusal: Refusal, gpu: &GpuDiagnosis, case: &Case) -> Option<&'static Rule> {
    use Refusal::*;
    let decision = gpu.route.and_then(|route| route.decision);
    let is_fault_of_spec =
        case.spec.is_some() && decision.is_some_and(|decision| decision.rules.books_gpu_as_cpu());
    Some(match refusal {
        SpecRefused | TurnedAway(HostGate::Crashes) => return None,
        Ungrouped(_) => rule_for_ungrouped(gpu.gpu?),
        BookedAsCpu if is_fault_of_spec => return None,
        BookedAsCpu => &spec::booked_as_cpu::RULE,
        ClassRejects(_) => &exchange::class_rejected::RULE,
        Stopped(_, Gate::RoomTaken { .. }) => &config::room_taken::RULE,
        Stopped(_, Gate::Platform | Gate::NotFirstPlatform | Gate::CpuType) => {
            &exchange::platform_unsupported::RULE
        }
        Stopped(_, Gate::NotRequested) if !is_fault_of_spec => &exchange::not_requesting::RULE,
        ServerDropsApple | TurnedAway(_) | Preference | NotInAppInfo | Stopped(..)
        | ReservesOtherGpu => &exchange::no_work_sent::RULE,
        NothingPublished => &exchange::project_has_no_apps::RULE,
        ClientAborts(_) => &spec::name_implies_other_resource::RULE,
        LibraryMisses(_) => &app::library_misses_gpu::RULE,
    })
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

fn point_at_files(finding: &mut Finding, case: &Case, diagnosis: &GpuDiagnosis, problem: &Problem) {
    if let Obstacle::Predicted(Refusal::ClassRejects(decision)) = problem.obstacle {
        exchange::class_rejected::point_at_check(finding, case, &decision);
    } else if let Some(row) = diagnosis.route.and_then(|route| route.row) {
        finding.at(row.version.at);
    }
    let shows_host = finding.evidence.iter().any(|evidence| evidence.words.is_some());
    if let Some(gpu) = diagnosis.gpu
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
        self.explain(severity, subject_of_host_stop(stop), why, at).by(stop.cause_and_actor().1);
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
                .by(fault.what.cause_and_actor().1);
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
