//! A source that could not be had. The others still count.

use crate::words::Setup;

#[derive(Clone, PartialEq)]
pub enum Gap {
    NotRunning,
    /// A client on another computer, with the system's words for why.
    Unreachable(String),
    WrongPassword,
    /// Another computer's client answers nothing without its password.
    Refused,
    /// Only the configuration files need the password on the same computer.
    ConfigurationUnread,
    /// The call, by its name.
    Stalled(&'static str),
    Cut(&'static str),
    OtherClient,
    NoDirectory,
    DirectoryClosed,
}

impl Gap {
    /// What is so, and what to do.
    pub(super) fn words(&self, setup: Setup) -> (String, String) {
        let (text, step) = match self {
            Self::NotRunning => return ("BOINC is not running.".to_owned(), setup.start()),
            Self::Unreachable(cause) => (
                format!("No client answers at that address: {cause}."),
                "See that BOINC runs there, and that its remote_hosts.cfg names this computer.",
            ),
            Self::WrongPassword => (
                "The client refused the password.".to_owned(),
                "It is the first line of gui_rpc_auth.cfg, as that was when the client started.",
            ),
            Self::Refused => (
                "The client answers only with its password.".to_owned(),
                "Give its gui_rpc_auth.cfg with --password-file.",
            ),
            Self::ConfigurationUnread => (
                "cc_config.xml and app_config.xml could not be read, so they were not checked."
                    .to_owned(),
                "Run this as a user who may read gui_rpc_auth.cfg, or give that file with --password-file.",
            ),
            Self::Stalled(call) => (format!("The client did not answer {call} in time."), ""),
            Self::Cut(call) => (format!("The client's answer to {call} was cut off."), ""),
            Self::OtherClient => (
                "The client that is running has another data directory, so it was left out."
                    .to_owned(),
                "",
            ),
            Self::NoDirectory => (
                "BOINC's data directory is in none of the usual places.".to_owned(),
                "If BOINC is installed, name the directory with --data-dir.",
            ),
            Self::DirectoryClosed => ("You may not read BOINC's data directory.".to_owned(), ""),
        };
        (text, step.to_owned())
    }
}
