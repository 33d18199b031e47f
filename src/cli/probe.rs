//! `schedlens probe`: asks this machine, then analyses the saved answer like any paste.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::Probe;
use super::save::Destination;
use super::{files, listing};
use crate::Input;
use crate::error::Limit;
use crate::host::Host;
use crate::os::{ThisMachine, data_directories};
use crate::probe::ClientState;

const STATE_FILE: &str = "client_state.xml";

pub fn run(arguments: &Probe) -> Result<u8> {
    let project = super::project::input(&arguments.project)?;
    let mut input = super::documents::add(project, &arguments.files)?;
    // Checked first, since the drivers may take long to answer.
    let file = arguments.save.as_deref().filter(|path| path.as_os_str() != "-");
    let destination = file.map(Destination::check).transpose()?;
    let (state, directory) = client_state(arguments)?;
    let saved = ask_drivers(arguments.run, Duration::from_secs(arguments.timeout), &state)?;
    if let Some(destination) = destination {
        destination.save(&saved)?;
    } else if arguments.save.is_some() {
        return files::print(&saved).map(|()| 0);
    }
    if let Some(directory) = directory {
        input.add_directory(listing::data_directory(&directory)?);
    }
    input = input.document("probe", saved);
    super::output::report(&input, &arguments.output)
}

/// The saved probe.
pub fn ask_drivers(runs_kernel: bool, time_limit: Duration, state: &ClientState) -> Result<String> {
    let mut child = Command::new(std::env::current_exe().context("cannot start the probe")?);
    child.arg("query-drivers").args(runs_kernel.then_some("--run"));
    Ok(crate::probe::run(child, time_limit, state))
}

/// With its directory. One that was named must be readable; one that was only looked for need not exist.
fn client_state(arguments: &Probe) -> Result<(ClientState, Option<PathBuf>)> {
    if let Some(directory) = &arguments.data_dir {
        return Ok((read_state(&directory.join(STATE_FILE))?, Some(directory.clone())));
    }
    let mut state = ClientState::NotFound;
    for directory in data_directories(&ThisMachine) {
        let file = directory.join(STATE_FILE);
        if directory.is_dir() && is_forbidden(&file) {
            state = ClientState::Forbidden;
        } else if let Ok(found @ ClientState::Read(_)) = read_state(&file) {
            return Ok((found, Some(directory)));
        }
    }
    Ok((state, None))
}

fn is_forbidden(file: &Path) -> bool {
    File::open(file).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

fn read_state(file: &Path) -> Result<ClientState> {
    let (scenario, _) =
        Input::new().document(STATE_FILE, files::read(file, Limit::DOCUMENT)?).read()?;
    let host = scenario.host.filter(Host::lists_all);
    Ok(host.map_or(ClientState::NotFound, |host| ClientState::Read(Box::new(host))))
}
