//! What there is to say when tasks come.

use super::server_messages::server_message;
use super::steps::in_advanced_view;
use super::{Account, Audience, Terms, Why, count, sentences};
use crate::case::Case;
use crate::diagnosis::{Delivery, GpuDiagnosis, Outcome};
use crate::host::{Attachment, ServerMessage, Ungrouped};

pub fn delivery(
    case: &Case,
    attachment: &Attachment,
    diagnosis: &GpuDiagnosis,
    delivery: Delivery,
    terms: &Terms,
) -> Account {
    let Terms { project, computer, tasks, gpu, .. } = terms;
    let (answer, why) = match delivery {
        Delivery::Came { count, is_for_this_gpu } => {
            let amount = count_if_known(count, "GPU task");
            let answer = if is_for_this_gpu && diagnosis.gpu.is_some() {
                format!("{} sent {amount} for {gpu}.", project.start)
            } else {
                format!("{} sent {amount}.", project.start)
            };
            (answer, gpu_tasks(case, attachment, diagnosis, amount, terms))
        }
        Delivery::OnBoard => (
            format!("{} has {tasks} from {project}.", computer.start),
            gpu_tasks(case, attachment, diagnosis, "has GPU tasks".to_owned(), terms),
        ),
        Delivery::Mixed { count, warning } => {
            let amount = count_if_known(count, "task");
            let mut why = mixed_tasks(case, attachment, diagnosis, &amount, warning, terms);
            if diagnosis.outcome() == Outcome::Eligible {
                why.cause = format!("{} is eligible for GPU tasks. {}", gpu.start, why.cause);
            }
            (format!("{} sent {amount}.", project.start), why)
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
    diagnosis: &GpuDiagnosis,
    brief: String,
    terms: &Terms,
) -> Why {
    let ungrouped = diagnosis.gpu.and_then(|gpu| case.host.why_ungrouped(gpu));
    let cause = match ungrouped {
        Some(_) if attachment.is_anonymous => {
            "They run with the programs that app_info.xml lists.".to_owned()
        }
        Some(_) if diagnosis.defies_prediction() && !terms.is_from_admin() => format!(
            "No stock server sends tasks to this type of GPU, so {} has changed its scheduler.",
            terms.project
        ),
        None if diagnosis.defies_prediction() && terms.audience == Audience::Report => format!(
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
    diagnosis: &GpuDiagnosis,
    amount: &str,
    warning: Option<&ServerMessage>,
    terms: &Terms,
) -> Why {
    let gpu = &terms.gpu;
    let last = attachment.exchanges.iter().rfind(|exchange| exchange.tasks() > Some(0));
    let mut cause = if diagnosis.had_tasks {
        format!("Tasks have come for {gpu} before. These may be for it, or for another processor.")
    } else if last.is_some_and(|last| last.asked.is_none()) {
        format!("The text does not show what BOINC asked for, or whether any is for {gpu}.")
    } else {
        format!(
            "BOINC asked for CPU and GPU tasks together, and the log does not say whether any is for {gpu}."
        )
    };
    if let Some(message) = warning {
        let limit = server_message(message, case.host, diagnosis.gpu, terms);
        cause = sentences(&[cause.as_str(), "The server also sent a warning.", &limit.cause]);
    }
    let look = in_advanced_view("look at the Tasks tab, where a GPU task names its GPU.");
    let step = match diagnosis.gpu.and_then(|gpu| case.host.why_ungrouped(gpu)) {
        Some(Ungrouped::OldMac) => format!("{look} If none does, upgrade BOINC to 8.0.2 or later."),
        _ => look,
    };
    Why::new(format!("{amount}, for CPU or GPU"), cause, &step).for_volunteer(step)
}
