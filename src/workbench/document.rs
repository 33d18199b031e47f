//! One pasted text or opened file, and what it is for.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Role;
use crate::case::Input;
use crate::error::Error;
use crate::host::Config;
use crate::read::{Entry, Folder, Sketch, app_versions, config, glance, preferences, secrets};
use crate::source::{SourceId, Text};

/// Beyond this many bytes a text is kept out of its editor, and analysed in a worker.
pub const LARGE: usize = 200_000;

/// The bytes as the UTF-8 that they stand for, in whichever encoding.
pub(super) fn as_text(bytes: Vec<u8>) -> Vec<u8> {
    let decoded = Text::decode(SourceId::Paste(0), &bytes);
    let is_as_given = std::ptr::eq(decoded.as_str().as_bytes(), &bytes[..]);
    if is_as_given { bytes } else { decoded.as_str().into() }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Pasted,
    File,
    Example,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// No other on the desk has it. A report's places refer to it.
    pub name: String,
    /// Of a host's file. It is shown on the screen, and in no report.
    file_name: Option<String>,
    pub role: Role,
    pub origin: Origin,
    /// They reach the worker on their own, without being turned into JSON.
    #[serde(skip)]
    pub bytes: Arc<Vec<u8>>,
    /// Of an apps folder: `project.xml` and each `version.xml`.
    folder_files: BTreeMap<String, Vec<u8>>,
    /// Its place in a data directory, if it is from one.
    pub(super) entry: Option<Entry>,
    #[serde(skip)]
    pub(super) sketch: Sketch,
    /// A fix, a built class or an edit is in it, which no file of the user's has.
    pub is_changed: bool,
    /// Some of that is more than a fix that was tried on an example.
    pub(super) holds_work: bool,
}

impl Document {
    pub fn new(role: Role, origin: Origin, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: role.usual_name().to_owned(),
            file_name: None,
            role,
            origin,
            bytes: Arc::new(bytes.into()),
            folder_files: BTreeMap::new(),
            entry: None,
            sketch: Sketch::default(),
            is_changed: false,
            holds_work: false,
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub(super) fn of_file(role: Role, file_name: &str, bytes: Vec<u8>) -> Self {
        let document = Self::new(role, Origin::File, bytes);
        if role != Role::Host {
            return document.named(file_name);
        }
        let name = glance::public_name(file_name, &document.bytes);
        Self { file_name: Some(file_name.to_owned()), ..document.named(name) }
    }

    pub(super) fn of_entry(entry: Entry, bytes: Vec<u8>) -> Self {
        let is_configuration = entry.name.ends_with("_config.xml");
        let bytes = if is_configuration { bytes } else { as_text(bytes) };
        let tells_whose =
            is_configuration || ["client_state.xml", "stdoutdae.txt"].contains(&&*entry.name);
        let sketch = if tells_whose { glance::survey(&bytes).1 } else { Sketch::default() };
        let document = Self::new(Role::Host, Origin::File, bytes).named(&entry.name);
        Self { entry: Some(entry), sketch, ..document }
    }

    /// As long as the bytes. Whoever opens a folder has not chosen to show its account keys.
    pub fn on_screen(&self) -> Cow<'_, [u8]> {
        if self.entry.is_some() { secrets::masked(&self.bytes) } else { self.bytes[..].into() }
    }

    pub(super) fn with_files(self, folder_files: BTreeMap<String, Vec<u8>>) -> Self {
        Self { folder_files, ..self }
    }

    /// What the user knows it by.
    pub fn label(&self) -> &str {
        self.file_name.as_deref().unwrap_or(&self.name)
    }

    pub fn is_large(&self) -> bool {
        self.bytes.len() > LARGE
    }

    /// An empty file is something: BOINC refuses an empty spec or configuration.
    pub(super) fn is_blank(&self) -> bool {
        self.bytes.trim_ascii().is_empty() && self.origin != Origin::File
    }

    /// Why one of the project's documents cannot be used. The analysis tells of a host's.
    pub fn fault(&self) -> Option<Error> {
        match self.role {
            _ if self.is_blank() => None,
            Role::AppVersions => app_versions::read(&self.bytes).err(),
            Role::Config => config::add_file(&self.bytes, &mut Config::default()).err(),
            Role::Preferences => preferences::read(&self.bytes, None).err(),
            Role::Stray => Input::new()
                .document(&self.name, self.bytes.to_vec())
                .read()
                .err()
                .map(Error::without_place),
            Role::Host | Role::SavedReport | Role::Spec | Role::AppsFolder => None,
        }
    }

    pub(super) fn folder(&self) -> Folder {
        let listing = String::from_utf8_lossy(&self.bytes)
            .lines()
            .filter(|path| Folder::lists(path))
            .map(str::to_owned)
            .collect();
        Folder { files: self.folder_files.clone(), listing, ..Folder::default() }
    }
}
