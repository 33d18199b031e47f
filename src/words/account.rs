//! A conclusion as people read it: the answer, the cause, and one thing to do.

use super::idle_cards::idle_card;
use super::server_messages::server_message;
use super::steps::{CHOOSE_PROJECT, POST_THE_LOG, in_advanced_view};
use super::{Audience, Terms, count, holds, host_stops, predictions, refusals, sentences, tasks};
use crate::case::Case;
use crate::diagnosis::{Conclusion, Reason, Silence, has_unbound_files};
use crate::host::{Attachment, ServerMessage, Ungrouped};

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

pub fn account(
    case: &Case,
    attachment: &Attachment,
    conclusion: &Conclusion,
    audience: Audience,
) -> Account {
    let terms = Terms::new(
        audience,
        case.host,
        Some(attachment),
        conclusion.gpu.filter(|_| !conclusion.is_shared),
    );
    let Terms { project, computer, tasks, .. } = &terms;
    let sent_nothing = || {
        if conclusion.had_tasks {
            format!("{} has sent {tasks}, but none on the last request.", project.start)
        } else {
            format!("{} sent no {tasks}.", project.start)
        }
    };
    let (answer, why) = match conclusion.reason {
        Reason::TasksCame { count, is_for_this_gpu } => {
            let amount = count_if_known(count, "GPU task");
            let answer = if is_for_this_gpu && conclusion.gpu.is_some() {
                format!("{} sent {amount} for {}.", project.start, terms.gpu)
            } else {
                format!("{} sent {amount}.", project.start)
            };
            (answer, gpu_tasks(case, attachment, conclusion, amount, &terms))
        }
        Reason::HoldsTasks => (
            format!("{} has {tasks} from {project}.", computer.start),
            gpu_tasks(case, attachment, conclusion, "has GPU tasks".to_owned(), &terms),
        ),
        Reason::MixedTasks { count, is_eligible, warning } => {
            let amount = count_if_known(count, "task");
            let mut why = mixed_tasks(case, attachment, conclusion, &amount, warning, &terms);
            if is_eligible {
                why.cause = format!("{} is eligible for GPU tasks. {}", terms.gpu.start, why.cause);
            }
            (format!("{} sent {amount}.", project.start), why)
        }
        Reason::NothingSeen => (
            format!("The text does not show whether {project} sends {tasks}."),
            Why::new(
                "no request seen",
                "It holds no request to this project.",
                if has_unbound_files(case) {
                    CHOOSE_PROJECT
                } else {
                    "Update the project in BOINC Manager, then copy the event log again."
                },
            )
            .for_volunteer(POST_THE_LOG),
        ),
        Reason::Host(stop) => (
            host_stops::answer(stop, conclusion.work, &terms),
            host_stops::host_stop(stop, case.host),
        ),
        Reason::Held(reason) => (
            format!("BOINC does not ask {project} for {tasks}."),
            holds::hold(reason, attachment, &terms),
        ),
        Reason::Idle { reason, had_tasks } => {
            let answer = if had_tasks {
                format!(
                    "{} has sent {tasks}, and BOINC asks for no more at present.",
                    project.start
                )
            } else {
                format!("BOINC does not ask {project} for {tasks} at present.")
            };
            (answer, holds::hold(reason, attachment, &terms))
        }
        Reason::Failed(failure) => {
            (format!("BOINC got no answer from {project}."), refusals::failure(failure, &terms))
        }
        Reason::Moved => (format!("BOINC got no answer from {project}."), refusals::moved()),
        Reason::ServerSaid(message) => {
            (sent_nothing(), server_message(message, case.host, conclusion.gpu, &terms))
        }
        Reason::Silence(silence) => {
            let answer = match silence {
                Silence::Drought { .. } => format!("{} sends no {tasks}.", project.start),
                _ => sent_nothing(),
            };
            let lack = conclusion
                .gpu
                .filter(|_| !conclusion.had_tasks && silence != Silence::DespiteFiles);
            let likely = lack.and_then(|gpu| refusals::lacks_interface(gpu, &terms));
            (
                answer,
                likely.unwrap_or_else(|| refusals::silence(silence, conclusion.had_tasks, &terms)),
            )
        }
        Reason::LoggedRejection { class, reason } => {
            (sent_nothing(), refusals::logged_rejection(class, reason))
        }
        Reason::ReservesNoGpu { class, gpu_type, tasks_came } => {
            let answer = if tasks_came {
                format!("{} sends its GPU program as CPU tasks.", project.start)
            } else {
                sent_nothing()
            };
            (answer, refusals::reserves_no_gpu(class, gpu_type))
        }
        Reason::Task(fault) => (tasks::answer(fault, &terms), tasks::task_fault(fault, case.host)),
        Reason::IdleCard(card) => (String::new(), idle_card(card, case.host)),
        Reason::Predicted(prediction) => {
            return predictions::account(case, conclusion, prediction, &terms);
        }
    };
    Account { answer, why }
}

