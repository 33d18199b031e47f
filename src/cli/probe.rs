//! `schedlens probe`: asks this machine, then analyses the saved answer like any paste.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::Probe;
use super::files;
use super::save::Destination;
use crate::Input;
use crate::error::Limit;
use crate::host::Host;
use crate::probe::ClientState;

const STATE_FILE: &str = "client_state.xml";

pub fn run(arguments: &Probe) -> Result<u8> {
    let project = super::project::input(&arguments.project)?;
    let mut input = super::documents::add(project, &arguments.files)?;
    // Checked first, since the drivers may take long to answer.
    let file = arguments.save.as_deref().filter(|path| path.as_os_str() != "-");
    let destination = file.map(Destination::check).transpose()?;
    let program = std::env::current_exe().context("cannot start the probe")?;
    let mut child = Command::new(program);
    child.arg("query-drivers").args(arguments.run.then_some("--run"));
    let saved =
        crate::probe::run(child, Duration::from_secs(arguments.timeout), &client_state(arguments)?);
    if let Some(destination) = destination {
        destination.save(&saved)?;
    } else if arguments.save.is_some() {
        return files::print(&saved).map(|()| 0);
    }
    input = input.document("probe", saved);
    super::output::report(&input, &arguments.output)
}

/// A directory that was named must be readable; one that was only looked for need not exist.
fn client_state(arguments: &Probe) -> Result<ClientState> {
    if let Some(directory) = &arguments.data_dir {
        return read_state(&directory.join(STATE_FILE));
    }
    let mut state = ClientState::NotFound;
    for directory in crate::probe::data_directories() {
        let file = directory.join(STATE_FILE);
        if directory.is_dir() && is_forbidden(&file) {
            state = ClientState::Forbidden;
        } else if let Ok(found @ ClientState::Read(_)) = read_state(&file) {
            return Ok(found);
        }
    }
    Ok(state)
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
