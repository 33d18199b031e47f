//! What the user gives, and reading it into a scenario.

use super::choice::{self, RequestChoice};
use super::{Attachments, Project, Scenario, Settings, merge};
use crate::error::{Error, Limit, Result};
use crate::host::ProjectFiles;
use crate::plan::Server;
use crate::read::{self, Document, Kind, ProjectFile, Reading};
use crate::source::{SourceId, Span};
use crate::stored::Facts;

/// Everything that one analysis is given. Only a host's text or a spec is needed.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub(crate) documents: Vec<(String, Vec<u8>)>,
    pub(crate) files: ProjectFiles<Vec<u8>>,
    pub(crate) classes: Vec<String>,
    pub(crate) server: Option<Server>,
    pub(crate) settings: Vec<(String, String)>,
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
    /// The report refers to it by `name`.
    #[must_use]
    pub fn document(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.documents.push((name.into(), bytes.into()));
        self
    }

    /// `plan_class_spec.xml`, byte for byte. Without it the built-in classes apply.
    #[must_use]
    pub fn spec(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.spec = Some(bytes.into());
        self
    }

    /// The project's app versions, as `mysql` prints them or as CSV.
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
}

/// How the input was read, for showing back to the user.
pub struct Intake {
    pub reading: Reading,
    pub request: RequestChoice,
}

impl Input {
    pub(crate) fn read(&self) -> Result<(Scenario, Intake)> {
        let (scenario, intake) = self.read_any()?;
        if scenario.host.is_none()
            && scenario.project.spec.is_none()
            && scenario.project.versions.is_none()
        {
            return Err(Error::wrong_kind(
                "there is nothing to analyse: give a host's request or log, a spec, or app versions",
            ));
        }
        Ok((scenario, intake))
    }

    /// Also takes an input that holds nothing, which stands for the built-in classes.
    pub(crate) fn read_any(&self) -> Result<(Scenario, Intake)> {
        Limit::DOCUMENTS.check(self.documents.len())?;
        let (mut reading, mut stored) = (Reading::default(), Facts::default());
        for (index, (name, bytes)) in self.documents.iter().enumerate() {
            let source = SourceId::Paste(index as u16);
            match Facts::from_file(bytes) {
                Some(file) => {
                    stored = file.map_err(|error| error.within(name))?;
                    let document = Document::new(Kind::Facts, Span::new(source, 0..bytes.len()));
                    if let Some(host) = stored.host.take() {
                        let attachments = std::mem::take(&mut stored.attachments);
                        reading.documents.push(Document { host, attachments, ..document });
                    }
                }
                None => reading.add(source, bytes).map_err(|error| error.within(name))?,
            }
        }
        let given = self.files.map(|bytes| ProjectFile::whole(bytes));
        let saved = stored.files.map(|text| ProjectFile::whole(text.as_bytes()));
        reading.files = given.or(saved).or(reading.files);
        let settings = Settings::new(stored.settings.iter().chain(&self.settings))?;
        let request = choice::request(&reading, &settings)?;
        let documents = choice::documents(&reading, request);
        let (host, notes) = merge::merge(&documents, reading.secret);
        let attachments = match &host {
            Some(host) => Attachments::merge(&documents, host, settings.project.as_deref())?,
            None => Attachments::default(),
        };
        let versions =
            reading.files.app_versions.as_ref().map(|file| read::app_versions::read(&file.bytes));
        let preferences =
            reading.files.preferences.as_ref().map(|file| read::preferences::read(&file.bytes));
        let project = Project {
            server: self.server.or(stored.server.parse().ok()).unwrap_or_default(),
            spec: reading.files.spec.as_ref().map(|file| file.bytes.clone()),
            versions: versions.transpose().map_err(|error| error.within("app versions"))?,
            preferences: preferences.transpose().map_err(|error| error.within("preferences"))?,
            classes: [stored.classes, self.classes.clone()].concat(),
        };
        let scenario = Scenario { host, attachments, project, notes, settings };
        Ok((scenario, Intake { reading, request }))
    }
}
