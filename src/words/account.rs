//! A conclusion as people read it: the answer, the cause, and one thing to do.

use super::server_messages::server_message;
use super::steps::POST_THE_LOG;
use super::{Audience, Terms, count, holds, host_stops, predictions, refusals, sentences, tasks};
use crate::case::Case;
use crate::diagnosis::{Conclusion, GpuWork, HostStop, Reason};
use crate::host::{Attachment, Ungrouped};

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
    let Terms { project, computer, gpu, tasks, .. } = &terms;
    let sent_nothing = || match conclusion.had_tasks {
        true => format!("{} has sent {tasks}, but none on the last request.", project.start),
        false => format!("{} sent no {tasks}.", project.start),
    };
    let does_not_ask = || format!("BOINC does not ask {project} for {tasks}.");
    let (answer, why) = match conclusion.reason {
        Reason::TasksCame { count: number, is_for_this_gpu } => {
            let amount =
                number.map_or("GPU tasks".to_owned(), |number| count(number as usize, "GPU task"));
            let target = if is_for_this_gpu && conclusion.gpu.is_some() {
                format!(" for {gpu}")
            } else {
                String::new()
            };
            let why = Why { brief: amount.clone(), ..fed(case, attachment, conclusion, &terms) };
            (format!("{} sent {amount}{target}.", project.start), why)
        }
        Reason::HoldsTasks => {
            let why = Why {
                brief: "has GPU tasks".to_owned(),
                ..fed(case, attachment, conclusion, &terms)
            };
            (format!("{} has {tasks} from {project}.", computer.start), why)
        }
        Reason::MixedTasks { count: number, is_eligible, warning } => {
            let amount = number.map_or("tasks".to_owned(), |number| count(number as usize, "task"));
            let mut why = mixed(case, conclusion, &amount, &terms);
            if let Some(message) = warning {
                let limit = server_message(message, case.host, conclusion.gpu, &terms);
                why.cause = sentences(&[
                    why.cause,
                    "The server also sent a warning.".to_owned(),
                    limit.cause,
                ]);
            }
            if is_eligible {
                why.cause.insert_str(0, &format!("{} is eligible for GPU tasks. ", gpu.start));
            }
            (format!("{} sent {amount}.", project.start), why)
        }
        Reason::NothingSeen => (
            format!("The text does not show whether {project} sends {tasks}."),
            Why::new(
                "no request seen",
                "It holds no request to this project.",
                "Update the project in BOINC Manager, then copy the event log again.",
            )
            .for_volunteer(POST_THE_LOG),
        ),
        Reason::Host(stop) => {
            let answer = match stop {
                HostStop::Paused(_) if conclusion.work == GpuWork::GotWork => {
                    format!("{} sent {tasks}, but they do not run.", project.start)
                }
                HostStop::Paused(_) if stop.lets_tasks_come() => {
                    format!("GPU tasks do not run on {computer} at present.")
                }
                HostStop::Paused(_) => "BOINC asks no project for tasks at present.".to_owned(),
                HostStop::Ignored { group, number } => {
                    format!("{} {number} gets no tasks from any project.", group.log_name())
                }
                HostStop::NoOpenClGpu(_) => {
                    format!("The text does not show whether {computer} can get GPU tasks.")
                }
                _ => format!("{} gets no GPU tasks from any project.", computer.start),
            };
            (answer, host_stops::host_stop(stop, case.host))
        }
        Reason::Held(reason) => (does_not_ask(), holds::hold(reason, attachment, &terms)),
        Reason::Idle { reason, had_tasks } => {
            let answer = match had_tasks {
                true => format!(
                    "{} has sent {tasks}, and BOINC asks for no more at present.",
                    project.start
                ),
                false => format!("BOINC does not ask {project} for {tasks} at present."),
            };
            (answer, holds::hold(reason, attachment, &terms))
        }
        Reason::Failed(failure) => {
            (format!("BOINC got no answer from {project}."), refusals::failure(failure, &terms))
        }
        Reason::ServerSaid(message) => {
            (sent_nothing(), server_message(message, case.host, conclusion.gpu, &terms))
        }
        Reason::Silence(silence) => {
            (sent_nothing(), refusals::silence(silence, conclusion.had_tasks, &terms))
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
        Reason::Predicted(prediction) => {
            return predictions::account(case, conclusion, prediction, &terms);
        }
    };
    Account { answer, why }
}

/// What there is to add when GPU tasks come.
fn fed(case: &Case, attachment: &Attachment, conclusion: &Conclusion, terms: &Terms) -> Why {
    let ungrouped = conclusion.gpu.and_then(|gpu| case.host.why_ungrouped(gpu));
    let cause = match ungrouped {
        Some(_) if attachment.is_anonymous => {
            "They run with the programs that app_info.xml lists.".to_owned()
        }
        Some(_) if conclusion.defies_prediction() => format!(
            "No stock server sends tasks to this type of GPU, so {} has changed its scheduler.",
            terms.project
        ),
        None if conclusion.defies_prediction() && terms.audience == Audience::Report => format!(
            "A stock server {} would not send them with these files. Either the files are not the ones in use, or the scheduler is changed.",
            case.server
        ),
        _ => String::new(),
    };
    let step = match ungrouped {
        Some(Ungrouped::OldMac) if attachment.is_anonymous => {
            "BOINC 8 calls this GPU apple_gpu. When you upgrade, write that type in app_info.xml, or the tasks will stop."
        }
        Some(Ungrouped::OldMac) => {
            "BOINC 8 calls this GPU apple_gpu. After an upgrade these tasks stop, unless the project supports that type too."
        }
        _ => "",
    };
    Why::new("", cause, step)
}

fn mixed(case: &Case, conclusion: &Conclusion, amount: &str, terms: &Terms) -> Why {
    let cause = format!(
        "BOINC asked for CPU and GPU tasks together, and the log does not say whether any is for {}.",
        terms.gpu
    );
    let look = "Look at the Tasks tab in BOINC Manager, where a GPU task names its GPU.";
    let step = match conclusion.gpu.and_then(|gpu| case.host.why_ungrouped(gpu)) {
        Some(Ungrouped::OldMac) => format!("{look} If none does, upgrade BOINC to 8.0.2 or later."),
        _ => look.to_owned(),
    };
    Why::new(format!("{amount}, for CPU or GPU"), cause, &step).for_volunteer(step)
}
