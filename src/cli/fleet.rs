//! `schedlens fleet`: streams files through all cores.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::WalkDir;

use super::args::{Fleet, FleetFormat, Project};
use super::files;
use crate::error::{Error, Limit, Result};
use crate::fleet::{Summary, Survey, Tally, may_be_request};
use crate::report::render;
use crate::source::inflated;
use crate::{Classifier, Format};

/// Files that a thread takes at once, so that threads seldom wait for each other.
const BATCH: usize = 64;

pub fn run(arguments: &Fleet) -> Result<u8> {
    let project = &arguments.project;
    let classifier = |project: &Project| Classifier::new(&files::project_input(project)?);
    let before = (arguments.against.is_some() || arguments.against_server.is_some()).then(|| {
        let spec = arguments.against.clone().or(project.spec.clone());
        classifier(&Project {
            spec,
            server: arguments.against_server.or(project.server),
            ..project.clone()
        })
    });
    let survey = Survey::new(classifier(project)?, before.transpose()?);
    if let Some((path, error)) =
        arguments.paths.iter().find_map(|path| Some((path, path.metadata().err()?)))
    {
        return Err(files::failure(path, error));
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build();
    let tally = pool
        .map_err(|error| Error::io(error.to_string()))?
        .install(|| tally(&survey, &arguments.paths));
    let summary = Summary::new(&survey, &tally, arguments.host_ids);
    drop(tally);
    if summary.hosts + summary.unreadable == 0 {
        return Err(Error::wrong_kind(
            "no request was found. Expected files such as 4711_1_sched_request.xml, which a server keeps in debug_req_reply_dir",
        ));
    }
    match arguments.format {
        FleetFormat::Text => files::print(&render::blocks(&summary.blocks(), Format::Text, true)),
        FleetFormat::Json => files::print(&render::json(&summary)),
        FleetFormat::Csv => files::print_with(|out| summary.write_csv(out)),
    }?;
    Ok(u8::from(summary.blocks_deployment() || summary.hosts == 0))
}

enum Found {
    Request(PathBuf),
    Other,
    Unlisted(PathBuf, String),
}

fn walk(paths: &[PathBuf]) -> impl Iterator<Item = Found> + Send {
    paths.iter().flat_map(WalkDir::new).filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        // A file that was named is tried whatever it is called.
        Ok(entry)
            if entry.depth() == 0
                || may_be_request(&entry.file_name().to_string_lossy())
                    && (entry.file_type().is_file() || entry.path().is_file()) =>
        {
            Some(Found::Request(entry.into_path()))
        }
        Ok(_) => Some(Found::Other),
        Err(error) => Some(Found::Unlisted(
            error.path().unwrap_or(Path::new("")).to_owned(),
            error.to_string(),
        )),
    })
}

/// Fills `buffer` and gives the time of the file's last change.
fn read(path: &Path, buffer: &mut Vec<u8>) -> std::io::Result<u64> {
    let file = File::open(path)?;
    let modified =
        file.metadata()?.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    buffer.clear();
    file.take(Limit::DOCUMENT.max as u64 + 1).read_to_end(buffer)?;
    Ok(modified.map_or(0, |time| time.as_micros() as u64))
}

fn tally(survey: &Survey, paths: &[PathBuf]) -> Tally {
    let progress = progress_bar(paths);
    let (tally, mut found) = (Mutex::new(Tally::default()), walk(paths));
    let batches = std::iter::from_fn(|| {
        Some(found.by_ref().take(BATCH).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
    });
    batches.par_bridge().for_each(|batch| {
        let (mut buffer, size) = (Vec::with_capacity(1 << 16), batch.len());
        let examine = |found: Found| match found {
            Found::Other => None,
            Found::Unlisted(path, cause) => Some((path, 0, Err(Error::io(cause)))),
            Found::Request(path) => Some(match read(&path, &mut buffer) {
                Ok(modified) => {
                    (path, modified, inflated(&buffer).and_then(|request| survey.examine(&request)))
                }
                Err(error) => (path, 0, Err(Error::io(error.to_string()))),
            }),
        };
        let examined: Vec<_> = batch.into_iter().filter_map(examine).collect();
        let mut tally = tally.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        tally.skipped += size - examined.len();
        for (path, modified, outcome) in examined {
            tally.add(&path.to_string_lossy(), modified, outcome);
        }
        progress.inc(size as u64);
    });
    progress.finish_and_clear();
    tally.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Only a terminal gets a bar, and only then are the files counted first.
fn progress_bar(paths: &[PathBuf]) -> indicatif::ProgressBar {
    let bar = indicatif::ProgressBar::no_length();
    if !bar.is_hidden() {
        bar.set_length(walk(paths).count() as u64);
    }
    bar
}
