//! What the running client has answered over GUI RPC.

use crate::host::{ConfigFile, site};
use crate::read::data_directory::DataDirectory;
use crate::read::{Entry, folder_name};
use crate::source::between;

/// Each is `None` where the call failed.
#[derive(Default)]
pub struct Running {
    pub messages: Option<String>,
    pub state: Option<String>,
    pub status: Option<String>,
    pub catalog: Option<String>,
    pub configuration: Option<Vec<GivenFile>>,
}

/// A configuration file as the client gave it. An empty one is not there.
pub struct GivenFile {
    /// The address of an `app_config.xml`'s project.
    pub url: Option<String>,
    pub bytes: Vec<u8>,
}

impl Running {
    pub fn data_directory(&self) -> Option<&str> {
        between(self.messages.as_ref()?, "Data directory: ", "\n").map(str::trim)
    }

    /// In seconds since 1970.
    pub fn last_message_time(&self) -> Option<u64> {
        self.messages.as_ref()?.rsplit_once("<time>")?.1.split_once('<')?.0.parse().ok()
    }

    pub fn project_urls(&self) -> Vec<&str> {
        let projects = self.state.iter().flat_map(|state| state.split("<master_url>").skip(1));
        projects.filter_map(|rest| Some(rest.split_once('<')?.0)).collect()
    }

    /// Of the project with this address, as [`site`] shortens it.
    pub(super) fn suspended_tasks(&self, url: &str) -> Vec<&str> {
        let tasks = self.state.iter().flat_map(|state| state.split("<result>").skip(1));
        let is_own = |task: &&str| {
            between(task, "<project_url>", "<").and_then(site).is_some_and(|own| own == url)
        };
        tasks
            .filter_map(|rest| Some(rest.split_once("</result>")?.0))
            .filter(|task| task.contains("<suspended_via_gui"))
            .filter(is_own)
            .filter_map(|task| between(task, "<name>", "<"))
            .collect()
    }

    /// Whether the directory's state file is another client's.
    pub fn is_foreign_to(&self, directory: &DataDirectory) -> bool {
        let id = |state: &str| between(state, "<host_cpid>", "<").map(str::to_owned);
        let file = directory.files.iter().find(|(entry, _)| entry.name == STATE_FILE);
        let written = file.and_then(|(_, bytes)| id(&String::from_utf8_lossy(bytes)));
        written
            .zip(self.state.as_deref().and_then(id))
            .is_some_and(|(written, told)| written != told)
    }

    /// The answers are fresher than the state file. A log file that is still written goes back
    /// further than the messages, and a configuration file must be had byte for byte to be mended.
    pub(super) fn lay_over(&self, directory: &mut DataDirectory, is_log_written: bool) {
        let entry = |name: &str, project| Entry { name: name.to_owned(), project, slot: None };
        let messages = self.messages.as_ref().filter(|_| !is_log_written);
        for (call, answer, outdated) in [
            ("get_messages", messages, &["stdoutdae.old", "stdoutdae.txt"][..]),
            ("get_state", self.state.as_ref(), &[STATE_FILE]),
            ("get_cc_status", self.status.as_ref(), &[]),
        ] {
            if let Some(answer) = answer {
                directory.forget(outdated);
                directory.files.push((entry(call, None), answer.clone().into_bytes()));
            }
        }
        for GivenFile { url, bytes } in self.configuration.iter().flatten() {
            let file = if url.is_some() { ConfigFile::Apps } else { ConfigFile::Client };
            let entry = entry(&file.to_string(), url.as_deref().map(folder_name));
            if !directory.has(&entry) && !bytes.trim_ascii().is_empty() {
                directory.files.push((entry, bytes.clone()));
            }
        }
    }
}

const STATE_FILE: &str = "client_state.xml";
