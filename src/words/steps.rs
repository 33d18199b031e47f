//! Advice that several causes share, so that it reads the same wherever it is given.
//!
//! The gentlest step comes first, and one that loses work or overrides a preference says so.

use super::Setup;
use crate::case::Case;
use crate::host::Version;

/// Volunteers are only ever asked for the log. Their other files hold the account key.
pub const POST_THE_LOG: &str = "Please restart BOINC, update the project, \
    and post the event log (BOINC Manager: Tools, Event Log). \
    It holds your computer's name, and may hold your user name and an account manager's login, \
    so delete those lines first.";
/// For a post that holds nothing to go by.
#[cfg(feature = "shell")]
pub const PLEASE_SEND: [&str; 5] = [
    "BOINC's event log most often shows why a GPU gets no tasks. Please send it:",
    "1. Restart BOINC, and wait two minutes.",
    "2. In BOINC Manager, select the project and click Update. Wait one more minute.",
    "3. Choose Tools, Event Log, click Copy All, and paste it here. \
     Without the Manager, run \"boinccmd --get_messages\".",
    "The log holds your computer's name, and may hold your user name and an account manager's \
     login, so delete those lines first. Do not post other files of BOINC's: some hold your account key.",
];
pub const ANOTHER_PROJECT: &str =
    "No setting of yours changes that. Another project may have work for this GPU.";
pub const TELL_THE_ADMINS: &str = "Only the project can change that, so please tell its admins.";
pub const TRIES_AGAIN: &str = "BOINC will try again by itself.";
pub const FINISH_TASKS: &str = "More will come as tasks are finished and reported.";
pub const INSTALL_BOINC: &str = "Install the current BOINC from boinc.berkeley.edu.";

pub const SET_GPU_TYPE: &str =
    "In that class, set gpu_type to nvidia, amd, intel_gpu or apple_gpu.";
pub const RAISE_CLIENT_LIMIT: &str = "Raise or clear max_core_version of that app version.";
/// The scheduler works from the feeder's copy of the apps, platforms and versions.
pub const REREAD_DB: &str = "run \"touch reread_db\" in the project's folder";

pub const CHOOSE_PROJECT: &str = "The text names several projects, so the project files are tied to none. \
    Choose the one that they belong to, by its row in the page or with --set project=NAME.";

pub fn restart_then_driver(setup: Setup) -> String {
    format!(
        "BOINC may have started before the driver, so {}. \
         If that does not help, reinstall the GPU's driver.",
        setup.restart()
    )
}

/// For a tab or menu that Simple View, the Manager's default, lacks. `step` starts in lower case.
pub fn in_advanced_view(step: &str) -> String {
    format!("In BOINC Manager, choose View, Advanced View. Then {step}")
}

/// Ends a sentence that says what to change there. Simple View's dialog lacks most settings.
pub fn in_computing_preferences(change: &str) -> String {
    format!(
        "{change} in BOINC Manager's Advanced View (in the View menu), under Options, \
         Computing preferences. Saving there overrides the preferences from the web."
    )
}

pub fn leave_remote_desktop(client: Option<Version>) -> String {
    const FIRST_WITH_OPTION: Version = Version(7, 22, 2);
    let step = "Log in at the computer itself, or use a remote tool that shares its screen.";
    if client.is_some_and(|client| client < FIRST_WITH_OPTION) {
        return step.to_owned();
    }
    format!(
        "{step} Or try <no_rdp_check>1</no_rdp_check> inside <options> in cc_config.xml, \
         from BOINC {FIRST_WITH_OPTION} on. Tasks then fail if the driver hides the GPU."
    )
}

/// `opening` ends with the verb. Tasks that an exclusion has stranded wait for a restart.
pub fn remove_exclusion(opening: &str, setup: Setup) -> String {
    setup.then_restart(&format!("{opening} that <exclude_gpu> entry from {}.", setup.cc_config()))
}

pub fn read_config_files() -> String {
    in_advanced_view("choose Options, Read config files.")
}

pub fn log_work_fetch() -> String {
    let step = in_advanced_view("turn on work_fetch_debug under Options, Event Log options.");
    format!("A log flag shows the reason. {step}")
}

pub fn look_for_reason_not_to_ask() -> String {
    format!("Look in the event log, which may say why. {}", log_work_fetch())
}

/// `change` is the gentler way, which keeps the file.
pub fn mend_app_info(change: &str) -> String {
    format!("{change}, then restart BOINC. {DELETE_APP_INFO}")
}

/// The tasks on board belong to the file's app versions, and go with them.
pub const DELETE_APP_INFO: &str = "As a last resort, delete app_info.xml and restart BOINC, \
    to use the project's own apps. That loses the project's tasks on this computer, \
    so first update the project to report finished ones.";

/// `change` is one or more whole sentences.
pub fn in_database(change: &str) -> String {
    format!("{change} Then {REREAD_DB}.")
}

/// For a step that defines a class, and so may create the project's first spec.
pub fn in_spec(case: &Case, step: &str) -> String {
    if case.spec.is_some() {
        return step.to_owned();
    }
    format!("{step} A spec switches off all built-in classes, so it must define each one in use.")
}
