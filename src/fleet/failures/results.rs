//! The result table, added up for each host and version.

use std::collections::HashMap;

use crate::read::result_table::{Ending, Fault, TaskRow};
use crate::source::prefix;

const LONGEST_NAME: usize = 80;
/// Far more than a project has. A table with more is no result table.
const MOST_VERSIONS: usize = 2000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionKey {
    pub app: String,
    pub number: i64,
    pub class: String,
}

/// One host with one version.
pub struct Score {
    pub host: i64,
    pub version: usize,
    pub successes: u32,
    pub last_success: u32,
    pub last_failure: u32,
}

pub struct Failed {
    pub workunit: i64,
    /// Its place among the scores.
    pub score: u32,
    pub fault: Fault,
}

/// Ids run on without many gaps, so a bit for each is enough.
#[derive(Default)]
pub struct IdSet(HashMap<i64, u128>);

impl IdSet {
    fn insert(&mut self, id: i64) {
        *self.0.entry(id >> 7).or_default() |= 1 << (id & 127);
    }

    pub fn contains(&self, id: i64) -> bool {
        self.0.get(&(id >> 7)).is_some_and(|bits| bits & (1 << (id & 127)) != 0)
    }
}

#[derive(Default)]
pub struct Results {
    pub versions: Vec<VersionKey>,
    pub scores: Vec<Score>,
    places: HashMap<(i64, usize), u32>,
    pub hosts: IdSet,
    pub failed: Vec<Failed>,
    /// The workunits of which a task ran to its end, and was not found invalid.
    pub finished: IdSet,
    pub rows: usize,
    pub damaged_rows: usize,
    pub rows_without_version: usize,
}

impl Results {
    /// `None` is a damaged row.
    pub fn add(&mut self, row: Option<TaskRow>) {
        self.rows += 1;
        let Some(row) = row else {
            self.damaged_rows += 1;
            return;
        };
        if matches!(row.ending, Ending::Valid | Ending::Unchecked) {
            self.finished.insert(row.workunit);
        }
        let Some(version) = self.version_of(&row) else {
            self.rows_without_version += 1;
            return;
        };
        if matches!(row.ending, Ending::Unchecked | Ending::Other) {
            return;
        }
        let place = *self.places.entry((row.host, version)).or_insert_with(|| {
            self.hosts.insert(row.host);
            self.scores.push(Score {
                host: row.host,
                version,
                successes: 0,
                last_success: 0,
                last_failure: 0,
            });
            self.scores.len() as u32 - 1
        });
        let score = &mut self.scores[place as usize];
        if let Ending::Failed(fault) = row.ending {
            score.last_failure = score.last_failure.max(row.received);
            self.failed.push(Failed { workunit: row.workunit, score: place, fault });
        } else {
            score.successes = score.successes.saturating_add(1);
            score.last_success = score.last_success.max(row.received);
        }
    }

    fn version_of(&mut self, row: &TaskRow) -> Option<usize> {
        let (number, [app, class]) =
            (row.version?, [row.app, row.plan_class].map(|name| prefix(name, LONGEST_NAME)));
        let known = self
            .versions
            .iter()
            .position(|key| key.number == number && key.class == class && key.app == app);
        if known.is_none() && self.versions.len() < MOST_VERSIONS {
            self.versions.push(VersionKey { app: app.to_owned(), number, class: class.to_owned() });
            return Some(self.versions.len() - 1);
        }
        known
    }
}
