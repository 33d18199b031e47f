//! What the user gives, and reading it into a scenario.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::choice::{self, RequestChoice};
use super::{Attachments, Project, Scenario, Settings, merge};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::host::{Config, ProjectFiles};
use crate::plan::Server;
use crate::read::own_files::{self, Saved};
use crate::read::{self, Document, Folder, Kind, ProjectFile, Reading};
use crate::source::{Offset, SourceId, Span, inflated};
use crate::stored::{self, Facts};

/// Everything that one analysis is given. Only a host's text or a spec is needed.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub(crate) documents: Vec<(String, Vec<u8>)>,
    /// Where a document is only a part of its file, by the document's index.
    pub(crate) offsets: BTreeMap<usize, Offset>,
    pub(crate) files: ProjectFiles<Vec<u8>>,
    pub(crate) configs: Vec<Vec<u8>>,
    pub(crate) classes: Vec<String>,
    pub(crate) server: Option<Server>,
    pub(crate) settings: Vec<(String, String)>,
    /// Supplies whichever of the project's files are not given otherwise.
    pub(crate) folder: Option<Folder>,
    /// Asks for the checks that need all of the project's files.
    pub(crate) is_whole_project: bool,
    pub(crate) allowed: Vec<String>,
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
    /// The report refers to it by `name`. If it is gzipped, places refer to the inflated text.
    #[must_use]
    pub fn document(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        if let Ok(Cow::Owned(plain)) = inflated(&bytes) {
            bytes = plain;
        }
        self.documents.push((name.into(), bytes));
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
    pub(crate) fn with_folder(mut self, folder: Folder) -> Self {
        self.files.spec = self.files.spec.or(folder.spec().cloned());
        if self.configs.is_empty() {
            self.configs = folder.configs().cloned().collect();
        }
        Self { folder: Some(folder), ..self }
    }
}

impl Input {
    /// The text of a facts file: what was recognised, and nothing else. It opens like any document,
    /// and is what a link holds. The project's files go in only on request.
    ///
    /// # Errors
    ///
    /// As for [`crate::analyze`].
    pub fn to_facts(&self, with_project_files: bool) -> Result<String> {
        Ok(self.read()?.0.facts(with_project_files).into_json())
    }

    /// The only document, if nothing else is given.
    pub(crate) fn lone_document(&self) -> Option<&(String, Vec<u8>)> {
        let has_options = self.files != ProjectFiles::default()
            || !self.configs.is_empty()
            || !self.classes.is_empty()
            || self.server.is_some()
            || !self.settings.is_empty()
            || self.folder.is_some()
            || !self.allowed.is_empty();
        self.documents.first().filter(|_| self.documents.len() == 1 && !has_options)
    }
}

/// Adds it to the reading, unless it is a facts file or a link.
fn read_document(reading: &mut Reading, source: SourceId, bytes: &[u8]) -> Result<Option<Facts>> {
    Limit::DOCUMENT.check(bytes.len())?;
    // A gzip file that could not be inflated was kept as given, for its error to come now.
    inflated(bytes)?;
    match own_files::saved_json(bytes).transpose()? {
        Some(Saved::Facts(json)) => return Facts::from_json(json).map(Some),
        Some(Saved::Report(_)) => return Err(Error::bad_option(FIXED_REPORT)),
        None => {}
    }
    match reading.add(source, bytes) {
        // Beside a real document, a link is more likely somebody's earlier case.
        Err(error) if *error.kind() == ErrorKind::Unrecognised => match own_files::link(bytes) {
            Some(fragment) => stored::from_fragment(&fragment).map(Some),
            None => Err(error),
        },
        outcome => outcome.map(|()| None),
    }
}

