//! Writing a file without destroying another, and without ever leaving half of one.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow};
use tempfile::NamedTempFile;

use super::files::failure;

/// Puts `new` in the place of a file that still holds `old`, in one step. Whoever could read the
/// old file can read the new one, and a symbolic link is followed.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    swap(path, old, new, |_| Ok(())).map_err(|error| failure(path, format!("not changed: {error}")))
}

/// The same, and the old file stays beside the new under the name that is returned.
pub fn replace_and_keep(path: &Path, old: &[u8], new: &[u8]) -> Result<PathBuf> {
    // A project's app can plant a link in the data directory, and this may run as root.
    let checked_keep = |target: &Path| match target.file_name() == path.file_name() {
        true => keep(target),
        false => Err(io::Error::other("it is a link to a file of another name")),
    };
    swap(path, old, new, checked_keep)
        .map_err(|error| failure(path, format!("not changed: {error}")))
}

/// Under a second name, so that it is the very file, with its owner and mode.
fn keep(target: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let kept = target.with_added_extension(format!("old{number}"));
        match fs::hard_link(target, &kept) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(because("the old file cannot be kept beside it", &error)),
            Ok(()) => return Ok(kept),
        }
    }
}

/// Holds signals back until `work` is done, so that Ctrl-C leaves no draft behind.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let outcome = work();
    #[cfg(unix)]
    let _ = before.and_then(|mask| mask.thread_set_mask());
    outcome
}

/// Makes a file where there is none, in one step.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    create_with(path, bytes, |_| {})
}

/// Makes one for whoever owns the folder, so that root leaves no file that the client cannot change.
pub fn create_for_owner(path: &Path, bytes: &[u8]) -> Result<()> {
    create_with(path, bytes, |_draft| {
        // Only root may give a file away. Anybody else's is readable as any new file of theirs.
        #[cfg(unix)]
        let _ = fs::metadata(folder_of(path)).and_then(|folder| unix::copy_owner(&folder, _draft));
    })
}

fn create_with(path: &Path, bytes: &[u8], prepare: impl FnOnce(&File)) -> Result<()> {
    let write = || -> io::Result<()> {
        // Unlike a temporary file, it gets the permissions of any new file.
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(path), |name: &Path| File::create_new(name))?;
        draft.write_all(bytes)?;
        prepare(draft.as_file());
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        Ok(())
    };
    write().map_err(|error| failure(path, format!("not written: {error}")))
}

fn swap<T>(
    path: &Path,
    old: &[u8],
    new: &[u8],
    just_before: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    check_replaceable(&target, &metadata)?;
    let mut draft = NamedTempFile::new_in(folder_of(&target))
        .map_err(|error| because("no new file can be made in its folder", &error))?;
    if cfg!(target_os = "macos") {
        // There an ACL is no extended attribute, but a copy has it.
        fs::copy(&target, draft.path())?;
        draft.as_file().set_len(0)?;
    }
    draft.write_all(new)?;
    #[cfg(unix)]
    {
        unix::copy_owner(&metadata, draft.as_file())?;
        unix::copy_attributes(&target, draft.path())
            .map_err(|error| because("its ACL or extended attributes cannot be kept", &error))?;
    }
    // Last, because a new owner or ACL changes the mode.
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    if !holds(&target, old)? {
        return Err(io::Error::other("it was edited during this run. Run the command again"));
    }
    let outcome = just_before(&target)?;
    draft.persist(target)?;
    Ok(outcome)
}

fn check_replaceable(target: &Path, metadata: &Metadata) -> io::Result<()> {
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // A rename asks only the folder for permission, so the file is asked here.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(target)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return Err(io::Error::other("it has another hard link, which would keep the old text"));
    }
    Ok(())
}

fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let mut found = Vec::new();
    File::open(path)?.take(bytes.len() as u64 + 1).read_to_end(&mut found)?;
    Ok(found == bytes)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

fn because(what: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("{what}: {}", cause.kind()))
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsString;
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
        let now = to.metadata()?;
        if (now.uid(), now.gid()) == (from.uid(), from.gid()) {
            return Ok(());
        }
        fchown(to, Some(from.uid()), Some(from.gid())).map_err(|_| {
            io::Error::other("its owner and group cannot be kept. Run the command as its owner")
        })
    }

    /// On Linux these include the ACL and the SELinux label.
    pub fn copy_attributes(from: &Path, to: &Path) -> io::Result<()> {
        let wanted = attribute_names(from)?;
        // A new file inherits its folder's default ACL.
        for name in attribute_names(to)? {
            if name == "system.posix_acl_access" && !wanted.contains(&name) {
                xattr::remove(to, name)?;
            }
        }
        for name in wanted {
            // Setting a label can be forbidden even where it changes nothing.
            if let Some(value) = xattr::get(from, &name)?
                && xattr::get(to, &name)?.as_ref() != Some(&value)
            {
                xattr::set(to, &name, &value)?;
            }
        }
        Ok(())
    }

    fn attribute_names(path: &Path) -> io::Result<Vec<OsString>> {
        match xattr::list(path) {
            Ok(names) => Ok(names.collect()),
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }
}

#[test]
fn a_file_that_was_edited_since_it_was_read_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("spec.xml");
    for edited in ["odd", "old and more", ""] {
        fs::write(&file, edited).unwrap();
        let refusal = replace(&file, b"old", b"new").unwrap_err().to_string();
        assert!(refusal.contains("edited during this run"), "{refusal}");
        assert_eq!(fs::read_to_string(&file).unwrap(), edited);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
