//! Lists files and folders for the core to sort, and fetches a data directory.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files;
use crate::error::Limit;
use crate::read::data_directory::{DataDirectory, Listing};
use crate::read::selection::{self, Part};

/// Of folders: to find a data directory, and again within it.
const DEEPEST: usize = 3;

#[derive(Default)]
pub struct Listed {
    /// As the core takes them.
    pub names: Vec<String>,
    pub paths: Vec<PathBuf>,
    has_data_directory: bool,
}

impl Listed {
    pub fn of(given: &[impl AsRef<Path>]) -> Result<Self> {
        let mut listed = Self::default();
        for path in given.iter().map(AsRef::as_ref) {
            let mut name = path.file_name().map_or("folder".into(), |name| name.to_string_lossy());
            if path.is_dir() {
                path.read_dir().map_err(|error| files::failure(path, error))?;
                if listed.names.contains(&format!("{name}/")) {
                    name = format!("{name} ({})", listed.names.len()).into();
                }
                listed.add_folder(format!("{name}/"), path, DEEPEST);
            } else {
                listed.add(name.into_owned(), path);
            }
        }
        Ok(listed)
    }

    fn add(&mut self, name: String, path: &Path) {
        self.names.push(name);
        self.paths.push(path.to_owned());
    }

    fn add_folder(&mut self, name: String, path: &Path, depth: usize) {
        self.add(name.clone(), path);
        let entries = path.read_dir().into_iter().flatten().flatten();
        let mut inside: Vec<_> = entries
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
            .collect();
        inside.sort();
        let beside: Vec<_> = inside.iter().map(|(own, _)| own.as_str()).collect();
        let is_data_directory = Listing::of(&beside).is_some() && !self.has_data_directory;
        self.has_data_directory |= is_data_directory;
        let depth = if is_data_directory { DEEPEST } else { depth };
        for (own, path) in &inside {
            // Opening a pipe would wait for ever, so only plain files are listed.
            if path.is_file() {
                self.add(format!("{name}{own}"), path);
            } else if depth > 1 && path.is_dir() && selection::is_listed(own, &beside) {
                self.add_folder(format!("{name}{own}/"), path, depth - 1);
            }
        }
    }

    pub fn parts(&self) -> Vec<Part> {
        selection::sort(&self.names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn fetch(&self, listing: Listing) -> DataDirectory {
        let mut directory = DataDirectory::new(&listing);
        for (index, entry) in listing.wanted {
            let file = File::open(&self.paths[index]);
            directory.put(entry, file.and_then(|file| files::read_past(file, Limit::DOCUMENT)));
        }
        directory
    }
}

pub fn data_directory(root: &Path) -> Result<DataDirectory> {
    let listed = Listed::of(&[root])?;
    match listed.parts().pop() {
        Some(Part::DataDirectory(listing)) => Ok(listed.fetch(listing)),
        _ => Err(files::failure(
            root,
            "this folder is not BOINC's data directory, which holds client_state.xml",
        )),
    }
}

/// A zip file's table is at its end, so all of it is needed.
pub fn unzip(mut head: Vec<u8>, rest: impl Read) -> Result<DataDirectory> {
    const LARGEST: u64 = 1 << 30;
    rest.take(LARGEST).read_to_end(&mut head)?;
    Ok(DataDirectory::unzip(&head)?)
}
