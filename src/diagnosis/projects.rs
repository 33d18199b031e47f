//! Every GPU at every project, and the one that the verdict is about.

use std::sync::LazyLock;

use super::collect::Collector;
use super::ranking::Prominence;
use super::{GpuDiagnosis, GpuWork, Obstacle, Problem, host_stops};
use crate::case::Case;
use crate::host::{Attachment, Cause, Exchange, Group, Processor};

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
    let basis = |gpu: &GpuDiagnosis| {
        let at = gpu.first().map_or(gpu.delivery.as_ref().and_then(|one| one.at), |first| first.at);
        gpu.is_seen().then_some((gpu.first().map(|first| first.cause), gpu.work(), at))
    };
    let is_shared = gpus.len() > 1
        && gpus.iter().all(|gpu| basis(gpu).is_some() && basis(gpu) == basis(&gpus[0]));
    gpus.iter_mut().for_each(|gpu| gpu.is_shared = is_shared);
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
    pub fn lead(&self) -> &GpuDiagnosis<'a> {
        &self.gpus[self.lead]
    }

    pub fn is_wrong(&self) -> bool {
        self.lead().is_stopped() && !self.is_excused
    }

    /// The last request for GPU tasks, unless a later request tells why they stop.
    pub fn exchange(&self) -> Option<&'a Exchange> {
        let (lead, exchanges) = (self.lead(), &self.attachment.exchanges);
        if matches!(lead.obstacle(), Some(Obstacle::Failed(_) | Obstacle::Held(_))) {
            return exchanges.last();
        }
        let for_gpu = exchanges.iter().rfind(|exchange| exchange.asks_for(lead.gpu) == Some(true));
        for_gpu.or(exchanges.last())
    }

    /// What else the verdict must tell: the leading GPU's other faults, and what stops a faster one.
    pub fn further(&self) -> impl Iterator<Item = (&GpuDiagnosis<'a>, &Problem<'a>)> {
        let lead = self.lead();
        let own =
            lead.current().filter(|problem| problem.needs_mending() && !lead.is_first(problem));
        let faster = self.gpus.iter().filter(|other| {
            let is_faster =
                other.gpu.is_some_and(|gpu| gpu.group != Group::Other && lead.is_slower_than(gpu));
            is_faster && other.is_stopped() && other.is_seen() && !other.is_shared
        });
        own.map(move |problem| (lead, problem))
            .chain(faster.filter_map(|gpu| Some((gpu, gpu.first()?))))
    }

    fn asked_for_gpu(&self) -> bool {
        self.exchange().is_some_and(|exchange| exchange.asks_for(self.lead().gpu) == Some(true))
    }

    /// Nothing shows that the project was to feed the GPU at all.
    fn is_for_other_work(&self) -> bool {
        let is_cpu_request =
            |exchange: &Exchange| exchange.asked.as_deref() == Some(&[Processor::Cpu]);
        let fails_cpu_request = matches!(self.lead().obstacle(), Some(Obstacle::Failed(_)))
            && self.attachment.exchanges.iter().all(is_cpu_request);
        self.lead().cause() == Some(Cause::NoGpuApps) || fails_cpu_request
    }

    fn feeds_gpu(&self) -> bool {
        let lead = self.lead();
        lead.first().map_or(lead.delivery.is_some(), |first| first.cause == Cause::CacheFull)
            || lead.supply() == GpuWork::GotWork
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
            let diagnose =
                |&route| Collector { case, attachment, is_bound, route }.diagnose(&host_stops);
            let mut gpus: Vec<_> = routes.iter().map(diagnose).collect();
            mark_shared(&mut gpus);
            let lead = first_best(
                gpus.iter().map(|gpu| (Prominence::of(gpu, case), gpu.is_fastest(case.host))),
            );
            projects.push(ProjectDiagnosis { number, attachment, gpus, is_excused: false, lead });
        }
        if projects.iter().any(ProjectDiagnosis::feeds_gpu) {
            for project in &mut projects {
                project.is_excused =
                    project.is_for_other_work() && attachments.chosen != Some(project.number);
            }
        }
        let urgency = |project: &ProjectDiagnosis| {
            (project.is_wrong(), Prominence::of(project.lead(), case), project.asked_for_gpu())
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

    pub fn lead(&self) -> Option<&GpuDiagnosis<'a>> {
        self.lead_project().map(ProjectDiagnosis::lead)
    }

    pub fn gpus(&self) -> impl Iterator<Item = (&ProjectDiagnosis<'a>, &GpuDiagnosis<'a>)> {
        self.projects.iter().flat_map(|project| project.gpus.iter().map(move |gpu| (project, gpu)))
    }
}
