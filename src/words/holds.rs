//! Why the client does not ask a project for tasks.

use super::steps::{
    ANOTHER_PROJECT, in_advanced_view, leave_remote_desktop, log_work_fetch, mend_app_info,
    read_config_files, remove_exclusion,
};
use super::{Terms, Why, count, duration};
use crate::host::{Attachment, HoldReason, ProjectEvent};

const UPDATE: &str = "Update the project in BOINC Manager, and read its answer in the event log.";
const MANAGED: &str = "An account manager can set this anew at each synchronization, \
    so change it on the account manager's web site too.";

pub fn hold(reason: HoldReason, attachment: &Attachment, terms: &Terms) -> Why {
    use HoldReason::*;
    let Terms { project, gpu, .. } = terms;
    let on_projects_tab = |button: &str| {
        let step = in_advanced_view(&format!("select it on the Projects tab, and click {button}."));
        if terms.is_managed { format!("{step} {MANAGED}") } else { step }
    };
    match reason {
        ProjectSuspended => Why::new(
            "project suspended",
            format!("The project is suspended on {}.", terms.computer),
            on_projects_tab("Resume"),
        ),
        NoNewTasks => Why::new(
            "no new tasks",
            "The project is set to \"No new tasks\".",
            on_projects_tab("\"Allow new tasks\""),
        ),
        TaskSuspended => Why::new(
            "a task is suspended",
            "One of the project's tasks is suspended, and that stops all requests to it.",
            in_advanced_view("select that task on the Tasks tab, and click Resume."),
        ),
        ProjectEnded => {
            Why::new("the project has ended", "The project has ended.", ANOTHER_PROJECT)
        }
        Excluded => Why::new(
            "GPU excluded",
            format!("{} is excluded for this project in cc_config.xml.", gpu.start),
            remove_exclusion("Remove", terms.setup),
        ),
        Preferences => switched_off(terms),
        AccountManager => Why::new(
            "off in the account manager",
            format!("The account manager's settings block {gpu} for this project."),
            "Allow it on the account manager's web site. \
             Then choose Tools, Synchronize in BOINC Manager.",
        ),
        GpusNotUsable => Why::new(
            "GPU not usable",
            "BOINC cannot use GPUs during a Remote Desktop session.",
            leave_remote_desktop(None),
        ),
        DownloadStalled => Why::new(
            "download stalled",
            "One of the project's downloads has stalled.",
            in_advanced_view(&format!(
                "retry it on the Transfers tab. If it keeps failing, tell {}.",
                terms.admins()
            )),
        ),
        UploadsStuck => Why::new(
            "uploads stuck",
            "Too many results are waiting for upload.",
            in_advanced_view(&format!(
                "retry them on the Transfers tab. \
                 If they keep failing, tell {}, as the upload server may be down.",
                terms.admins()
            )),
        ),
        MaxConcurrent => Why::new(
            "max_concurrent limit",
            concurrency_limit(attachment),
            // A limit whose entry is deleted stays in force until a restart.
            format!("Raise the limit, or set it to 0 for none. {}", read_config_files()),
        ),
        NoApps if attachment.is_anonymous => Why::new(
            "not in app_info.xml",
            format!("The project's app_info.xml has no usable app version for {gpu}."),
            mend_app_info("Add one"),
        ),
        NoApps => Why::new(
            "no app for this GPU",
            format!("{} has told BOINC that it has no app for {gpu}.", project.start),
            "If it does have one, put the vendor's word in its plan class name: cuda or nvidia, \
             ati or amd, intel_gpu, apple_gpu.",
        )
        .for_volunteer(ANOTHER_PROJECT),
        CacheFull | BufferFull => Why::new(
            "has enough tasks",
            "Its work buffer for this GPU is full.",
            "It will ask again when that runs low.",
        ),
        TooManyTasks => Why::new(
            "has enough tasks",
            "It already has more than 1,000 tasks from this project.",
            "It will ask again when some are done.",
        ),
        ZeroShare => Why::new(
            "resource share 0",
            "The project's resource share is 0, so BOINC asks it only when the GPU is idle.",
            "To keep tasks in stock, raise the share in the project preferences.",
        ),
        OtherProjectFirst => Why::new(
            "another project's turn",
            "It is another project's turn.",
            "To change that, raise this project's resource share.",
        ),
        TaskDeferred => Why::new(
            "a task is postponed",
            "One of the project's tasks has been postponed.",
            "It will ask again when that task has run.",
        ),
        NonCpuIntensive => Why::new(
            "one task at a time",
            "The project is not CPU intensive, so BOINC takes one task at a time.",
            "",
        ),
        Unstated => Why::new("not asked", "The log does not say why.", log_work_fetch()),
        RequestsFailing { count: failures } => Why::new(
            "requests fail",
            format!("It is waiting after {}.", count(failures as usize, "failed request")),
            UPDATE,
        ),
        BackedOff { seconds: Some(seconds) } => Why::new(
            "backed off",
            format!(
                "Its last requests brought nothing, so it now waits about {} between them.",
                duration(seconds)
            ),
            UPDATE,
        ),
        BackedOff { seconds: None } => Why::new(
            "backed off",
            "Its last request brought nothing, so it waits before the next.",
            UPDATE,
        ),
        Waiting => {
            Why::new("waiting", "It is waiting for the delay between two requests to pass.", "")
        }
    }
}

pub(super) fn switched_off(terms: &Terms) -> Why {
    Why::new(
        "off in the project preferences",
        format!("The project preferences are set not to use {}.", terms.gpu),
        terms.in_preferences("For this computer's location, allow it"),
    )
}

fn concurrency_limit(attachment: &Attachment) -> String {
    let limit = attachment.events.iter().find_map(|event| match event.what {
        ProjectEvent::ConcurrencyLimit(limit) => Some(limit),
        _ => None,
    });
    match limit {
        Some(limit) => format!(
            "The project has reached the limit of {} that its app_config.xml sets.",
            count(limit as usize, "running task")
        ),
        None => {
            "The project has reached the max_concurrent limit in its app_config.xml.".to_owned()
        }
    }
}
