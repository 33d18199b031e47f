//! Counts the hosts in tables, exports and folders of requests.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use indicatif::ProgressBar;
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::WalkDir;

use super::args::Counting;
use super::files;
use crate::error::{Error, Limit, Result};
use crate::fleet::{Summary, Survey, Tally, may_be_list, may_be_request};
use crate::read::host_table::HostList;
use crate::source::inflated;

/// Files that a thread takes at once, so that threads seldom wait for each other.
const BATCH: usize = 64;

pub fn summarise(survey: &Survey, paths: &[PathBuf], counting: &Counting) -> Result<Summary> {
    let mut tally = Tally::new(Some(counting.active_days).filter(|&days| days > 0));
    let mut of_requests = Vec::new();
    for path in paths {
        let is_folder = path.as_os_str() != "-"
            && path.metadata().map_err(|error| files::failure(path, error))?.is_dir();
        if !is_folder && may_be_list(&path.file_name().unwrap_or_default().to_string_lossy()) {
            count_file(survey, path, &mut tally)?;
        } else {
            of_requests.push(path.as_path());
        }
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(counting.threads.map_or(0, usize::from))
        .build();
    let pool = pool.map_err(|error| Error::io(error.to_string()))?;
    pool.install(|| count_requests(survey, &of_requests, &mut tally));
    Summary::new(survey, tally, counting.host_ids).if_any_input()
}

/// A table, an export or a request. It may be a pipe, so it is opened only once.
fn count_file(survey: &Survey, path: &Path, tally: &mut Tally) -> Result<()> {
    let (name, failure) = (path.to_string_lossy(), |error| files::failure(path, error));
    let (mut file, mut piece) = (files::open(path)?, Vec::new());
    file.by_ref().take(HostList::HEAD as u64).read_to_end(&mut piece).map_err(failure)?;
    let Some(mut list) = HostList::starting_with(&piece).map_err(|error| error.within(&name))?
    else {
        file.take(Limit::DOCUMENT.max as u64).read_to_end(&mut piece).map_err(failure)?;
        let modified = path.metadata().map_or(0, |metadata| modified(&metadata));
        tally.add_request(
            &name,
            modified,
            inflated(&piece).and_then(|request| survey.examine_request(&request)),
        );
        return Ok(());
    };
    let progress = ProgressBar::new(path.metadata().map_or(0, |metadata| metadata.len()));
    let mut outcome = Ok(());
    while !piece.is_empty() && outcome.is_ok() {
        outcome = list.push(&piece, &mut |row| tally.add_row(survey, row));
        progress.inc(piece.len() as u64);
        piece.clear();
        file.by_ref().take(HostList::HEAD as u64).read_to_end(&mut piece).map_err(failure)?;
    }
    progress.finish_and_clear();
    if let Err(error) = outcome.and_then(|()| list.finish(&mut |row| tally.add_row(survey, row))) {
        tally.add_failure(&name, &error);
    }
    Ok(())
}

enum Found {
    Request(PathBuf),
    Other,
    Unlisted(PathBuf, String),
}

fn walk(paths: &[&Path]) -> impl Iterator<Item = Found> + Send {
    let entries = paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true));
    entries.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => {
            let is_request =
                entry.file_type().is_file() && may_be_request(&entry.file_name().to_string_lossy());
            Some(if is_request || entry.depth() == 0 {
                Found::Request(entry.into_path())
            } else {
                Found::Other
            })
        }
        // A link back up leads to nothing that is not seen anyway.
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Some(Found::Unlisted(error.path().unwrap_or(Path::new("")).to_owned(), cause))
        }
    })
}

fn modified(metadata: &std::fs::Metadata) -> u64 {
    let since_1970 = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_1970.map_or(0, |time| time.as_micros() as u64)
}

/// Fills `buffer` and gives the time of the file's last change.
fn read(path: &Path, buffer: &mut Vec<u8>) -> io::Result<u64> {
    let file = File::open(path)?;
    let modified = modified(&file.metadata()?);
    buffer.clear();
    file.take(Limit::DOCUMENT.max as u64 + 1).read_to_end(buffer)?;
    Ok(modified)
}

fn count_requests(survey: &Survey, paths: &[&Path], tally: &mut Tally) {
    let progress = progress_bar(paths);
    let (tally, mut found) = (Mutex::new(tally), walk(paths));
    let batches = std::iter::from_fn(|| {
        Some(found.by_ref().take(BATCH).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
    });
    batches.par_bridge().for_each(|batch| {
        let (mut buffer, size) = (Vec::with_capacity(1 << 16), batch.len());
        let examine = |found: Found| match found {
            Found::Other => None,
            Found::Unlisted(path, cause) => Some((path, 0, Err(Error::io(cause)))),
            Found::Request(path) => Some(match read(&path, &mut buffer) {
                Ok(modified) => (
                    path,
                    modified,
                    inflated(&buffer).and_then(|request| survey.examine_request(&request)),
                ),
                Err(error) => (path, 0, Err(Error::io(error.to_string()))),
            }),
        };
        let examined: Vec<_> = batch.into_iter().filter_map(examine).collect();
        let mut tally = tally.lock().unwrap_or_else(PoisonError::into_inner);
        tally.skipped += size - examined.len();
        for (path, modified, outcome) in examined {
            tally.add_request(&path.to_string_lossy(), modified, outcome);
        }
        progress.inc(size as u64);
    });
    progress.finish_and_clear();
}

/// Only a terminal gets a bar, and only then are the files counted first.
fn progress_bar(paths: &[&Path]) -> ProgressBar {
    let bar = ProgressBar::no_length();
    if !bar.is_hidden() {
        bar.set_length(walk(paths).count() as u64);
    }
    bar
}
