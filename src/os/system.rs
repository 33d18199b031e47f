//! All that the probe and the doctor ask of the operating system, so that tests can stand in for any of them.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::process::capture;

/// `system_profiler` and PowerShell can take several seconds to start.
const TIME_LIMIT: Duration = Duration::from_secs(20);

pub enum Reply {
    Printed(String),
    Failed,
    /// The command is missing or did not finish, which tells nothing.
    Silent,
}

pub trait System {
    /// As `std::env::consts` words them.
    fn os(&self) -> &str;
    #[cfg(feature = "opencl")]
    fn arch(&self) -> &str;
    fn variable(&self, name: &str) -> Option<String>;
    #[cfg(feature = "opencl")]
    fn file(&self, path: &str) -> Option<String>;
    fn run(&self, program: &str, arguments: &[&str]) -> Reply;

    fn output(&self, program: &str, arguments: &[&str]) -> Option<String> {
        match self.run(program, arguments) {
            Reply::Printed(text) => Some(text.trim().to_owned()),
            Reply::Failed | Reply::Silent => None,
        }
    }
}

pub struct ThisMachine;

impl System for ThisMachine {
    fn os(&self) -> &str {
        std::env::consts::OS
    }

    #[cfg(feature = "opencl")]
    fn arch(&self) -> &str {
        std::env::consts::ARCH
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    #[cfg(feature = "opencl")]
    fn file(&self, path: &str) -> Option<String> {
        std::fs::read_to_string(path).ok()
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Reply {
        let mut command = Command::new(program);
        command.args(arguments).env("LC_ALL", "C");
        match capture(command, TIME_LIMIT).map(|finished| (finished.succeeded, finished.output)) {
            Ok((Some(true), output)) => Reply::Printed(output),
            Ok((Some(false), _)) => Reply::Failed,
            Ok((None, _)) => Reply::Silent,
            Err(error) if error.kind() == ErrorKind::NotFound => Reply::Silent,
            Err(_) => Reply::Failed,
        }
    }
}

/// Where BOINC usually keeps its data on this system, the likeliest first.
pub fn data_directories(system: &dyn System) -> Vec<PathBuf> {
    let under =
        |variable: &str, path: &str| system.variable(variable).map(|root| format!("{root}{path}"));
    let paths = match system.os() {
        "macos" => vec![Some("/Library/Application Support/BOINC Data".to_owned())],
        "windows" => vec![
            registered_directory(system),
            under("ProgramData", r"\BOINC").or(Some(r"C:\ProgramData\BOINC".to_owned())),
        ],
        _ => vec![
            Some("/var/lib/boinc-client".to_owned()),
            Some("/var/lib/boinc".to_owned()),
            Some("/var/snap/boinc/common".to_owned()),
            under("HOME", "/snap/boinc/current"),
            under("HOME", "/.var/app/edu.berkeley.BOINC"),
            under("HOME", "/BOINC"),
        ],
    };
    paths.into_iter().flatten().map(PathBuf::from).collect()
}

/// The installer for Windows lets the user choose the directory, and notes the choice.
fn registered_directory(system: &dyn System) -> Option<String> {
    let key = r"HKLM\SOFTWARE\Space Sciences Laboratory, U.C. Berkeley\BOINC Setup";
    let output = system.output("reg", &["query", key, "/v", "DATADIR"])?;
    Some(output.split_once("REG_SZ")?.1.trim().to_owned())
}
