//! The documents and settings, and the input that they make together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::{HostText, Input, is_what_if};
use crate::error::Error;
use crate::host::ProjectFiles;
use crate::workbench::{Document, Origin, Role, Side};

/// These settings choose within one host's documents.
const CHOICES: [&str; 3] = ["project", "request", "host"];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Desk {
    pub documents: Vec<Document>,
    pub server: Option<String>,
    pub settings: Vec<(String, String)>,
    /// What was not fetched of a data directory.
    pub(super) set_aside: Vec<String>,
    /// Of the project's folder that was opened last.
    #[serde(skip)]
    pub(super) folder_name: Option<String>,
    /// The fleet's files, which stay with the browser, by their numbers there.
    #[serde(skip)]
    pub fleet: Vec<usize>,
    #[serde(skip)]
    pub old: Option<Arc<Old>>,
    #[serde(skip)]
    pub old_server: String,
}

/// The project as it was, for Fleet to compare with: a spec alone, or a whole folder.
#[derive(PartialEq)]
pub struct Old {
    pub name: String,
    pub desk: Desk,
    pub is_folder: bool,
}

/// What a change did, for the page to follow.
#[derive(Default)]
pub struct Step {
    /// The document that now holds the user's text.
    pub document: Option<String>,
    /// A few keys, which the history joins with those before.
    pub is_typing: bool,
    /// The user has changed the project's text on purpose, so nothing of it is lost unawares.
    pub is_edit: bool,
    /// The result is about another host than before.
    pub is_new_case: bool,
    pub guess: Option<Box<Guess>>,
    pub notice: Option<String>,
}

/// Whose a new document was taken to be.
#[derive(Clone)]
pub struct Guess {
    pub is_same_computer: bool,
    /// The desk, had the guess gone the other way.
    pub otherwise: Desk,
}

impl Step {
    pub fn in_document(name: String) -> Self {
        Self { document: Some(name), ..Self::default() }
    }

    pub fn telling(self, notice: impl Into<String>) -> Self {
        Self { notice: Some(notice.into()), ..self }
    }
}

/// A report's places name the project's files by what they are, not by their documents' names.
fn role_named_in_reports(source: &str) -> Option<Role> {
    match source {
        "spec" => Some(Role::Spec),
        "app versions" => Some(Role::AppVersions),
        "preferences" => Some(Role::Preferences),
        _ => None,
    }
}

impl Desk {
    pub fn named(&self, name: &str) -> Option<&Document> {
        self.documents.iter().find(|document| document.name == name)
    }

    pub fn is_in_force(&self, document: &Document) -> bool {
        let mut later =
            self.documents.iter().skip_while(|other| other.name != document.name).skip(1);
        !later.any(|other| document.role.yields_to(other.role))
    }

    pub fn in_force(&self, role: Role) -> Option<&Document> {
        self.documents.iter().rfind(|document| document.role == role && self.is_in_force(document))
    }

    /// The document that a report's place lies in.
    pub fn source(&self, name: &str) -> Option<&Document> {
        match role_named_in_reports(name) {
            Some(role) => self.in_force(role),
            None => self.named(name),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.documents.iter().all(Document::is_blank)
    }

    /// No setting or fix can change a saved report.
    pub fn is_saved_report(&self) -> bool {
        self.in_force(Role::SavedReport).is_some()
    }

    pub fn has_example(&self) -> bool {
        self.documents.iter().any(|document| document.origin == Origin::Example)
    }

    /// The project's documents that cannot be used, by their names and with the cause.
    pub fn faults(&self) -> Vec<(String, Error)> {
        let in_force = self.documents.iter().filter(|document| self.is_in_force(document));
        in_force.filter_map(|document| Some((document.name.clone(), document.fault()?))).collect()
    }

    /// Without the documents that have [`Self::faults`], unless there is nothing else.
    pub fn input(&self) -> Input {
        let faults = self.faults();
        let is_usable =
            |own: &&Document| !own.is_blank() && faults.iter().all(|(name, _)| *name != own.name);
        let in_force = |role| Some(self.in_force(role).filter(is_usable)?.bytes.to_vec());
        let mut input = Input {
            files: ProjectFiles {
                spec: in_force(Role::Spec),
                app_versions: in_force(Role::AppVersions),
                preferences: in_force(Role::Preferences),
            },
            folder: self.in_force(Role::AppsFolder).map(Document::folder),
            server: self.server.as_ref().and_then(|server| server.parse().ok()),
            settings: self.settings.clone(),
            set_aside: self.set_aside.clone(),
            ..Input::default()
        };
        let has_usable = self.documents.iter().any(|own| is_usable(&own));
        input.error = faults.first().filter(|_| !has_usable).map(|(_, error)| error.clone());
        for document in self.documents.iter().filter(is_usable) {
            match document.role {
                Role::Host | Role::SavedReport => {
                    input.documents.push(HostText {
                        name: document.name.clone(),
                        label: document.label().to_owned(),
                        bytes: document.bytes.to_vec(),
                        offset: None,
                        entry: document.entry.clone(),
                    });
                }
                Role::Config => input.configs.push(document.bytes.to_vec()),
                _ => {}
            }
        }
        input.is_whole_project = input.folder.is_some();
        input
    }

    /// For other hosts than the one on the desk, so without what was supposed of that.
    pub fn project_input(&self) -> Input {
        let mut project = self.clone();
        project.documents.retain(|document| document.role.side() == Side::Project);
        project.forget_settings();
        Input { error: None, ..project.input() }
    }

    /// All that the analysis of one host rests on.
    pub fn without_fleet(&self) -> Self {
        Self { fleet: Vec::new(), old: None, old_server: String::new(), ..self.clone() }
    }

    fn has_data_directory(&self) -> bool {
        self.documents.iter().any(|document| document.entry.is_some())
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// `None` takes the setting away.
    pub fn set(&mut self, key: &str, value: Option<String>) {
        self.settings.retain(|(known, _)| known != key);
        if let Some(value) = value {
            self.settings.push((key.to_owned(), value));
        }
    }

    pub fn remove(&mut self, name: &str) {
        if self.named(name).is_some_and(|document| document.role == Role::Host) {
            self.settings.retain(|(key, _)| !CHOICES.contains(&key.as_str()));
        }
        self.documents.retain(|document| document.name != name);
        if !self.has_data_directory() {
            self.set_aside.clear();
        }
    }

    /// Gives the name that the document got.
    pub fn put(&mut self, mut document: Document) -> String {
        let wanted = document.name.clone();
        let mut number = 1;
        while self.is_name_taken(&document) {
            number += 1;
            document.name = format!("{wanted} ({number})");
        }
        self.documents.push_mut(document).name.clone()
    }

    fn is_name_taken(&self, document: &Document) -> bool {
        self.named(&document.name).is_some()
            || (document.role == Role::Host && role_named_in_reports(&document.name).is_some())
    }
}

pub(super) fn is_about_one_host(key: &str) -> bool {
    is_what_if(key) || CHOICES.contains(&key)
}
