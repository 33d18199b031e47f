//! Many hosts and whole projects, through the command.

mod advice;
mod check;
mod day;
mod failures;
mod gate;
mod huge_log;
mod project;
mod requests;
mod spreadsheets;
mod tables;

use serde_json::Value;

use crate::common::command::run;

const DAY_FILES: &str = "--spec day/plan_class_spec.xml --app-versions day/app-versions.tsv";

fn summary(words: &str) -> Value {
    let (_, printed, error) = run(&format!("fleet {words} --format json"));
    serde_json::from_str(&printed).unwrap_or_else(|_| panic!("{error}"))
}

fn ids(entry: &Value) -> std::collections::BTreeSet<u64> {
    entry["host_ids"].as_array().unwrap().iter().map(|id| id.as_u64().unwrap()).collect()
}

/// Lives until it is dropped. Its path has no space.
fn scratch_file(bytes: impl AsRef<[u8]>) -> (tempfile::NamedTempFile, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let path = file.path().to_str().unwrap().to_owned();
    (file, path)
}

fn inflated(relative: &str) -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(&crate::common::bytes(relative)[..]))
        .unwrap()
}
