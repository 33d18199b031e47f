//! Counts the hosts in tables, exports and folders of requests.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;

use super::args::Counting;
use super::{files, requests};
use crate::error::Limit;
use crate::fleet::{Summary, Survey, Tally, may_be_list};
use crate::read::host_table::HostList;

pub fn summarise(survey: &Survey, paths: &[PathBuf], counting: &Counting) -> Result<Summary> {
    let mut tally = Tally::new(Some(counting.active_days).filter(|&days| days > 0));
    let mut of_requests = Vec::new();
    for path in paths {
        let is_folder = !files::is_standard_input(path)
            && path.metadata().map_err(|error| files::failure(path, error))?.is_dir();
        if !is_folder && may_be_list(&path.file_name().unwrap_or_default().to_string_lossy()) {
            count_file(survey, path, &mut tally)?;
        } else {
            of_requests.push(path.as_path());
        }
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(counting.threads.map_or(0, usize::from))
        .build()?;
    pool.install(|| requests::count(survey, &of_requests, &mut tally));
    Ok(Summary::new(survey, tally, counting.host_ids).if_any_input()?)
}

/// A table, an export or a request. It may be a pipe, so it is opened only once.
fn count_file(survey: &Survey, path: &Path, tally: &mut Tally) -> Result<()> {
    let name = files::label(path);
    let failure = |error| files::failure(path, error);
    let mut file = files::open(path)?;
    let mut piece = Vec::new();
    file.by_ref().take(HostList::HEAD as u64).read_to_end(&mut piece).map_err(failure)?;
    let list = HostList::starting_with(&piece).map_err(|error| error.within(&name))?;
    let Some(mut list) = list else {
        file.take(Limit::DOCUMENT.max as u64).read_to_end(&mut piece).map_err(failure)?;
        let modified = path.metadata().map_or(0, |metadata| requests::modified(&metadata));
        let examined = survey.examine_request(&piece);
        tally.add_request(&name, modified, examined);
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
