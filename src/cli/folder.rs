//! Reads a project's folder, and opens nothing in it but what the core asks for.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::files;
use crate::error::Limit;
use crate::read::Folder;

pub fn read(root: &Path, lacks_programs: bool) -> Result<Folder> {
    if !root.metadata().map_err(|error| files::failure(root, error))?.is_dir() {
        return Err(files::failure(root, "this is a file, and a project's folder is expected"));
    }
    let mut folder = Folder { lacks_programs, ..Folder::default() };
    for tree in [Folder::APPS, Folder::BUDA_APPS] {
        list(root, tree, &mut folder)?;
    }
    let exists = |name: &&str| root.join(name).symlink_metadata().is_ok();
    let top = Folder::TOP_FILES.into_iter().filter(exists);
    let of_apps = folder.listing.iter().map(String::as_str).filter(|path| Folder::needs(path));
    for path in top.chain(of_apps) {
        folder.files.insert(path.to_owned(), files::read(&root.join(path), Limit::SPEC)?);
    }
    folder.checked().map_err(|error| files::failure(root, error))
}

fn list(root: &Path, tree: &str, folder: &mut Folder) -> Result<()> {
    let relative = |entry: &DirEntry| {
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if entry.file_type().is_dir() { path + "/" } else { path }
    };
    let walk = WalkDir::new(root.join(tree)).follow_links(true);
    for entry in walk.into_iter().filter_entry(|entry| Folder::lists(&relative(entry))) {
        match entry {
            Ok(entry) => _ = folder.listing.insert(relative(&entry)),
            Err(error) if error.loop_ancestor().is_some() => {}
            // There is no such tree, or a link leads nowhere.
            Err(error)
                if error.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
