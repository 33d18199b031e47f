//! Counts folders of saved requests, on several threads.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use indicatif::ProgressBar;
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Limit, Result};
use crate::fleet::{Profile, Survey, Tally, may_be_request};
use crate::read::Identity;

/// Files that a thread takes at once, so that threads seldom wait for each other.
const BATCH: usize = 64;
/// Most requests fit into this many bytes.
const USUAL_SIZE: usize = 64 << 10;

enum Found {
    Request {
        path: PathBuf,
        name: String,
    },
    OtherFile,
    /// The walk could not get at it.
    Inaccessible {
        name: String,
        cause: String,
    },
}

enum Examined {
    Read { name: String, modified: u64, outcome: Result<(Identity, Profile)> },
    Unreadable { name: String, cause: String },
}

/// The files in `taken` are counted elsewhere.
pub fn count(survey: &Survey, paths: &[PathBuf], taken: &[PathBuf], tally: &mut Tally) {
    let (progress, wants_traits) = (progress_bar(paths), tally.wants_traits());
    let tally = Mutex::new(tally);
    let mut found = walk(paths, taken);
    let batches = std::iter::from_fn(|| {
        let batch: Vec<_> = found.by_ref().take(BATCH).collect();
        (!batch.is_empty()).then_some(batch)
    });
    batches.par_bridge().for_each(|batch| {
        let size = batch.len();
        let mut buffer = Vec::with_capacity(USUAL_SIZE);
        let examined: Vec<_> = batch
            .into_iter()
            .filter_map(|found| examine(survey, found, wants_traits, &mut buffer))
            .collect();
        let mut tally = tally.lock().unwrap_or_else(PoisonError::into_inner);
        tally.skipped += size - examined.len();
        for one in examined {
            match one {
                Examined::Read { name, modified, outcome } => {
                    tally.add_request(&name, modified, outcome)
                }
                Examined::Unreadable { name, cause } => tally.add_failure(&name, cause),
            }
        }
        progress.inc(size as u64);
    });
    progress.finish_and_clear();
}

fn walk(paths: &[PathBuf], taken: &[PathBuf]) -> impl Iterator<Item = Found> + Send {
    paths.iter().flat_map(move |root| {
        let is_free = move |entry: &DirEntry| taken.iter().all(|path| path != entry.path());
        let entries = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_free);
        entries.filter_map(|entry| sort(root, entry))
    })
}

fn sort(root: &Path, entry: std::result::Result<DirEntry, walkdir::Error>) -> Option<Found> {
    match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if is_request(&entry) => {
            Some(Found::Request { name: name(root, entry.path()), path: entry.into_path() })
        }
        Ok(_) => Some(Found::OtherFile),
        // A link back up leads to nothing that is not seen anyway.
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => Some(Found::Inaccessible {
            name: name(root, error.path().unwrap_or(root)),
            cause: error.io_error().map_or_else(|| error.to_string(), ToString::to_string),
        }),
    }
}

/// As in the page, it starts at what the user gave. The path above that can hold their name.
fn name(root: &Path, path: &Path) -> String {
    let above = root.parent().unwrap_or(root);
    path.strip_prefix(above).unwrap_or(path).to_string_lossy().into_owned()
}

/// What the user names is taken, whatever it is called.
fn is_request(entry: &DirEntry) -> bool {
    entry.depth() == 0
        || entry.file_type().is_file() && may_be_request(&entry.file_name().to_string_lossy())
}

fn examine(
    survey: &Survey,
    found: Found,
    wants_traits: bool,
    buffer: &mut Vec<u8>,
) -> Option<Examined> {
    let (path, name) = match found {
        Found::Request { path, name } => (path, name),
        Found::OtherFile => return None,
        Found::Inaccessible { name, cause } => return Some(Examined::Unreadable { name, cause }),
    };
    Some(match read(&path, buffer) {
        Ok(modified) => {
            Examined::Read { name, modified, outcome: survey.examine_request(buffer, wants_traits) }
        }
        Err(error) => Examined::Unreadable { name, cause: error.to_string() },
    })
}

/// Fills `buffer` and gives the time of the file's last change.
fn read(path: &Path, buffer: &mut Vec<u8>) -> io::Result<u64> {
    let file = File::open(path)?;
    let modified = modified(&file.metadata()?);
    buffer.clear();
    file.take(Limit::DOCUMENT.max as u64 + 1).read_to_end(buffer)?;
    Ok(modified)
}

/// In microseconds since 1970, or 0 if that is not known.
pub fn modified(metadata: &Metadata) -> u64 {
    let since_1970 = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.map_or(0, |time| time.as_micros() as u64)
}

/// Only a terminal gets a bar, and only then are the files counted first.
fn progress_bar(paths: &[PathBuf]) -> ProgressBar {
    let bar = ProgressBar::no_length();
    if !bar.is_hidden() {
        bar.set_length(walk(paths, &[]).count() as u64);
    }
    bar
}
