//! Fetches what there is to know of one computer. Nothing here changes anything.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Result, anyhow};

use super::client::Client;
use crate::cli::args::Doctor;
use crate::cli::{files, listing};
use crate::doctor::{Gap, Running, Visit};
use crate::error::Limit;
use crate::host::Packaging;
use crate::os::{self, ThisMachine};

const PORT: u16 = 31416;
const STATE_FILE: &str = "client_state.xml";

/// Where a cure can be applied.
#[derive(Default)]
pub struct Patient {
    pub directory: Option<PathBuf>,
    pub client: Option<Client>,
}

pub fn gather(arguments: &Doctor) -> Result<(Visit, Patient)> {
    let password = arguments
        .password_file
        .as_deref()
        .map(|file| files::read(file, Limit::CONFIG))
        .transpose()?;
    let (mut visit, mut patient) = match &arguments.host {
        Some(host) => other_computer(host, password)?,
        None => this_computer(arguments, password)?,
    };
    visit.gaps.extend(patient.client.iter_mut().flat_map(|client| client.gaps.drain(..)));
    Ok((visit, patient))
}

fn other_computer(host: &str, password: Option<Vec<u8>>) -> Result<(Visit, Patient)> {
    let addresses = host.to_socket_addrs().or_else(|_| (host, PORT).to_socket_addrs());
    let addresses = addresses.map_err(|error| anyhow!("{host}: {error}"))?.collect();
    let mut visit = Visit::default();
    let mut client = match Client::connect(addresses) {
        Ok(client) => client,
        Err(error) => {
            visit.gaps.push(Gap::Unreachable(error.kind().to_string()));
            return Ok((visit, Patient::default()));
        }
    };
    client.log_in(&password.unwrap_or_default());
    visit.running.messages = client.messages();
    client.ask(&mut visit.running);
    if visit.running.state.is_none() && client.gaps.is_empty() {
        visit.gaps.push(Gap::Refused);
    }
    Ok((visit, Patient { directory: None, client: Some(client) }))
}

fn this_computer(arguments: &Doctor, password: Option<Vec<u8>>) -> Result<(Visit, Patient)> {
    let mut visit = Visit::default();
    let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, PORT));
    let mut client = if arguments.offline { None } else { Client::connect(vec![loopback]).ok() };
    visit.running.messages = client.as_mut().and_then(Client::messages);
    let directory = arguments.data_dir.clone().or_else(|| find_directory(&visit.running));
    match &directory {
        Some(path) => match listing::data_directory(path) {
            Ok(read) => visit.directory = Some(read),
            Err(error) if arguments.data_dir.is_some() => return Err(error),
            Err(_) => visit.gaps.push(Gap::DirectoryClosed),
        },
        None => visit.gaps.push(Gap::NoDirectory),
    }
    let own_file = |name: &str| {
        let path = directory.as_ref()?.join(name);
        path.is_file().then(|| files::read(&path, Limit::CONFIG).ok())?
    };
    if let Some(client) = &mut client {
        client.log_in(&password.or_else(|| own_file("gui_rpc_auth.cfg")).unwrap_or_default());
        client.ask(&mut visit.running);
    } else if !arguments.offline {
        visit.gaps.push(Gap::NotRunning);
    }
    if visit.directory.as_ref().is_some_and(|directory| visit.running.is_foreign_to(directory)) {
        (client, visit.running) = (None, Running::default());
        visit.gaps.push(Gap::OtherClient);
    }
    visit.catalog =
        own_file("all_projects_list.xml").map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if let Some(path) = &directory {
        visit.packaging = path.to_str().and_then(Packaging::of_directory);
        visit.is_log_written = is_log_written(path, &visit.running);
    }
    visit.cards =
        os::cards(Path::new("/"), directory.as_ref().map(|path| path.join(STATE_FILE)).as_deref());
    #[cfg(feature = "opencl")]
    {
        let (time_limit, state) =
            (std::time::Duration::from_secs(15), crate::probe::ClientState::NotFound);
        visit.probe = Some(crate::cli::probe::ask_drivers(false, time_limit, &state)?);
    }
    Ok((visit, Patient { directory, client }))
}

/// The client in a container names a path that is not this computer's.
fn find_directory(running: &Running) -> Option<PathBuf> {
    let told = running.data_directory().map(PathBuf::from);
    let mut places =
        told.into_iter().chain([PathBuf::from(".")]).chain(os::data_directories(&ThisMachine));
    // One that may not be entered cannot be ruled out.
    places.find(|path| path.is_dir() && path.join(STATE_FILE).try_exists().unwrap_or(true))
}

/// A package's client logs to the journal, and may have left a file long ago.
fn is_log_written(directory: &Path, running: &Running) -> bool {
    const SLACK_SECONDS: u64 = 60;
    let written = directory.join("stdoutdae.txt").metadata().and_then(|file| file.modified()).ok();
    let written = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    written
        .zip(running.last_message_time())
        .is_some_and(|(written, last)| written.as_secs() + SLACK_SECONDS >= last)
}
