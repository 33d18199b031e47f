//! All that the user has given the page. Every action is a change to one of these.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::document::{Document, Origin, Role, Side};
use super::splice::Splice;
use crate::case::{Input, is_what_if};
use crate::error::Result;
use crate::host::ProjectFiles;
use crate::read::own_files::{self, Saved};
use crate::read::{Folder, config};
use crate::source::SourceId;
use crate::source::Text;
use crate::stored::{self, Facts};

/// These choose within one host's documents.
const CHOICES: [&str; 3] = ["project", "request", "host"];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Desk {
    pub documents: Vec<Document>,
    pub server: Option<String>,
    pub settings: Vec<(String, String)>,
}

/// What a change did, for the page to follow.
#[derive(Default)]
pub struct Step {
    /// The document that now holds the user's text.
    pub document: Option<String>,
    /// A few keys, which the history joins with those before.
    pub is_typing: bool,
    pub notice: Option<String>,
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
        match name {
            "spec" => self.in_force(Role::Spec),
            "app versions" => self.in_force(Role::AppVersions),
            _ => self.named(name),
        }
    }

    /// An empty spec file is something: a server refuses it.
    pub fn is_blank(&self) -> bool {
        self.documents.iter().all(Document::is_blank)
    }

    /// A saved report cannot be changed by any setting.
    pub fn is_fixed(&self) -> bool {
        self.in_force(Role::SavedReport).is_some()
    }

    pub fn input(&self) -> Input {
        let bytes_of = |role| {
            self.in_force(role)
                .filter(|document| !document.is_blank())
                .map(|document| document.bytes.to_vec())
        };
        let all = |roles: &'static [Role]| {
            self.documents
                .iter()
                .filter(move |document| roles.contains(&document.role) && !document.is_blank())
        };
        let documents: Vec<_> = all(&[Role::Host, Role::SavedReport])
            .map(|document| (document.name.clone(), document.bytes.to_vec()))
            .collect();
        let folder = self.in_force(Role::AppsFolder).map(Document::folder);
        Input {
            is_whole_project: folder.is_some() && documents.is_empty(),
            documents,
            files: ProjectFiles {
                spec: bytes_of(Role::Spec),
                app_versions: bytes_of(Role::AppVersions),
                preferences: bytes_of(Role::Preferences),
            },
            configs: all(&[Role::Config]).map(|document| document.bytes.to_vec()).collect(),
            folder,
            server: self.server.as_ref().and_then(|server| server.parse().ok()),
            settings: self.settings.clone(),
            ..Input::default()
        }
    }

    /// For other hosts than the one on the desk, so without what was supposed of that.
    pub fn project_input(&self) -> Input {
        let mut input = Input { documents: Vec::new(), is_whole_project: false, ..self.input() };
        input.settings.retain(|(key, _)| !is_what_if(key) && !CHOICES.contains(&key.as_str()));
        input
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// `None` takes the setting away.
    pub fn set(&mut self, key: &str, value: Option<String>) {
        self.settings.retain(|(known, _)| known != key);
        self.settings.extend(value.map(|value| (key.to_owned(), value)));
    }

    pub fn remove(&mut self, name: &str) {
        if self.named(name).is_some_and(|document| document.role == Role::Host) {
            self.forget_choices();
        }
        self.documents.retain(|document| document.name != name);
    }

    fn forget_choices(&mut self) {
        self.settings.retain(|(key, _)| !CHOICES.contains(&key.as_str()));
    }

    /// Gives the name that the document got.
    pub fn put(&mut self, mut document: Document) -> String {
        let wanted = document.name.clone();
        for number in 2.. {
            if self.named(&document.name).is_none()
                && (document.role != Role::Host
                    || !["spec", "app versions"].contains(&document.name.as_str()))
            {
                break;
            }
            document.name = format!("{wanted} ({number})");
        }
        self.documents.push_mut(document).name.clone()
    }

    /// Adds a paste, or a file of this name, to the side where it belongs.
    pub fn add(&mut self, file_name: Option<&str>, bytes: Vec<u8>, offered_to: Side) -> Step {
        let role = Role::of(&bytes);
        if let Some(step) = self.open_whole_case(role, &bytes) {
            return step;
        }
        let role =
            role.unwrap_or_else(|| Role::guess(file_name.unwrap_or_default(), &bytes, offered_to));
        // The server reads a spec's bytes, whatever they are. Anything else is shown as the text that it is.
        let bytes = if role == Role::Spec {
            bytes
        } else {
            Text::decode(SourceId::Spec, &bytes).as_str().into()
        };
        let mut notice = None;
        self.documents.retain(|document| document.role != Role::SavedReport);
        if role == Role::Host {
            notice = self.make_way_for_a_real_host();
        } else {
            self.documents
                .retain(|other| other.origin != Origin::Example || !other.role.yields_to(role));
        }
        let document = match file_name {
            Some(name) => Document::new(role, Origin::File, bytes).named(name),
            None => Document::new(role, Origin::Pasted, bytes),
        };
        let name = self.put(document);
        if role.side() != offered_to && file_name.is_none() {
            let side = if role.side() == Side::Host { "host's" } else { "project's" };
            notice = Some(format!("That belongs to the {side} documents, and was put there."));
        }
        Step { document: Some(name), is_typing: false, notice }
    }

    /// A report, a facts file or a link stands for a whole desk.
    fn open_whole_case(&mut self, role: Option<Role>, bytes: &[u8]) -> Option<Step> {
        let mut opened = Self::default();
        if role == Some(Role::SavedReport) {
            opened.put(Document::new(
                Role::SavedReport,
                Origin::File,
                Text::decode(SourceId::Spec, bytes).as_str(),
            ));
        } else if let Some(Ok(Saved::Facts(json))) = own_files::saved_json(bytes) {
            opened = Self::of_facts(Facts::from_json(json).ok()?);
        } else if role.is_none() {
            opened = Self::of_link(&own_files::link(bytes)?).ok()?;
        } else {
            return None;
        }
        let notice = (!self.documents.is_empty()).then(|| {
            "That is a whole case, and was opened alone. Undo brings your documents back."
                .to_owned()
        });
        *self = opened;
        Some(Step { notice, ..Step::default() })
    }

    pub fn of_link(fragment: &str) -> Result<Self> {
        stored::from_fragment(fragment).map(Self::of_facts)
    }

    /// What is in force is put where it can be seen and changed.
    fn of_facts(mut facts: Facts) -> Self {
        let mut desk = Self {
            server: Some(facts.server.clone()),
            settings: std::mem::take(&mut facts.settings),
            ..Self::default()
        };
        let files = std::mem::take(&mut facts.files);
        for (role, text) in [
            (Role::Spec, files.spec),
            (Role::AppVersions, files.app_versions),
            (Role::Preferences, files.preferences),
            (Role::Config, facts.config.take()),
        ] {
            desk.documents.extend(text.map(|text| Document::new(role, Origin::File, text)));
        }
        if facts.host.is_some() || !facts.classes.is_empty() {
            desk.put(
                Document::new(Role::Host, Origin::File, facts.into_json()).named("shared facts"),
            );
        }
        desk
    }

    /// An example's documents, and what was supposed of its host, say nothing of a real one.
    fn make_way_for_a_real_host(&mut self) -> Option<String> {
        let has_real_host = self
            .documents
            .iter()
            .any(|own| own.role == Role::Host && own.origin != Origin::Example);
        let before = (self.documents.len(), self.settings.len());
        self.documents.retain(|document| document.origin != Origin::Example);
        if !has_real_host {
            self.forget_choices();
            self.settings.retain(|(key, _)| !is_what_if(key));
        }
        if self.documents.len() < before.0 {
            Some("The example was put away.".to_owned())
        } else {
            (self.settings.len() < before.1)
                .then(|| "What was set for the last host was cleared.".to_owned())
        }
    }

    /// The editor that showed this document, or none, now holds `typed`.
    pub fn edit(&mut self, shown: Option<&str>, typed: &str, side: Side) -> Step {
        let editable =
            |document: &Document| Some(document.name.as_str()) == shown && !document.is_large();
        let Some(index) = self.documents.iter().position(editable) else {
            return if typed.is_empty() {
                Step::default()
            } else {
                self.add(None, typed.into(), side)
            };
        };
        let old = self.documents[index].clone();
        let splice = Splice::between(&old.bytes, typed);
        if typed.is_empty() {
            self.remove(&old.name);
            return Step { document: Some(old.name), ..Step::default() };
        }
        let is_new_text = splice.replaces_most();
        if is_new_text
            && (old.role != Role::Spec
                || Role::of(typed.as_bytes()).is_some_and(|role| role != Role::Spec))
        {
            // Pasted over a document of its own side, it takes that one's place.
            let role = Role::of(typed.as_bytes()).unwrap_or(old.role);
            if role.side() == Side::Host && side == Side::Host || role == old.role {
                self.documents.remove(index);
            }
            return self.add(None, typed.into(), side);
        }
        let document = &mut self.documents[index];
        document.bytes = Arc::new(splice.applied());
        if is_new_text {
            *document = Document::new(old.role, Origin::Pasted, typed).named(&old.name);
        }
        Step { document: Some(old.name), is_typing: splice.is_a_few_keys(), notice: None }
    }

    /// Puts a fixed spec in the place of the one in force, which may lie inside a paste.
    pub fn change_spec(&mut self, bytes: Vec<u8>) -> String {
        self.documents.retain(|document| document.role != Role::SavedReport);
        let name = match self.in_force(Role::Spec) {
            Some(spec) => spec.name.clone(),
            None => self.put(Document::new(Role::Spec, Origin::Pasted, "")),
        };
        for document in self.documents.iter_mut().filter(|document| document.name == name) {
            (document.bytes, document.is_fixed) = (Arc::new(bytes.clone()), true);
        }
        name
    }

    /// Takes the place of all that described the project before.
    pub fn put_folder(&mut self, mut folder: Folder) -> Result<()> {
        let mut documents = Vec::new();
        documents.extend(
            folder
                .files
                .remove(Folder::SPEC)
                .map(|bytes| Document::new(Role::Spec, Origin::File, bytes)),
        );
        let mut options = None;
        for bytes in folder.configs() {
            config::add_file(bytes, options.get_or_insert_default())
                .map_err(|error| error.within("config"))?;
        }
        // The database's password has no business on the screen.
        let options = options.map(|options| config::write(&options).replace("><", ">\n<"));
        documents.extend(
            options.map(|xml| {
                Document::new(Role::Config, Origin::File, xml).named("scheduler options")
            }),
        );
        folder.files.retain(|path, _| !path.starts_with("config"));
        let listing: String = folder.listing.iter().map(|path| format!("{path}\n")).collect();
        if !listing.is_empty() {
            documents.push(Document {
                folder_files: folder.files,
                ..Document::new(Role::AppsFolder, Origin::File, listing)
            });
        }
        self.documents.retain(|document| {
            document.origin != Origin::Example
                && matches!(document.role, Role::Host | Role::Preferences)
        });
        for document in documents {
            self.put(document);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::data;
    use crate::workbench::examples::EXAMPLES;

    fn roles(desk: &Desk) -> Vec<Role> {
        desk.documents.iter().map(|document| document.role).collect()
    }

    fn with(files: &[&str]) -> Desk {
        let mut desk = Desk::default();
        for file in files {
            desk.add(None, data(file).into_bytes(), Side::Host);
        }
        desk
    }

    #[test]
    fn each_document_goes_to_its_side_and_adds_to_what_is_there() {
        let desk = with(&[
            "dispatch/requests/m2-8.0-gpu.xml",
            "dispatch/specs/recipe.xml",
            "pastes/apple-m2-7x-no-work.txt",
            "site/1.6/apps.txt",
        ]);
        assert_eq!(roles(&desk), [Role::Host, Role::Spec, Role::Host, Role::AppVersions]);
        assert_eq!(desk.input().documents[1].0, "paste (2)");
    }

    #[test]
    fn a_second_spec_is_in_force_until_it_is_removed() {
        let mut desk = with(&["dispatch/specs/recipe.xml", "dispatch/specs/type-apple.xml"]);
        assert_eq!(
            desk.input().files.spec,
            Some(data("dispatch/specs/type-apple.xml").into_bytes())
        );
        desk.remove("plan_class_spec.xml (2)");
        assert_eq!(desk.input().files.spec, Some(data("dispatch/specs/recipe.xml").into_bytes()));
    }

    #[test]
    fn a_request_pasted_over_a_spec_leaves_the_spec() {
        let mut desk = with(&["dispatch/specs/recipe.xml"]);
        desk.edit(Some(Folder::SPEC), &data("dispatch/requests/m2-8.0-gpu.xml"), Side::Project);
        assert_eq!(roles(&desk), [Role::Spec, Role::Host]);
    }

    #[test]
    fn another_host_is_free_of_the_example_and_its_what_ifs_but_a_small_edit_keeps_them() {
        let mut desk = EXAMPLES[0].desk();
        desk.set("client", Some("7.24.1".to_owned()));
        desk.set("job_memory_bytes", Some("1".to_owned()));
        let host = desk.documents[0].clone();
        desk.edit(
            Some(&host.name),
            &format!("{} ", String::from_utf8_lossy(&host.bytes)),
            Side::Host,
        );
        assert_eq!((roles(&desk), desk.settings.len()), (vec![Role::Host, Role::Spec], 2));
        desk.edit(Some(&host.name), &data("pastes/apple-m2-7x-no-work.txt"), Side::Host);
        assert_eq!(
            (roles(&desk), desk.setting("client"), desk.settings.len()),
            (vec![Role::Host], None, 1)
        );
    }
}
