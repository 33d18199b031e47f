//! Counts the hosts in tables, exports and folders of requests, beside logs and result tables.

use std::path::PathBuf;

use anyhow::Result;

use super::args::Counting;
use super::requests;
use super::sources::Sources;
use crate::fleet::{Summary, Survey, Tally};

pub fn summarise(survey: &mut Survey, paths: &[PathBuf], counting: &Counting) -> Result<Summary> {
    let mut sources = Sources::open(paths)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(counting.threads.map_or(0, usize::from))
        .build()?;
    let new_tally = || Tally::new(Some(counting.active_days).filter(|&days| days > 0));
    let count_hosts = |sources: &mut Sources, survey: &Survey, mut tally: Tally| -> Result<Tally> {
        sources.count_hosts(survey, &mut tally)?;
        pool.install(|| requests::count(survey, &sources.of_requests, &sources.taken, &mut tally));
        Ok(tally)
    };
    let mut tally = new_tally();
    sources.count_records(survey, &mut tally)?;
    let tally = count_hosts(&mut sources, survey, tally)?;
    let mut summary = Summary::new(survey, tally, counting.host_ids).if_any_input()?;
    if survey.prepare_trials(&summary) {
        summary.add_advice(survey, count_hosts(&mut sources, survey, new_tally())?);
    }
    Ok(summary)
}
