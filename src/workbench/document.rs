//! One pasted text or opened file, and what it is for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::read::own_files::{self, Saved};
use crate::read::{Entry, Folder, Kind, glance, secrets};
use crate::source::{SourceId, Text};

/// Beyond this many bytes a text is kept out of its editor, and analysed in a worker.
pub const LARGE: usize = 200_000;

/// The bytes as the text that they are, in whichever encoding.
pub(super) fn as_text(bytes: &[u8]) -> String {
    Text::decode(SourceId::Paste(0), bytes).as_str().to_owned()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Project,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Host,
    SavedReport,
    Spec,
    AppVersions,
    /// A project's folder, shown as the paths under its `apps/`, one a line.
    AppsFolder,
    Config,
    Preferences,
}

impl Role {
    pub fn side(self) -> Side {
        if matches!(self, Self::Host | Self::SavedReport) { Side::Host } else { Side::Project }
    }

    /// Whether a later document of the other role takes this one's place.
    pub(super) fn yields_to(self, other: Self) -> bool {
        self == other && !matches!(self, Self::Host | Self::Config)
    }

    /// The name of a document that comes from no file.
    pub(super) fn usual_name(self) -> &'static str {
        match self {
            Self::Host => "paste",
            Self::SavedReport => "saved report",
            Self::Spec => Folder::SPEC,
            Self::AppVersions => "app versions",
            Self::AppsFolder => "apps/",
            Self::Config => "config.xml",
            Self::Preferences => "preferences",
        }
    }

    /// `None` if nothing is recognised. Only a text's start is looked at.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match own_files::saved_json(bytes) {
            Some(Ok(Saved::Report(_))) => return Some(Self::SavedReport),
            Some(_) => return Some(Self::Host),
            None => {}
        }
        let kinds = glance::kinds(bytes);
        let first = *kinds.first()?;
        Some(match kinds.iter().all(|&kind| kind == first).then_some(first) {
            Some(Kind::Spec) => Self::Spec,
            Some(Kind::AppVersions) => Self::AppVersions,
            Some(Kind::ServerConfig) => Self::Config,
            Some(Kind::Preferences) => Self::Preferences,
            _ => Self::Host,
        })
    }

    /// For a text that is not recognised, so that its error names what is wrong with it.
    pub(super) fn guess(name: &str, bytes: &[u8], side: Side) -> Self {
        let has = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
        if name.contains("plan_class_spec") {
            Self::Spec
        } else if side == Side::Host {
            Self::Host
        } else if has("version_num") {
            Self::AppVersions
        } else if has("<config>") {
            Self::Config
        } else {
            Self::Spec
        }
    }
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
    /// A fix or a built class is in it, which no file of the user's has.
    pub is_fixed: bool,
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
            is_fixed: false,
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

    /// Whoever drops a folder has not chosen to put its account keys on the screen.
    pub(super) fn of_entry(entry: Entry, bytes: &[u8]) -> Self {
        let shown = secrets::masked(as_text(bytes).as_bytes()).into_owned();
        let document = Self::new(Role::Host, Origin::File, shown).named(&entry.name);
        Self { entry: Some(entry), ..document }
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

    /// An empty spec file is something: a server refuses it.
    pub(super) fn is_blank(&self) -> bool {
        let is_spec_file = self.role == Role::Spec && self.origin == Origin::File;
        self.bytes.trim_ascii().is_empty() && !is_spec_file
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
