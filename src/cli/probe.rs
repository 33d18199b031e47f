//! `schedlens probe`: asks this machine, then analyses the saved answer like any paste.

use std::process::Command;
use std::time::Duration;

use super::args::Probe;
use super::files;
use super::save::Destination;
use crate::Input;
use crate::error::{Error, Limit, Result};
use crate::host::Host;

pub fn run(arguments: &Probe) -> Result<u8> {
    let project = super::project::input(&arguments.project)?;
    let mut input = super::documents::add(project, &arguments.files)?;
    // Checked first, since the drivers may take long to answer.
    let file = arguments.save.as_deref().filter(|path| path.as_os_str() != "-");
    let destination = file.map(Destination::check).transpose()?;
    let program = std::env::current_exe()
        .map_err(|error| Error::io(format!("cannot start the probe: {error}")))?;
    let mut child = Command::new(program);
    child.arg("query-drivers");
    let saved = crate::probe::run(
        child,
        Duration::from_secs(arguments.timeout),
        last_reported(arguments)?.as_ref(),
    );
    if let Some(destination) = destination {
        destination.save(&saved)?;
    } else if arguments.save.is_some() {
        return files::print(&saved).map(|()| 0);
    }
    input = input.document("probe", saved);
    super::output::report(&input, &arguments.output)
}

/// A directory that was named must be readable; one that was only looked for need not exist.
fn last_reported(arguments: &Probe) -> Result<Option<Host>> {
    let read = |directory: &std::path::Path| {
        let state = files::read(&directory.join("client_state.xml"), Limit::DOCUMENT)?;
        Ok(Input::new().document("client_state.xml", state).read()?.0.host.filter(Host::lists_all))
    };
    match &arguments.data_dir {
        Some(directory) => read(directory),
        None => Ok(crate::probe::data_directories()
            .iter()
            .find_map(|directory| read(directory).ok().flatten())),
    }
}
