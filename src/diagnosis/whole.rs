//! Every GPU at every project, and the conclusion that the verdict is about.

use std::sync::LazyLock;

use super::conclusion::is_slower;
use super::news::News;
use super::question::Question;
use super::{Cause, Conclusion, GpuDiagnosis, GpuWork, Reason, host_stops};
use crate::case::Case;
use crate::host::{Attachment, Exchange, Group, Processor};

/// Stands for the project where the input names none, as a bare request does not.
static NO_ATTACHMENT: LazyLock<Attachment> = LazyLock::new(Attachment::default);

pub struct Diagnosis<'a> {
    pub case: &'a Case<'a>,
    /// Empty only without a host.
    pub projects: Vec<ProjectDiagnosis<'a>>,
    lead: usize,
}

pub struct ProjectDiagnosis<'a> {
    /// Its place among the projects.
    pub number: usize,
    pub attachment: &'a Attachment,
    /// One for each kind of GPU, or a single one if the input names none.
    pub gpus: Vec<GpuDiagnosis<'a>>,
    /// It is only used for other work, while another project keeps the GPU busy.
    pub is_excused: bool,
    lead: usize,
}

/// Whether a spec or app versions were given, and could be those of several projects.
pub fn has_unbound_files(case: &Case) -> bool {
    let attachments = &case.scenario.attachments;
    case.project.names_classes() && attachments.all.len() > 1 && attachments.chosen.is_none()
}

fn mark_shared(gpus: &mut [GpuDiagnosis]) {
    let [GpuDiagnosis { standing: first, .. }, others @ ..] = &*gpus else { return };
    let is_alike = |GpuDiagnosis { standing: other, .. }: &GpuDiagnosis| {
        other.is_seen()
            && (other.cause, other.work, other.at) == (first.cause, first.work, first.at)
    };
    if first.is_seen() && !others.is_empty() && others.iter().all(is_alike) {
        for gpu in gpus {
            gpu.standing.is_shared = true;
        }
    }
}

/// The place of the first among the greatest.
fn first_best<K: Ord>(keys: impl DoubleEndedIterator<Item = K> + ExactSizeIterator) -> usize {
    keys.enumerate()
        .rev()
        .max_by(|(_, one), (_, other)| one.cmp(other))
        .map_or(0, |(index, _)| index)
}

impl<'a> ProjectDiagnosis<'a> {
    /// The GPU that stands for the project: the best served, unless the project's files fail one.
    pub fn lead(&self) -> &Conclusion<'a> {
        &self.lead_gpu().standing
    }

    pub fn lead_gpu(&self) -> &GpuDiagnosis<'a> {
        &self.gpus[self.lead]
    }

    pub fn conclusions(&self) -> impl Iterator<Item = &Conclusion<'a>> {
        self.gpus.iter().map(|gpu| &gpu.standing)
    }

    pub fn is_wrong(&self) -> bool {
        self.lead().is_stopped() && !self.is_excused
    }

    /// The last request for GPU tasks, unless a later request tells why they stop.
    pub fn exchange(&self) -> Option<&'a Exchange> {
        let lead = self.lead();
        let exchanges = &self.attachment.exchanges;
        if lead.is_stopped() && matches!(lead.reason, Reason::Failed(_) | Reason::Held(_)) {
            return exchanges.last();
        }
        let for_gpu = exchanges.iter().rfind(|exchange| exchange.asks_for(lead.gpu) == Some(true));
        for_gpu.or(exchanges.last())
    }

    /// The GPUs that were seen to get nothing, while a slower one stands for the project.
    pub fn neglected(&self) -> impl Iterator<Item = &Conclusion<'a>> {
        let is_faster = |other: &Conclusion| match (self.lead().gpu, other.gpu) {
            (Some(lead), Some(other)) => other.group != Group::Other && is_slower(lead, other),
            _ => false,
        };
        self.conclusions().filter(move |other| {
            other.is_stopped() && other.is_seen() && !other.is_shared && is_faster(other)
        })
    }

    fn asked_for_gpu(&self) -> bool {
        self.exchange().is_some_and(|exchange| exchange.asks_for(self.lead().gpu) == Some(true))
    }

    /// Nothing shows that the project was to feed the GPU at all.
    fn is_for_other_work(&self) -> bool {
        let is_cpu_request =
            |exchange: &Exchange| exchange.asked.as_deref() == Some(&[Processor::Cpu]);
        let fails_cpu_request = matches!(self.lead().reason, Reason::Failed(_))
            && self.attachment.exchanges.iter().all(is_cpu_request);
        self.lead().cause == Some(Cause::NoGpuApps) || fails_cpu_request
    }

    fn feeds_gpu(&self) -> bool {
        let lead = self.lead();
        lead.reason.may_show_gpu_tasks()
            || lead.work == GpuWork::GotWork
            || self.lead_gpu().supply == GpuWork::GotWork
            || lead.cause == Some(Cause::CacheFull)
    }
}

impl<'a> Diagnosis<'a> {
    pub fn of(case: &'a Case<'a>) -> Self {
        let attachments = &case.scenario.attachments;
        let known = match &attachments.all[..] {
            [] if case.has_host() => std::slice::from_ref(&*NO_ATTACHMENT),
            known => known,
        };
        let host_stops = host_stops(case);
        let mut routes: Vec<_> = case.routes().into_iter().map(Some).collect();
        if routes.is_empty() {
            routes.push(None);
        }
        let mut projects = Vec::new();
        for (number, attachment) in known.iter().enumerate() {
            let is_bound = known.len() == 1 || attachments.chosen == Some(number);
            let diagnose = |&route| {
                Question { case, host_stops: &host_stops, attachment, is_bound, route }.diagnose()
            };
            let mut gpus: Vec<_> = routes.iter().map(diagnose).collect();
            mark_shared(&mut gpus);
            let lead = first_best(gpus.iter().map(|gpu| News::of(&gpu.standing, case)));
            projects.push(ProjectDiagnosis { number, attachment, gpus, is_excused: false, lead });
        }
        if projects.iter().any(ProjectDiagnosis::feeds_gpu) {
            for project in &mut projects {
                project.is_excused =
                    project.is_for_other_work() && attachments.chosen != Some(project.number);
            }
        }
        let urgency = |project: &ProjectDiagnosis| {
            (project.is_wrong(), News::of(project.lead(), case), project.asked_for_gpu())
        };
        let lead = attachments.chosen.unwrap_or_else(|| first_best(projects.iter().map(urgency)));
        Self { case, projects, lead }
    }

    pub fn leading_with(self, project: usize) -> Self {
        Self { lead: project, ..self }
    }

    /// The chosen project, or else the one with the most to say. `None` without a host.
    pub fn lead_project(&self) -> Option<&ProjectDiagnosis<'a>> {
        self.projects.get(self.lead)
    }

    pub fn lead(&self) -> Option<&Conclusion<'a>> {
        self.lead_project().map(ProjectDiagnosis::lead)
    }

    pub fn is_lead(&self, conclusion: &Conclusion<'a>) -> bool {
        self.lead().is_some_and(|lead| std::ptr::eq(lead, conclusion))
    }

    pub fn conclusions(&self) -> impl Iterator<Item = (&ProjectDiagnosis<'a>, &Conclusion<'a>)> {
        self.projects
            .iter()
            .flat_map(|project| project.conclusions().map(move |conclusion| (project, conclusion)))
    }
}