/// Later files override earlier ones.
fn read_config(
    stored: Option<String>,
    pasted: &[Vec<u8>],
    given: &[Vec<u8>],
) -> Result<Option<Config>> {
    let mut config = None;
    for bytes in stored.map(String::into_bytes).iter().chain(pasted).chain(given) {
        read::config::add_file(bytes, config.get_or_insert_default())
            .map_err(|error| error.within("config"))?;
    }
    Ok(config)
}

const FIXED_REPORT: &str = "a saved report is fixed, so no other document, server, spec or setting \
    can apply to it. Open it alone, or give what it was made from";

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
            && scenario.project.config.is_none()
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
        reading.wanted_host = Settings::new(self.settings.iter())?.host_id;
        for (index, (name, bytes)) in self.documents.iter().enumerate() {
            let source = SourceId::Paste(index as u16);
            let Some(facts) =
                read_document(&mut reading, source, bytes).map_err(|error| error.within(name))?
            else {
                continue;
            };
            stored = facts.or(stored);
            if let Some(host) = stored.host.take() {
                let document = Document::new(Kind::Facts, Span::new(source, 0..bytes.len()));
                let attachments = std::mem::take(&mut stored.attachments);
                reading.documents.push(Document { host, attachments, ..document });
            }
        }
        let given = self.files.map(|bytes| ProjectFile::whole(bytes));
        let saved = stored.files.map(|text| ProjectFile::whole(text.as_bytes()));
        reading.files = given.or(saved).or(reading.files);
        let settings = Settings::new(stored.settings.iter().chain(&self.settings))?;
        let request = choice::request(&reading, &settings)?;
        let documents = choice::documents(&reading, request);
        let (host, mut notes) = merge::merge(&documents, reading.secret);
        notes
            .cuts
            .extend(stored.cut_off.iter().filter_map(|name| Some((Kind::named(name)?, None))));
        notes.left_out = stored.left_out;
        let attachments = match &host {
            Some(host) => Attachments::merge(&documents, host, settings.project.as_deref())?,
            None => Attachments::default(),
        };
        let (versions, folder_faults) = match (&reading.files.app_versions, &self.folder) {
            (Some(file), _) => {
                let versions = read::app_versions::read(&file.bytes);
                (Some(versions.map_err(|error| error.within("app versions"))?), Vec::new())
            }
            (None, Some(folder)) => {
                let tree = folder.apps()?;
                let is_empty = tree.versions.is_empty() && tree.faults.is_empty();
                ((!is_empty).then_some(tree.versions), tree.faults)
            }
            (None, None) => (None, Vec::new()),
        };
        let preferences = reading.files.preferences.as_ref().map(|file| {
            read::preferences::read(
                &file.bytes,
                settings.venue.as_deref().or(reading.venue.as_deref()),
            )
        });
        let project = Project {
            server: self.server.or(stored.server.parse().ok()).unwrap_or_default(),
            spec: reading.files.spec.as_ref().map(|file| file.bytes.clone()),
            versions,
            folder_faults,
            is_whole: self.is_whole_project,
            preferences: preferences.transpose().map_err(|error| error.within("preferences"))?,
            config: read_config(stored.config, &reading.configs, &self.configs)?,
            classes: [stored.classes, self.classes.clone()].concat(),
        };
        let scenario = Scenario { host, attachments, project, notes, settings };
        Ok((scenario, Intake { reading, request }))
    }
}

#[test]
fn a_second_facts_file_does_not_drop_the_spec_of_the_first() {
    let project = r#"{"schedlens_facts": 2, "spec": "<plan_classes/>", "cut_off": ["event log"]}"#;
    let host = r#"{"schedlens_facts": 2, "host": {}}"#;
    for (first, second) in [(project, host), (host, project)] {
        let (scenario, _) = Input::new().document("a", first).document("b", second).read().unwrap();
        assert!(scenario.host.is_some());
        assert_eq!(scenario.project.spec.unwrap(), b"<plan_classes/>");
        assert_eq!(scenario.notes.cuts, [(Kind::EventLog, None)]);
    }
}