/// "3 tasks", or only "tasks" where the text gives no number.
fn count_if_known(number: Option<i64>, noun: &str) -> String {
    match number {
        Some(number) => count(number as usize, noun),
        None => format!("{noun}s"),
    }
}

/// What there is to add when GPU tasks come.
fn gpu_tasks(
    case: &Case,
    attachment: &Attachment,
    conclusion: &Conclusion,
    brief: String,
    terms: &Terms,
) -> Why {
    let ungrouped = conclusion.gpu.and_then(|gpu| case.host.why_ungrouped(gpu));
    let cause = match ungrouped {
        Some(_) if attachment.is_anonymous => {
            "They run with the programs that app_info.xml lists.".to_owned()
        }
        Some(_) if conclusion.defies_prediction() && !terms.is_from_admin() => format!(
            "No stock server sends tasks to this type of GPU, so {} has changed its scheduler.",
            terms.project
        ),
        None if conclusion.defies_prediction() && terms.audience == Audience::Report => format!(
            "A stock server {} would not send them with these files. \
             Either the files are not the ones in use, or the scheduler is changed.",
            case.server
        ),
        _ => String::new(),
    };
    let step = match ungrouped {
        Some(Ungrouped::OldMac) if attachment.is_anonymous => {
            "BOINC 8 calls this GPU apple_gpu. \
             When you upgrade, write that type in app_info.xml, or the tasks will stop."
        }
        Some(Ungrouped::OldMac) => {
            "BOINC 8 calls this GPU apple_gpu. \
             After an upgrade these tasks stop, unless the project supports that type too."
        }
        _ => "",
    };
    Why::new(brief, cause, step)
}

fn mixed_tasks(
    case: &Case,
    attachment: &Attachment,
    conclusion: &Conclusion,
    amount: &str,
    warning: Option<&ServerMessage>,
    terms: &Terms,
) -> Why {
    let gpu = &terms.gpu;
    let last = attachment.exchanges.iter().rfind(|exchange| exchange.tasks() > Some(0));
    let mut cause = if conclusion.had_tasks {
        format!("Tasks have come for {gpu} before. These may be for it, or for another processor.")
    } else if last.is_some_and(|last| last.asked.is_none()) {
        format!("The text does not show what BOINC asked for, or whether any is for {gpu}.")
    } else {
        format!(
            "BOINC asked for CPU and GPU tasks together, and the log does not say whether any is for {gpu}."
        )
    };
    if let Some(message) = warning {
        let limit = server_message(message, case.host, conclusion.gpu, terms);
        cause = sentences(&[cause.as_str(), "The server also sent a warning.", &limit.cause]);
    }
    let look = in_advanced_view("look at the Tasks tab, where a GPU task names its GPU.");
    let step = match conclusion.gpu.and_then(|gpu| case.host.why_ungrouped(gpu)) {
        Some(Ungrouped::OldMac) => format!("{look} If none does, upgrade BOINC to 8.0.2 or later."),
        _ => look,
    };
    Why::new(format!("{amount}, for CPU or GPU"), cause, &step).for_volunteer(step)
}
