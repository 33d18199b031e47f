//! Counts each host once. The result does not depend on the order in which files arrive.

use std::collections::BTreeMap;

use super::Profile;
use crate::error::Result;
use crate::read::{Identity, Recency};

/// Compared field by field, so that the greatest is the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    recency: Recency,
    modified: u64,
    pub file: Box<str>,
    pub host_id: Option<i64>,
    pub profile: usize,
}

#[derive(Default)]
pub struct Tally {
    /// Each distinct profile, with its number.
    pub(super) profiles: BTreeMap<Profile, usize>,
    by_id: BTreeMap<i64, Entry>,
    without_id: Vec<Entry>,
    pub(super) requests: usize,
    pub(super) unreadable: BTreeMap<String, String>,
    pub skipped: usize,
}

impl Tally {
    /// `modified` breaks a tie between requests that do not tell which is newer.
    pub fn add(&mut self, file: &str, modified: u64, examined: Result<(Identity, Profile)>) {
        let (identity, profile) = match examined {
            Ok(found) => found,
            Err(error) => {
                self.unreadable.insert(file.to_owned(), error.to_string());
                return;
            }
        };
        self.requests += 1;
        let count = self.profiles.len();
        let profile = *self.profiles.entry(profile).or_insert(count);
        let entry = Entry {
            recency: identity.recency,
            modified,
            file: file.into(),
            host_id: identity.host_id,
            profile,
        };
        match identity.host_id {
            Some(id) if self.by_id.get(&id).is_some_and(|known| *known > entry) => {}
            Some(id) => {
                self.by_id.insert(id, entry);
            }
            None => self.without_id.push(entry),
        }
    }

    pub(super) fn hosts(&self) -> impl Iterator<Item = &Entry> {
        self.by_id.values().chain(&self.without_id)
    }
}
