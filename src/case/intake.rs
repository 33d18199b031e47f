//! Reads an input into a scenario.

use super::choice::{self, RequestChoice};
use super::{
    Attachments, Configuration, HostText, Input, Project, Scenario, Settings, configuration, merge,
};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::host::{Config, ConfigFile, Preferences};
use crate::read::own_files::{self, Saved};
use crate::read::{self, Deployment, Document, Folder, Kind, ProjectFile, Reading};
use crate::source::{SourceId, Span, inflated};
use crate::stored::{self, Facts};

const FIXED_REPORT: &str = "a saved report is fixed, so no other document, server, spec or setting \
    can apply to it. Open it alone, or give what it was made from";

/// How the input was read, for showing back to the user.
pub struct Intake {
    pub reading: Reading,
    pub request: RequestChoice,
    pub configurations: Vec<Configuration>,
}

impl Input {
    pub(crate) fn read(&self) -> Result<(Scenario, Intake)> {
        let (scenario, intake) = self.read_any()?;
        if scenario.host.is_none()
            && !scenario.project.has_files()
            && scenario.project.config.is_none()
        {
            if !intake.reading.set_aside.is_empty() {
                let causes = intake.reading.set_aside.join("; ");
                return Err(Error::damaged(format!(
                    "nothing of the data directory could be read ({causes})"
                )));
            }
            return Err(Error::wrong_kind(
                "there is nothing to analyse: give a host's request or log, a spec, or app versions",
            ));
        }
        Ok((scenario, intake))
    }

    /// Also takes an input that holds nothing, which stands for the built-in classes.
    pub(crate) fn read_any(&self) -> Result<(Scenario, Intake)> {
        let (mut reading, stored) = self.read_documents()?;
        let given = self.files.map(|bytes| ProjectFile::whole(bytes));
        let saved = stored.files.map(|text| ProjectFile::whole(text.as_bytes()));
        reading.files = given.or(saved).or(reading.files);
        reading.secret = reading.secret.or_else(|| self.secret_in_preferences());

        let settings = Settings::over_stored(&stored.settings, self.settings.iter())?;
        let request = choice::request(&reading, &settings)?;
        if request.logged.is_none() && !reading.logged_requests.is_empty() {
            reading.set_aside.push(
                "scheduler log: it holds no request from this computer, or only older ones"
                    .to_owned(),
            );
        }
        let mut documents = choice::documents(&reading, request);
        let configurations = configuration::settle(&mut documents);
        let (mut host, mut notes) = merge::merge(&documents, reading.secret);
        if let Some(host) = &mut host {
            self.observed.iter().for_each(|event| host.record(event.clone(), None));
        }
        notes.add_stored(&stored);
        let attachments = match &host {
            Some(host) => {
                let mut all = Attachments::merge(&documents, host, settings.project.as_deref())?;
                all.add_own_files(&reading.of_projects, host);
                all
            }
            None => Attachments::default(),
        };
        let project = self.read_project(&reading, stored, &settings)?;

        let scenario = Scenario { host, attachments, project, notes, settings };
        Ok((scenario, Intake { reading, request, configurations }))
    }

    /// They often come as the account file.
    fn secret_in_preferences(&self) -> Option<Span> {
        let range = read::secrets::mask(self.files.preferences.as_ref()?)?.first_secret?;
        Some(Span::new(SourceId::Preferences, range))
    }

