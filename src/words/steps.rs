//! Advice that several causes share, so that it reads the same wherever it is given.

/// Volunteers are only ever asked for the log. Their other files hold the account key.
pub const POST_THE_LOG: &str = "Please restart BOINC, update the project, \
                                and post the event log (BOINC Manager: Tools, Event Log).";
pub const ANOTHER_PROJECT: &str =
    "No setting of yours changes that. Another project may have work for this GPU.";
pub const TRIES_AGAIN: &str = "BOINC will try again by itself.";
pub const FINISH_TASKS: &str = "More will come as tasks are finished and reported.";
pub const INSTALL_BOINC: &str = "Install the current BOINC from boinc.berkeley.edu.";
pub const LEAVE_REMOTE_DESKTOP: &str =
    "Log in at the computer itself, or use a remote tool that shares its screen.";
pub const ALLOW_BETA: &str =
    "Tick \"Run test applications?\" in the project preferences, then update the project.";

pub const SET_GPU_TYPE: &str =
    "In that class, set gpu_type to nvidia, amd, intel_gpu or apple_gpu.";
pub const RAISE_CLIENT_LIMIT: &str = "Raise or clear max_core_version of that app version.";
pub const DROP_REDUNDANCY: &str =
    "Switch homogeneous redundancy off for this app, or add a class to the scheduler.";

/// Ends a sentence that says what to change there.
pub fn in_computing_preferences(change: &str) -> String {
    format!("{change} in BOINC Manager under Options, Computing preferences.")
}

pub const CHOOSE_PROJECT: &str = "The text names several projects, so the project files are tied to none. \
    Choose the one that they belong to, by its row in the page or with --set project=NAME.";
