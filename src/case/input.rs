//! What the user gives, and reading it into a scenario.

use super::{Scenario, Settings, merge};
use crate::error::{Error, Limit, Result};
use crate::plan::Server;
use crate::read::{self, Attachment, Document, Kind, Reading};
use crate::source::{SourceId, Span};
use crate::stored::Facts;

/// Everything that one analysis is given. Only a host's text or a spec is needed.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub(crate) documents: Vec<(String, Vec<u8>)>,
    pub(crate) spec: Option<Vec<u8>>,
    pub(crate) app_versions: Option<Vec<u8>>,
    pub(crate) preferences: Option<Vec<u8>>,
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
    pub fn spec(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { spec: Some(bytes.into()), ..self }
    }

    /// The project's app versions, as `mysql` prints them or as CSV.
    #[must_use]
    pub fn app_versions(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { app_versions: Some(bytes.into()), ..self }
    }

    /// The volunteer's `<project_preferences>`.
    #[must_use]
    pub fn preferences(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { preferences: Some(bytes.into()), ..self }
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
    /// The request that is analysed, counted from 0, where the input has several.
    pub chosen_request: usize,
}

impl Input {
    pub(crate) fn read(&self) -> Result<(Scenario, Intake)> {
        let (scenario, intake) = self.read_any()?;
        if scenario.host.is_none() && scenario.spec.is_none() && scenario.versions.is_none() {
            return Err(Error::new(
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
                    reading
                        .documents
                        .extend(stored.host.take().map(|host| Document { host, ..document }));
                }
                None => reading.add(source, bytes).map_err(|error| error.within(name))?,
            }
        }
        let files = [
            (&mut reading.spec, &self.spec, &stored.spec),
            (&mut reading.app_versions, &self.app_versions, &stored.app_versions),
            (&mut reading.preferences, &self.preferences, &stored.preferences),
        ];
        for (found, given, stored) in files {
            if let Some(bytes) = given.as_deref().or(stored.as_deref().map(str::as_bytes)) {
                *found = Some(Attachment::whole(bytes));
            }
        }
        let settings = Settings::new(stored.settings.iter().chain(&self.settings))?;
        let (host, notes, chosen_request) = merge::merge(&reading, &settings)?;
        let versions =
            reading.app_versions.as_ref().map(|file| read::app_versions::read(&file.bytes));
        let preferences =
            reading.preferences.as_ref().map(|file| read::preferences::read(&file.bytes));
        let scenario = Scenario {
            host,
            notes,
            settings,
            server: self.server.or(stored.server.parse().ok()).unwrap_or_default(),
            spec: reading.spec.as_ref().map(|file| file.bytes.clone()),
            versions: versions.transpose().map_err(|error| error.within("app versions"))?,
            preferences: preferences.transpose().map_err(|error| error.within("preferences"))?,
            classes: [stored.classes, self.classes.clone()].concat(),
        };
        Ok((scenario, Intake { reading, chosen_request }))
    }
}
