//! Reads one file of a data directory. What is a project's must not pass for the host's.

use serde::{Deserialize, Serialize};

use super::{Document, Kind, Reading, client_config, preferences};
use crate::error::{ErrorKind, Result};
use crate::host::{
    Attachment, ConfigFile, Exchange, Host, Preferences, Processor, ProjectEvent, Seen, record,
};
use crate::source::{SourceId, Span};

/// A file's place in a data directory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// BOINC's own name for it, without the project's address.
    pub name: String,
    /// The address as file names spell it, if the file is one project's.
    pub project: Option<String>,
    /// The number of the slot that it lies in.
    pub slot: Option<u32>,
}

impl Entry {
    pub const TASK_OUTPUT: &str = "stderr.txt";
    pub const POSTPONEMENT: &str = "boinc_temporary_exit";
}

/// What a slot's files show of its task.
pub struct SlotFile {
    pub slot: u32,
    /// `None` for the file that postpones the task.
    pub output: Option<Document>,
    pub at: Span,
}

pub struct ProjectDocument {
    address: String,
    pub document: Document,
    /// From an account file without venues.
    pub preferences: Option<Preferences>,
    /// From a whole `app_info.xml`.
    pub own_gpu_types: Option<Vec<String>>,
}

impl ProjectDocument {
    pub fn belongs_to(&self, project: &Attachment) -> bool {
        project.url.as_ref().is_some_and(|url| folder_name(url).eq_ignore_ascii_case(&self.address))
    }
}

/// A project's address as file names spell it: with `_` for all but letters, digits, `.` and `-`.
pub fn folder_name(url: &str) -> String {
    let address = url.split_once("://").map_or(url, |(_, address)| address).trim_end_matches('/');
    address.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_")
}

impl Reading {
    /// A file that cannot be read is set aside, and stops nothing.
    pub fn add_entry(&mut self, source: SourceId, bytes: &[u8], entry: &Entry) {
        let Err(error) = self.try_entry(source, bytes, entry) else { return };
        // A task that runs well prints nothing of note.
        let is_plain = matches!(error.kind(), ErrorKind::Empty | ErrorKind::Unrecognised);
        if !is_plain || entry.name != Entry::TASK_OUTPUT {
            self.set_aside.push(format!("{}: {}", entry.name, error.cause()));
            self.put_aside(source, &error);
        }
    }

    /// Once all files are added. What a CPU task prints says nothing of a GPU.
    pub fn assign_slots(&mut self) {
        for SlotFile { slot, output, at } in std::mem::take(&mut self.of_slots) {
            let owner = self.documents.iter_mut().find_map(|state| {
                let slot = state.slots.iter().find(|known| known.number == slot)?;
                let is_own = |project: &&mut Attachment| project.url.as_ref() == Some(&slot.url);
                Some((state.attachments.iter_mut().find(is_own)?, slot.processor))
            });
            match (owner, &output) {
                (Some((_, Processor::Cpu)), _) => continue,
                (Some((project, processor)), None) => project.note_postponed(processor, Some(at)),
                (Some((project, processor)), Some(output)) => {
                    for Seen { what, at } in output.host.events.iter().cloned() {
                        record(
                            &mut project.events,
                            ProjectEvent::TaskPrinted { processor, what },
                            at,
                        );
                    }
                }
                (None, _) => {}
            }
            self.documents.extend(output);
        }
    }

    fn try_entry(&mut self, source: SourceId, bytes: &[u8], entry: &Entry) -> Result<()> {
        let at = Span::new(source, 0..bytes.len());
        if let Some(slot) = entry.slot.filter(|_| entry.name == Entry::POSTPONEMENT) {
            self.of_slots.push(SlotFile { slot, output: None, at });
            return Ok(());
        }
        if let Some(file) = ConfigFile::ALL.into_iter().find(|file| entry.name == file.to_string())
        {
            let document = client_config::file(source, bytes, file, entry.project.clone())?;
            self.documents.push(Document { is_in_place: true, ..document });
            return Ok(());
        }
        let mut own = Self::default();
        own.add(source, bytes)?;
        self.secret = self.secret.or(own.secret);
        self.repairs.extend(own.repairs);
        if let Some(slot) = entry.slot {
            let output =
                own.documents.into_iter().find(|document| document.kind == Kind::TaskOutput);
            self.of_slots.extend(output.map(|output| SlotFile { slot, output: Some(output), at }));
            return Ok(());
        }
        self.logs.extend(own.logs);
        let Some(address) = &entry.project else {
            let of_host = own.documents.into_iter().filter(|one| one.kind < Kind::Spec);
            self.documents
                .extend(of_host.map(|document| Document { is_in_place: true, ..document }));
            return Ok(());
        };
        let has_venues = memchr::memmem::find(bytes, b"<venue").is_some();
        let file = own.files.preferences.filter(|_| !has_venues);
        let Some(mut document) = own.documents.into_iter().min_by_key(|one| one.kind) else {
            return Ok(());
        };
        let preferences = file.filter(|_| document.kind == Kind::Preferences);
        let preferences = preferences.and_then(|file| preferences::read(&file.bytes, None).ok());
        if document.kind == Kind::Request {
            let exchange = Exchange { asked: document.host.requested(), ..Exchange::default() };
            document.attachments =
                vec![Attachment { exchanges: vec![exchange], ..Attachment::default() }];
        }
        let own_versions =
            document.host.work.own_versions.get().filter(|_| document.kind == Kind::AppInfo);
        let own_gpu_types =
            own_versions.map(|all| all.iter().filter_map(|one| one.gpu_type.clone()).collect());
        // A request or reply can be weeks older than the host's own files.
        document.host = Host::default();
        self.of_projects.push(ProjectDocument {
            address: address.clone(),
            document,
            preferences,
            own_gpu_types,
        });
        Ok(())
    }
}
