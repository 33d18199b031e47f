//! Reads a fleet's files piece by piece, between which the page stays alive.

use crate::error::{Limit, Result};
use crate::fleet::{Source, Summary, Survey, Tally, may_be_list, may_be_request};
use crate::web::browser::Picked;

const PIECE: u64 = 256 << 10;

/// Is told the share that is done, and says whether to go on.
pub type Progress<'a> = &'a dyn Fn(f64) -> bool;

/// With no files, the simulated hosts stand in.
pub async fn summarise(
    mut survey: Survey,
    files: &[Picked],
    active_days: Option<u32>,
    progress: Progress<'_>,
) -> Result<Summary> {
    if files.is_empty() {
        return Ok(Summary::new(&survey, Tally::of_simulated_hosts(&survey), false));
    }
    let (mut records, mut hosts) = (Vec::new(), Vec::new());
    for picked in files {
        let is_record = source_of(picked).await?.is_some_and(|source| !source.lists_hosts());
        if is_record { &mut records } else { &mut hosts }.push(picked);
    }
    let tally = count(&survey, &[records, hosts.clone()].concat(), active_days, progress).await?;
    let mut summary = Summary::new(&survey, tally, false).if_any_input()?;
    if survey.prepare_trials(&summary) {
        summary.add_advice(&survey, count(&survey, &hosts, active_days, progress).await?);
    }
    Ok(summary)
}

fn is_in_folder(picked: &Picked) -> bool {
    picked.path.contains('/')
}

/// As in the command: a file that was picked by itself is tried whatever it is called.
async fn source_of(picked: &Picked) -> Result<Option<Source>> {
    if !may_be_list(&picked.file.name(), is_in_folder(picked)) {
        return Ok(None);
    }
    let head = picked.read_part(0, Source::HEAD as u64).await.unwrap_or_default();
    Source::starting_with(&head).map_err(|error| error.within(&picked.path))
}

async fn count(
    survey: &Survey,
    files: &[&Picked],
    active_days: Option<u32>,
    progress: Progress<'_>,
) -> Result<Tally> {
    let mut tally = Tally::new(active_days);
    for (done, picked) in files.iter().enumerate() {
        let overall = |share: f64| progress((done as f64 + share) / files.len() as f64);
        if !overall(0.0) {
            break;
        }
        if let Some(source) = source_of(picked).await? {
            stream(source, picked, survey, &mut tally, &overall).await?;
        } else if is_in_folder(picked) && !may_be_request(&picked.file.name()) {
            tally.skipped += 1;
        } else {
            match picked.read_part(0, Limit::DOCUMENT.max as u64 + 1).await {
                Ok(bytes) => {
                    let examined = survey.examine_request(&bytes, tally.wants_traits());
                    tally.add_request(&picked.path, picked.modified(), examined);
                }
                Err(error) => tally.add_failure(&picked.path, error),
            }
        }
    }
    Ok(tally)
}

async fn stream(
    mut source: Source,
    picked: &Picked,
    survey: &Survey,
    tally: &mut Tally,
    progress: Progress<'_>,
) -> Result<()> {
    let (size, mut start, mut pushed) = (picked.file.size(), 0, Ok(()));
    while start < size && pushed.is_ok() && progress(start as f64 / size as f64) {
        pushed = source.push(&picked.read_part(start, PIECE).await?, survey, tally);
        start += PIECE;
    }
    source.finish(&picked.path, pushed, survey, tally);
    Ok(())
}