    /// The host of a facts file or link joins the reading. The rest of it is returned.
    fn read_documents(&self) -> Result<(Reading, Facts)> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        Limit::DOCUMENTS.check(self.documents.len())?;
        let wanted_host = Settings::new(self.settings.iter())?.host_id;
        let mut reading =
            Reading { wanted_host, set_aside: self.set_aside.clone(), ..Reading::default() };
        let mut stored = Facts::default();
        let mut first_failure = None;
        for (index, HostText { name, label, bytes, entry, .. }) in self.documents.iter().enumerate()
        {
            let source = SourceId::Paste(index as u16);
            if let Some(entry) = entry {
                reading.add_entry(source, bytes, entry);
                continue;
            }
            let facts = match read_document(&mut reading, source, name, bytes) {
                Ok(facts) => facts,
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::BadOption(_) | ErrorKind::OverLimit(_)
                    ) =>
                {
                    return Err(error.within(label));
                }
                Err(error) => {
                    reading.put_aside(source, &error);
                    first_failure.get_or_insert(error.within(label));
                    continue;
                }
            };
            let Some(facts) = facts else { continue };
            stored = facts.or(stored);
            if let Some(host) = stored.host.take() {
                let document = Document::new(Kind::Facts, Span::new(source, 0..bytes.len()));
                let attachments = std::mem::take(&mut stored.attachments);
                reading.documents.push(Document { host, attachments, ..document });
            }
        }
        // The project's files alone would give an answer to another question.
        if let Some(error) =
            first_failure.filter(|_| reading.kinds().all(|kind| kind >= Kind::Spec))
        {
            return Err(error);
        }
        if let Some([SourceId::Paste(one), SourceId::Paste(other)]) =
            choice::of_two_computers(&reading)
        {
            let [one, other] = [one, other].map(|index| &self.documents[usize::from(index)].label);
            return Err(Error::bad_option(format!(
                "{one} is the log of one computer, and {other} is from another. Give one at a time"
            )));
        }
        reading.join_logs()?;
        reading.assign_slots();
        Ok((reading, stored))
    }

    fn read_project(
        &self,
        reading: &Reading,
        stored: Facts,
        settings: &Settings,
    ) -> Result<Project> {
        let Deployment { versions, faults: folder_faults } = self.read_versions(reading)?;
        let buda_apps = self.folder.as_ref().map(Folder::buda_apps).transpose()?.flatten();
        Ok(Project {
            buda_apps: buda_apps.or(stored.buda_apps),
            server: self.server.or(stored.server.parse().ok()).unwrap_or_default(),
            spec: reading.files.spec.as_ref().map(|file| file.bytes.clone()),
            versions,
            has_table: reading.files.app_versions.is_some(),
            folder_faults,
            is_whole: self.is_whole_project,
            preferences: read_preferences(reading, settings)?,
            config: read_config(stored.config, &reading.configs, &self.configs)?,
            classes: [stored.classes, self.classes.clone()].concat(),
        })
    }

    fn read_versions(&self, reading: &Reading) -> Result<Deployment> {
        let file = reading.files.app_versions.as_ref();
        let table = file.map(|file| read::app_versions::read(&inflated(&file.bytes)?));
        let table = table.transpose().map_err(|error| error.within("app versions"))?;
        match &self.folder {
            Some(folder) if table.is_none() || self.is_whole_project => {
                folder.deploy(table, self.deployed.as_ref())
            }
            _ => Ok(Deployment { versions: table, faults: Vec::new() }),
        }
    }
}

/// Returns what a facts file or link holds. Any other document is added to the reading.
fn read_document(
    reading: &mut Reading,
    source: SourceId,
    name: &str,
    bytes: &[u8],
) -> Result<Option<Facts>> {
    // Such a file may be empty or rich text, and then only its name tells what it is.
    if let Some(file) = ConfigFile::ALL.into_iter().find(|file| name.starts_with(&file.to_string()))
    {
        reading.documents.push(read::client_config::file(source, bytes, file, None)?);
        return Ok(None);
    }
    Limit::DOCUMENT.check(bytes.len())?;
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

fn read_preferences(reading: &Reading, settings: &Settings) -> Result<Option<Preferences>> {
    let Some(file) = &reading.files.preferences else { return Ok(None) };
    let venue = settings.venue.as_deref().or(reading.venue.as_deref());
    read::preferences::read(&file.bytes, venue)
        .map(Some)
        .map_err(|error| error.within("preferences"))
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
