//! What the user gives.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::host::{HostEvent, ProjectFiles};
use crate::plan::Server;
use crate::read::{Entry, Folder};
use crate::source::{Offset, inflated};

/// Everything that one analysis is given. Only a host's text or a spec is needed.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub(crate) documents: Vec<HostText>,
    pub(crate) files: ProjectFiles<Vec<u8>>,
    pub(crate) configs: Vec<Vec<u8>>,
    pub(crate) classes: Vec<String>,
    pub(crate) server: Option<Server>,
    pub(crate) settings: Vec<(String, String)>,
    /// Supplies whichever of the project's files are not given otherwise.
    pub(crate) folder: Option<Folder>,
    /// The folder as it was last deployed, in a comparison.
    pub(crate) deployed: Option<Folder>,
    /// The project is about to be deployed: the folder's new versions join a given table, and the
    /// checks that need all of its files are made.
    pub(crate) is_whole_project: bool,
    pub(crate) allowed: Vec<String>,
    /// What a shell could not fetch of a data directory.
    pub(crate) set_aside: Vec<String>,
    /// What a shell saw of the machine itself.
    pub(crate) observed: Vec<HostEvent>,
    /// The first that building the input met. The analysis gives it.
    pub(crate) error: Option<Error>,
}

/// A file or paste about the host.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct HostText {
    /// What the report calls it. Reports get posted.
    pub name: String,
    /// What its user calls it, for an error that only they see.
    pub label: String,
    pub bytes: Vec<u8>,
    /// Where the bytes start, if they are only a part of the file.
    pub offset: Option<Offset>,
    /// Its place in a data directory, if it is from one.
    pub entry: Option<Entry>,
}

// The documents hold an account key, so a derived `Debug` would leak it into logs.
impl std::fmt::Debug for Input {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Input")
            .field("documents", &self.documents.len())
            .finish_non_exhaustive()
    }
}

impl Input {
    /// An input with nothing in it, for server 1.6.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file or paste about the host, of any kind that schedlens recognises.
    /// The report refers to it by `name`, so give no path or other personal text there.
    /// If it is gzipped, places refer to the inflated text.
    #[must_use]
    pub fn document(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (name, mut bytes) = (name.into(), bytes.into());
        match inflated(&bytes) {
            Ok(Cow::Owned(plain)) => bytes = plain,
            Ok(Cow::Borrowed(_)) => {}
            Err(error) => _ = self.error.get_or_insert(error.within(&name)),
        }
        self.documents.push(HostText { label: name.clone(), name, bytes, ..HostText::default() });
        self
    }

    /// `plan_class_spec.xml`, byte for byte. Without it the built-in classes apply.
    #[must_use]
    pub fn spec(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.spec = Some(bytes.into());
        self
    }

    /// The project's app versions, as `mysql` prints them, as CSV, or as its web site lists them.
    #[must_use]
    pub fn app_versions(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.app_versions = Some(bytes.into());
        self
    }

    /// The volunteer's `<project_preferences>`.
    #[must_use]
    pub fn preferences(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.preferences = Some(bytes.into());
        self
    }

    /// Adds the project's `config.xml` or `config_aux.xml`. Only the scheduler's options are read.
    #[must_use]
    pub fn config(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.configs.push(bytes.into());
        self
    }

    /// Evaluates this class, defined or not, in place of the default selection.
    #[must_use]
    pub fn class(mut self, name: impl Into<String>) -> Self {
        self.classes.push(name.into());
        self
    }

    /// The server version to predict.
    #[must_use]
    pub fn server(self, server: Server) -> Self {
        Self { server: Some(server), ..self }
    }

    /// Supplies or overrides a fact, with the keys of the command's `--set`.
    /// A wrong key or value is an error of the analysis.
    #[must_use]
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }

    /// Accepts the findings of a code, or with `CODE:CLASS` those about one class. They are still
    /// reported, and do not count for the exit status.
    #[must_use]
    pub fn allow(mut self, finding: impl Into<String>) -> Self {
        self.allowed.push(finding.into());
        self
    }

    /// Takes a project's folder, for the files that were not given one by one.
    #[cfg(feature = "cli")]
    pub(crate) fn with_folder(mut self, folder: Folder) -> Self {
        self.files.spec = self.files.spec.or(folder.spec().cloned());
        if self.configs.is_empty() {
            self.configs = folder.configs().collect();
        }
        Self { folder: Some(folder), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn add_directory(&mut self, directory: crate::read::data_directory::DataDirectory) {
        for (entry, bytes) in directory.files {
            let (name, label) = (self.free_name(&entry.name), entry.name.clone());
            self.documents.push(HostText { name, label, bytes, offset: None, entry: Some(entry) });
        }
        self.set_aside.extend(directory.set_aside);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn free_name(&self, name: &str) -> String {
        let is_taken = self.documents.iter().any(|other| other.name == name);
        if is_taken { format!("{name} ({})", self.documents.len() + 1) } else { name.to_owned() }
    }

    /// The project as it will be once it is deployed over the old one.
    #[cfg(feature = "shell")]
    pub(crate) fn deployed_over(self, old: &Self) -> Self {
        Self { deployed: old.folder.clone(), is_whole_project: self.folder.is_some(), ..self }
    }

    /// Whether the folders' configurations differ, while the same given one replaces both.
    #[cfg(feature = "shell")]
    pub(crate) fn hides_change_of_config(&self, old: &Self) -> bool {
        let of_folder =
            |input: &Self| -> Vec<_> { input.folder.iter().flat_map(Folder::configs).collect() };
        self.configs == old.configs && of_folder(self) != of_folder(old)
    }

    /// The text of a facts file: what was recognised, and nothing else. It opens like any document,
    /// and is what a link holds. The project's files go in only on request.
    ///
    /// # Errors
    ///
    /// As for [`crate::analyze`].
    pub fn to_facts(&self, with_project_files: bool) -> Result<String> {
        let (scenario, _) = self.read()?;
        Ok(scenario.facts(with_project_files).into_json())
    }

    /// The only document, if nothing else is given.
    pub(crate) fn lone_document(&self) -> Option<&HostText> {
        let has_options = self.files != ProjectFiles::default()
            || !self.configs.is_empty()
            || !self.classes.is_empty()
            || self.server.is_some()
            || !self.settings.is_empty()
            || self.folder.is_some()
            || !self.allowed.is_empty();
        match &self.documents[..] {
            [only] if !has_options => Some(only),
            _ => None,
        }
    }
}
