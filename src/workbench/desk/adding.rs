//! Pastes, files and folders that arrive, and what makes way for them.

use super::state::is_about_one_host;
use super::{Desk, Step};
use crate::error::Result;
use crate::read::data_directory::DataDirectory;
use crate::read::{Folder, config};
use crate::workbench::document::as_text;
use crate::workbench::{Document, Origin, Role, Side};

impl Desk {
    /// Adds a paste, or a file of this name, to the side where it belongs.
    pub fn add(&mut self, file_name: Option<&str>, bytes: Vec<u8>, offered_to: Side) -> Step {
        self.add_recognised(Role::of(&bytes), file_name, bytes, offered_to)
    }

    /// Recognising a text takes as long as reading it, so a caller that has done so passes it on.
    pub fn add_recognised(
        &mut self,
        recognised: Option<Role>,
        file_name: Option<&str>,
        bytes: Vec<u8>,
        offered_to: Side,
    ) -> Step {
        if let Some(opened) = Self::of_saved_case(recognised, &bytes) {
            return self.replace_with(opened);
        }
        let role = recognised
            .unwrap_or_else(|| Role::guess(file_name.unwrap_or_default(), &bytes, offered_to));
        let notice = self.make_way_for(role);
        // The server reads a spec's bytes, whatever they are.
        let bytes = if role == Role::Spec { bytes } else { as_text(&bytes).into_bytes() };
        let document = match file_name {
            Some(name) => Document::of_file(role, name, bytes),
            None => Document::new(role, Origin::Pasted, bytes),
        };
        let step = Step { notice, ..Step::in_document(self.put(document)) };
        if role.side() != offered_to && file_name.is_none() {
            let side = if role.side() == Side::Host { "host's" } else { "project's" };
            return step
                .telling(format!("That belongs to the {side} documents, and was put there."));
        }
        step
    }

    fn replace_with(&mut self, opened: Self) -> Step {
        let before = std::mem::replace(self, opened);
        if before.documents.is_empty() {
            return Step::default();
        }
        Step::default()
            .telling("That is a whole case, and was opened alone. Undo brings your documents back.")
    }

    /// Gives what the user should be told of it.
    fn make_way_for(&mut self, role: Role) -> Option<String> {
        self.documents.retain(|document| document.role != Role::SavedReport);
        if role == Role::Host {
            return self.make_way_for_a_real_host().map(str::to_owned);
        }
        self.documents
            .retain(|other| other.origin != Origin::Example || !other.role.yields_to(role));
        None
    }

    /// An example's documents, and what was supposed of its host, say nothing of a real one.
    fn make_way_for_a_real_host(&mut self) -> Option<&'static str> {
        let had_example = self.has_example();
        self.documents.retain(|document| document.origin != Origin::Example);

        let settings_before = self.settings.len();
        if !self.documents.iter().any(|document| document.role == Role::Host) {
            self.settings.retain(|(key, _)| !is_about_one_host(key));
        }

        if had_example {
            Some("The example was put away.")
        } else if self.settings.len() < settings_before {
            Some("What was set for the last host was cleared.")
        } else {
            None
        }
    }

    /// Takes the place of all that described a host before.
    pub fn put_data_directory(&mut self, directory: DataDirectory) -> Step {
        self.documents.retain(|document| document.role.side() != Side::Host);
        self.make_way_for_a_real_host();
        for (entry, bytes) in directory.files {
            self.put(Document::of_entry(entry, &bytes));
        }
        let mut notice =
            "Read BOINC's data directory, in place of any other host's documents.".to_owned();
        if !directory.set_aside.is_empty() {
            notice += &format!(" Set aside: {}.", directory.set_aside.join("; "));
        }
        Step::default().telling(notice)
    }

    /// Takes the place of all that described the project before.
    pub fn put_folder(&mut self, folder: Folder) -> Result<()> {
        let documents = documents_of(folder)?;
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

fn documents_of(mut folder: Folder) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    if let Some(spec) = folder.files.remove(Folder::SPEC) {
        documents.push(Document::new(Role::Spec, Origin::File, spec));
    }
    if let Some(xml) = scheduler_options(&folder)? {
        documents.push(Document::new(Role::Config, Origin::File, xml).named("scheduler options"));
    }
    folder.files.retain(|path, _| !path.starts_with("config"));
    let listing: String = folder.listing.iter().map(|path| format!("{path}\n")).collect();
    documents.push(Document::new(Role::AppsFolder, Origin::File, listing).with_files(folder.files));
    Ok(documents)
}

/// Written anew, since the database's password has no business on the screen.
fn scheduler_options(folder: &Folder) -> Result<Option<String>> {
    let mut options = None;
    for bytes in folder.configs() {
        config::add_file(bytes, options.get_or_insert_default())
            .map_err(|error| error.within("config"))?;
    }
    Ok(options.map(|options| config::write(&options).replace("><", ">\n<")))
}
