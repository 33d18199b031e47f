//! What a log shows of tasks that do not get on.

use super::steps::{in_computing_preferences, mend_app_info};
use super::{Why, count};
use crate::host::{Mishap, Setback};

const REPORT_IF_AGAIN: &str = "If that happens again, report it on the project's forum.";
const NOTHING_LOST: &str = "BOINC replaces those tasks by itself. \
    If it goes on, report it on the project's forum, as the fault may be on the server.";

pub fn setback(Setback { mishap, in_a_row, .. }: Setback) -> Why {
    let (tasks, times) = match in_a_row {
        ..=1 => ("a task".to_owned(), String::new()),
        many => (count(many as usize, "task") + " in a row", format!(" {many} times")),
    };
    let aborted = |why: &str| format!("BOINC aborted {tasks} for {why}.");
    match mishap {
        Mishap::DownloadFailed => Why::new(
            "download given up",
            format!("A download failed for good{times}, so the tasks that need the file cannot run."),
            format!("The project's admin should see that the server has the file that the event log names. {NOTHING_LOST}"),
        )
        .for_volunteer(NOTHING_LOST),
        Mishap::FileRefused => Why::new(
            "download refused",
            format!(
                "A file's checksum or signature was wrong{times}, so the tasks that need it cannot run."
            ),
            "Compare the file on the server with its signature. \
             If they agree, a proxy or virus scanner on the computer changes it.",
        )
        .for_volunteer(format!("See whether a proxy or virus scanner changes the file. {NOTHING_LOST}")),
        Mishap::OwnFileMissing => Why::new(
            "a file of app_info.xml is missing",
            "The project's app_info.xml names a file that is not in its folder, so BOINC cannot use that app.",
            mend_app_info("Put the file that the event log names there"),
        ),
        Mishap::WaitsForMemory => Why::new(
            "tasks need more memory",
            "Some tasks need more memory than the computing preferences allow, so they do not start.",
            in_computing_preferences("Allow more memory"),
        ),
        Mishap::CannotStart => Why::new(
            "the app does not start",
            format!("The system could not start the app{times}."),
            "Restart the computer. If it goes on, see whether a virus scanner blocks the app.",
        ),
        Mishap::OverTimeLimit => Why::new(
            "time limit exceeded",
            aborted("running past the time limit"),
            format!("{REPORT_IF_AGAIN} Either the app hangs, or its speed is overrated."),
        ),
        Mishap::OverMemoryLimit => Why::new(
            "memory limit exceeded",
            aborted("using more memory than is allowed"),
            format!(
                "{} If that does not help, report it on the project's forum.",
                in_computing_preferences("Allow more memory")
            ),
        ),
        Mishap::OverDiskLimit => Why::new(
            "disk limit exceeded",
            aborted("using more disk space than the project allows a task"),
            REPORT_IF_AGAIN,
        ),
        Mishap::OutputTooBig => Why::new(
            "output too big",
            format!("The output of {tasks} was larger than the project allows."),
            "Raise max_nbytes in the app's output template.",
        )
        .for_volunteer(REPORT_IF_AGAIN),
        Mishap::OutputAbsent => Why::new(
            "output file absent",
            format!("There was no output from {tasks}, which means failure."),
            "Look at the errors on the project's web site, in the computer's list of tasks.",
        ),
        Mishap::Crashed => Why::new(
            "tasks end with an error",
            format!("The app ended with an error in {tasks}."),
            "Look at the errors on the project's web site, in the computer's list of tasks.",
        ),
        Mishap::Restarted => Why::new(
            "the task keeps restarting",
            format!("The app ended before its task did{times}, and BOINC started it again."),
            "See whether a virus scanner or a crashing GPU driver ends the app. \
             The step that the log suggests loses all the project's tasks, and seldom helps.",
        ),
        Mishap::Postponed => Why::new(
            "task postponed",
            format!("The app could not go on, and a task was postponed{times}."),
            "The event log gives the app's reason behind the word \"postponed\". \
             If that is memory, close other programs that use the GPU, and run one task at a time on it. \
             If it is a lock, restart the computer. Report any other on the project's forum.",
        ),
    }
}
