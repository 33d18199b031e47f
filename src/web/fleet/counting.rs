//! Reads a fleet's files piece by piece, between which the page stays alive.

use crate::error::{Limit, Result};
use crate::fleet::{Summary, Survey, Tally, may_be_list, may_be_request};
use crate::read::host_table::HostList;
use crate::web::browser::Picked;

const PIECE: u64 = 256 << 10;

/// Is told the share that is done, and says whether to go on.
pub type Progress<'a> = &'a dyn Fn(f64) -> bool;

/// With no files, the simulated hosts stand in.
pub async fn summarise(
    survey: &Survey,
    files: &[Picked],
    active_days: Option<u32>,
    progress: Progress<'_>,
) -> Result<Summary> {
    if files.is_empty() {
        return Ok(Summary::new(survey, Tally::of_simulated_hosts(survey), false));
    }
    let mut tally = Tally::new(active_days);
    for (done, picked) in files.iter().enumerate() {
        let overall = |share: f64| progress((done as f64 + share) / files.len() as f64);
        if !overall(0.0) {
            break;
        }
        // As in the command: a file that was picked by itself is tried whatever it is called.
        let is_in_folder = picked.path.contains('/');
        if !is_in_folder
            && may_be_list(&picked.path)
            && count_list(survey, picked, &mut tally, &overall).await?
        {
            continue;
        }
        if is_in_folder && !may_be_request(&picked.file.name()) {
            tally.skipped += 1;
        } else {
            match picked.read_part(0, Limit::DOCUMENT.max as u64 + 1).await {
                Ok(bytes) => tally.add_request(
                    &picked.path,
                    picked.modified(),
                    survey.examine_request(&bytes),
                ),
                Err(error) => tally.add_failure(&picked.path, error),
            }
        }
    }
    Summary::new(survey, tally, false).if_any_input()
}

/// False if the file is no table or export.
async fn count_list(
    survey: &Survey,
    picked: &Picked,
    tally: &mut Tally,
    progress: Progress<'_>,
) -> Result<bool> {
    let head = picked.read_part(0, HostList::HEAD as u64).await?;
    let Some(mut list) =
        HostList::starting_with(&head).map_err(|error| error.within(&picked.path))?
    else {
        return Ok(false);
    };
    let size = picked.file.size();
    let mut start = 0;
    let mut outcome = Ok(());
    while start < size && outcome.is_ok() && progress(start as f64 / size as f64) {
        let piece = picked.read_part(start, PIECE).await?;
        outcome = list.push(&piece, &mut |row| tally.add_row(survey, row));
        start += PIECE;
    }
    if let Err(error) = outcome.and_then(|()| list.finish(&mut |row| tally.add_row(survey, row))) {
        tally.add_failure(&picked.path, &error);
    }
    Ok(true)
}
