//! Pastes, files and folders that arrive, and what makes way for them.

use super::replacing::Whose;
use super::{Desk, Guess, Step};
use crate::read::data_directory::DataDirectory;
use crate::read::{Folder, Kind, config};
use crate::workbench::document::as_text;
use crate::workbench::{Document, Look, Origin, Role, Side};

/// A paste, or a file with its name.
pub struct Arrival {
    pub file_name: Option<String>,
    pub bytes: Vec<u8>,
    pub look: Look,
}

impl Arrival {
    pub fn new(file_name: Option<&str>, bytes: Vec<u8>) -> Self {
        Self { file_name: file_name.map(str::to_owned), look: Look::at(&bytes), bytes }
    }

    fn into_document(self, offered_to: Side) -> Document {
        let Self { file_name, bytes, look } = self;
        let role = look.role_or_guess(file_name.as_deref().unwrap_or_default(), &bytes, offered_to);
        // BOINC reads the bytes of these, whatever they are.
        let is_verbatim = role == Role::Spec
            || matches!(look.sketch.kind, Some(Kind::ClientConfig | Kind::AppConfig));
        let bytes = if is_verbatim { bytes } else { as_text(bytes) };
        let mut document = match file_name {
            Some(name) => Document::of_file(role, &name, bytes),
            None => Document::new(role, Origin::Pasted, bytes),
        };
        document.sketch = look.sketch;
        document
    }
}

impl Desk {
    /// Adds a paste, or a file of this name, to the side where it belongs.
    pub fn add(&mut self, file_name: Option<&str>, bytes: Vec<u8>, offered_to: Side) -> Step {
        self.add_together(vec![Arrival::new(file_name, bytes)], offered_to)
    }

    /// Files that come together are taken as the command takes them, and none replaces another.
    pub fn add_together(&mut self, arrivals: Vec<Arrival>, offered_to: Side) -> Step {
        self.take_in(arrivals, offered_to, None)
    }

    /// `replaced` names the document that the user has typed over.
    pub(super) fn take_in(
        &mut self,
        arrivals: Vec<Arrival>,
        offered_to: Side,
        replaced: Option<&str>,
    ) -> Step {
        if let [only] = &arrivals[..]
            && let Some(opened) = Self::of_saved_case(only.look.role, &only.bytes)
        {
            return self.replace_with(opened);
        }
        let mut new: Vec<_> =
            arrivals.into_iter().map(|one| one.into_document(offered_to)).collect();
        self.documents.retain(|document| document.role != Role::SavedReport);
        let has_host = new.iter().any(|document| document.role == Role::Host);
        let mut notice =
            (has_host && self.put_example_away()).then(|| "The example was put away.".to_owned());
        let whose = self.whose(&new, replaced);
        let guess = (whose != Whose::This).then(|| {
            let (is_same_computer, mut otherwise) = (whose == Whose::LikelyThis, self.clone());
            if is_same_computer {
                otherwise.forget_host(None);
                otherwise.forget_settings();
            } else {
                self.forget_host(replaced);
            }
            new.iter().for_each(|document| _ = otherwise.put(document.clone()));
            Box::new(Guess { is_same_computer, otherwise })
        });
        if let Some(name) = replaced {
            self.remove(name);
        }
        if has_host && self.documents.iter().all(|document| document.role != Role::Host) {
            self.forget_settings();
        }
        for document in &mut new {
            notice = self.make_way_for(document).map(str::to_owned).or(notice);
        }
        let moved =
            new.iter().find(|own| own.origin == Origin::Pasted && own.role.side() != offered_to);
        let notice = moved
            .map(|document| {
                let side = if document.role.side() == Side::Host { "host's" } else { "project's" };
                format!("That belongs to the {side} documents, and was put there.")
            })
            .or(notice);
        let is_new_case =
            has_host && self.documents.iter().all(|document| document.role != Role::Host);
        let document = new.into_iter().map(|document| self.put(document)).last();
        Step { document, notice, guess, is_new_case, ..Step::default() }
    }

    fn replace_with(&mut self, opened: Self) -> Step {
        let before = std::mem::replace(self, opened);
        let step = Step { is_new_case: true, ..Step::default() };
        if before.documents.is_empty() {
            return step;
        }
        step.telling("That is a whole case, and was opened alone. Undo brings your documents back.")
    }

    /// An example's documents say nothing of a real host or project. Gives whether there was one.
    pub fn put_example_away(&mut self) -> bool {
        let had_example = self.has_example();
        self.documents.retain(|document| document.origin != Origin::Example);
        had_example
    }

    /// Takes the place of all that described a host before.
    pub fn put_data_directory(&mut self, directory: DataDirectory) -> Step {
        let had_host = self
            .documents
            .iter()
            .any(|own| own.role.side() == Side::Host && own.origin != Origin::Example);
        self.put_example_away();
        self.forget_host(None);
        self.forget_settings();
        self.set_aside = directory.set_aside;
        for (entry, bytes) in directory.files {
            self.put(Document::of_entry(entry, bytes));
        }
        let shown =
            ["stdoutdae.txt", "client_state.xml"].into_iter().find_map(|name| self.named(name));
        let document = shown.map(|document| document.name.clone());
        let place = if had_host { ", in place of the documents that were here" } else { "" };
        Step { document, is_new_case: true, ..Step::default() }
            .telling(format!("Read BOINC's data directory{place}."))
    }

    /// Takes the place of all that described the project before. The table of app versions is in
    /// no folder, and so stays unless it came with another one.
    pub fn put_folder(&mut self, name: &str, folder: Folder) {
        self.put_example_away();
        let last = self.folder_name.replace(name.to_owned());
        let is_same = last.is_none_or(|last| last == name);
        self.documents.retain(|document| match document.role {
            Role::AppVersions => is_same,
            role => matches!(role, Role::Host | Role::Preferences),
        });
        for document in documents_of(folder) {
            self.put(document);
        }
    }
}

fn documents_of(mut folder: Folder) -> Vec<Document> {
    let mut documents = Vec::new();
    if let Some(spec) = folder.files.remove(Folder::SPEC) {
        documents.push(Document::new(Role::Spec, Origin::File, spec));
    }
    for (file, name) in Folder::CONFIGS.into_iter().zip(["scheduler options", "task limits"]) {
        if let Some(bytes) = folder.files.remove(file) {
            // Written anew, since the database's password has no business on the screen.
            let xml = config::write(&config::as_in_folder(file, &bytes)).replace("><", ">\n<");
            documents.push(Document::new(Role::Config, Origin::File, xml).named(name));
        }
    }
    let listing: String = folder.listing.iter().map(|path| format!("{path}\n")).collect();
    documents.push(Document::new(Role::AppsFolder, Origin::File, listing).with_files(folder.files));
    documents
}
