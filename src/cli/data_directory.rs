//! Lists a client's data directory, and fetches what the core asks for.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::files;
use crate::error::Limit;
use crate::read::data_directory::{DataDirectory, Listing};

const NO_DATA_DIRECTORY: &str = "this folder is not BOINC's data directory, which holds \
    client_state.xml. Give a project's folder with --project, or to `schedlens check`";

pub fn read(root: &Path) -> Result<DataDirectory> {
    root.read_dir().map_err(|error| files::failure(root, error))?;
    // Opening a pipe would wait for ever, so only plain files are listed.
    let walk = WalkDir::new(root).max_depth(3).follow_links(true).into_iter().flatten();
    let found: Vec<_> = walk.filter(|entry| entry.file_type().is_file()).collect();
    let relative = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let paths: Vec<_> = found.iter().map(|entry| relative(entry.path())).collect();
    let listing = Listing::of(&paths.iter().map(String::as_str).collect::<Vec<_>>())
        .ok_or_else(|| files::failure(root, NO_DATA_DIRECTORY))?;
    let mut directory = DataDirectory::new(&listing);
    for (index, entry) in listing.wanted {
        let file = File::open(found[index].path());
        directory.put(entry, file.and_then(|file| files::read_past(file, Limit::DOCUMENT)));
    }
    Ok(directory)
}

/// A zip file's table is at its end, so all of it is needed.
pub fn unzip(mut head: Vec<u8>, rest: impl Read) -> Result<DataDirectory> {
    const LARGEST: u64 = 1 << 30;
    rest.take(LARGEST).read_to_end(&mut head)?;
    Ok(DataDirectory::unzip(&head)?)
}
