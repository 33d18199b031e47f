//! A diagnosis as people read it: the answer, the cause, and one thing to do.

use super::deliveries::delivery;
use super::idle_cards::idle_card;
use super::server_messages::server_message;
use super::steps::{CHOOSE_PROJECT, POST_THE_LOG};
use super::{Audience, Terms, holds, host_stops, predictions, refusals, sentences, tasks};
use crate::case::Case;
use crate::diagnosis::{
    GpuDiagnosis, Obstacle, Prediction, Problem, Silence, Stage, TaskFault, has_unbound_files,
};
use crate::host::Attachment;

pub struct Account {
    pub answer: String,
    pub why: Why,
}

/// All but `brief` are whole sentences, or empty.
#[derive(Default)]
pub struct Why {
    /// A few words for a table.
    pub brief: String,
    pub cause: String,
    /// For whoever must act.
    pub step: String,
    /// What a reply says where the step is not the volunteer's, if there is more than to wait.
    pub for_volunteer: String,
}

impl Why {
    pub(super) fn new(
        brief: impl Into<String>,
        cause: impl Into<String>,
        step: impl Into<String>,
    ) -> Self {
        Self {
            brief: brief.into(),
            cause: cause.into(),
            step: step.into(),
            for_volunteer: String::new(),
        }
    }

    pub(super) fn for_volunteer(self, words: impl Into<String>) -> Self {
        Self { for_volunteer: words.into(), ..self }
    }
}

impl Account {
    /// The answer and its cause.
    pub fn statement(&self) -> String {
        sentences(&[&self.answer, &self.why.cause])
    }
}

/// What the GPU's outcome rests on.
pub fn account(
    case: &Case,
    attachment: &Attachment,
    gpu: &GpuDiagnosis,
    audience: Audience,
) -> Account {
    let terms =
        Terms::new(audience, case.host, Some(attachment), gpu.gpu.filter(|_| !gpu.is_shared));
    match (gpu.first(), &gpu.delivery, gpu.prediction) {
        (Some(first), ..) => problem(case, attachment, gpu, first, audience),
        (None, Some(came), _) => delivery(case, attachment, gpu, came.what, &terms),
        (None, None, Some(Prediction::Eligible)) => predictions::eligible(case, gpu, &terms),
        (None, None, Some(Prediction::Open(doubt))) => predictions::doubt(case, doubt, &terms),
        _ => nothing_seen(case, &terms),
    }
}

pub fn problem(
    case: &Case,
    attachment: &Attachment,
    gpu: &GpuDiagnosis,
    problem: &Problem,
    audience: Audience,
) -> Account {
    let is_of_all = gpu.is_shared && gpu.is_first(problem);
    let terms = Terms::new(audience, case.host, Some(attachment), gpu.gpu.filter(|_| !is_of_all));
    let Terms { project, tasks, .. } = &terms;
    let sent_nothing = || {
        if gpu.had_tasks {
            format!("{} has sent {tasks}, but none on the last request.", project.start)
        } else {
            format!("{} sent no {tasks}.", project.start)
        }
    };
    let no_answer = || format!("BOINC got no answer from {project}.");
    let (answer, why) = match problem.obstacle {
        Obstacle::Host(stop) => {
            (host_stops::answer(stop, gpu.work(), &terms), host_stops::host_stop(stop, case.host))
        }
        Obstacle::Held(reason) => (
            format!("BOINC does not ask {project} for {tasks}."),
            holds::hold(reason, attachment, &terms),
        ),
        Obstacle::Unneeded { reason, had_tasks: true } => (
            format!("{} has sent {tasks}, and BOINC asks for no more at present.", project.start),
            holds::hold(reason, attachment, &terms),
        ),
        Obstacle::Unneeded { reason, .. } => (
            format!("BOINC does not ask {project} for {tasks} at present."),
            holds::hold(reason, attachment, &terms),
        ),
        Obstacle::Failed(failure) => (no_answer(), refusals::failure(failure, &terms)),
        Obstacle::Moved => (no_answer(), refusals::moved()),
        Obstacle::ServerSaid(message) => {
            (sent_nothing(), server_message(message, case.host, gpu.gpu, &terms))
        }
        Obstacle::Silence(silence @ Silence::Drought { .. }) => {
            (format!("{} sends no {tasks}.", project.start), unexplained(silence, gpu, &terms))
        }
        Obstacle::Silence(silence) => (sent_nothing(), unexplained(silence, gpu, &terms)),
        Obstacle::LoggedRejection { class, reason } => {
            (sent_nothing(), refusals::logged_rejection(class, reason))
        }
        Obstacle::ReservesNoGpu { class, gpu_type, tasks_came } => {
            let answer = if tasks_came {
                format!("{} sends its GPU program as CPU tasks.", project.start)
            } else {
                sent_nothing()
            };
            let mut why = refusals::reserves_no_gpu(class, gpu_type);
            if gpu.gpu.is_some_and(|gpu| case.host.why_ungrouped(gpu).is_some()) {
                why.step = "No class can reserve this GPU, as long as the client reports it by its model name.".to_owned();
            }
            (answer, why)
        }
        Obstacle::Task(fault) => {
            (tasks::answer(fault, &terms), tasks::task_fault(fault, case.host))
        }
        Obstacle::IdleCard(card) => (String::new(), idle_card(card, case.host)),
        Obstacle::Predicted(refusal) => return predictions::refusal(case, gpu, refusal, &terms),
    };
    Account { answer, why }
}

fn unexplained(silence: Silence, gpu: &GpuDiagnosis, terms: &Terms) -> Why {
    let never_fed = gpu.gpu.filter(|_| !gpu.had_tasks && silence != Silence::DespiteFiles);
    let likely = never_fed.and_then(|gpu| refusals::lacks_interface(gpu, terms));
    likely.unwrap_or_else(|| refusals::silence(silence, gpu.had_tasks, terms))
}

fn nothing_seen(case: &Case, Terms { project, tasks, .. }: &Terms) -> Account {
    let step = if has_unbound_files(case) {
        CHOOSE_PROJECT
    } else {
        "Update the project in BOINC Manager, then copy the event log again."
    };
    Account {
        answer: format!("The text does not show whether {project} sends {tasks}."),
        why: Why::new("no request seen", "It holds no request to this project.", step)
            .for_volunteer(POST_THE_LOG),
    }
}

/// How a volunteer sees that the obstacle is gone.
pub fn success(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Host(stop) if stop.stage() == Stage::Detected => {
            "It has worked when the first lines of the event log list the GPU as used, \
             and a GPU task is running."
        }
        Obstacle::IdleCard(_) => "It has worked when a task is running on each card.",
        Obstacle::Task(TaskFault::Setback(_) | TaskFault::Lacked(_)) => {
            "It has worked when a GPU task runs to its end without an error."
        }
        _ => "It has worked when a GPU task is running.",
    }
}
