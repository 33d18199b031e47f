//! Counts each host once. The result does not depend on the order in which requests arrive.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Survey;
use super::contacts::{Contacts, DAY};
use super::failures::Results;
use super::observed::Log;
use super::profile::{Hardware, Outcome, Profile};
use super::summary::BadFile;
use super::traits::Traits;
use crate::case::gallery::gallery;
use crate::error::Result;
use crate::read::host_table::Row;
use crate::read::{Identity, Recency};
use crate::source::Sorting;

pub const ACTIVE_DAYS: u32 = 30;

/// The numbers of a profile's halves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    pub hardware: u32,
    pub outcome: u32,
}

/// Compared field by field, so that the greatest is the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    recency: Recency,
    modified: u64,
    name: Box<str>,
    kind: Kind,
}

/// A row of a table or an export. There may be millions, so this is small.
struct Listed {
    /// 0 without a column for it.
    id: i64,
    /// The greatest number without a column for it, so that the host counts as active.
    last_contact: u32,
    credit: f32,
    kind: Kind,
}

pub(super) struct Counted<'a> {
    pub id: Option<i64>,
    /// Of its request's file, or of a simulated host.
    pub name: Option<&'a str>,
    pub credit: f64,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Tally {
    /// Each distinct half of a profile, with its number.
    pub(super) hardware: BTreeMap<Hardware, u32>,
    pub(super) outcomes: BTreeMap<Outcome, u32>,
    by_id: BTreeMap<i64, Request>,
    without_id: Vec<Request>,
    listed: Vec<Listed>,
    /// `None` counts every row.
    pub(super) active_days: Option<u32>,
    contacts: Contacts,
    pub(super) is_simulated: bool,
    pub(super) requests: usize,
    pub(super) rows: usize,
    pub(super) inactive_rows: usize,
    pub(super) undated_rows: usize,
    pub(super) future_rows: usize,
    pub(super) damaged_rows: usize,
    pub(super) unreadable: Vec<BadFile>,
    /// A folder, file or table could not be read, so hosts are missing in unknown numbers.
    pub(super) is_partial: bool,
    pub skipped: usize,
    /// How many rows hold something else in each column.
    pub(super) unreadable_cells: BTreeMap<&'static str, usize>,
    pub(super) log: Option<Log>,
    pub(super) results: Option<Results>,
    /// Of the hosts that those two name, active or not.
    pub(super) traits: BTreeMap<i64, Traits>,
}

impl Tally {
    /// A row counts if its last contact is at most this many days before the data ends.
    pub fn new(active_days: Option<u32>) -> Self {
        Self { active_days, ..Self::default() }
    }

    pub fn of_simulated_hosts(survey: &Survey) -> Self {
        let mut tally = Self { is_simulated: true, ..Self::default() };
        for simulated in gallery() {
            let kind = tally.kind_of(survey.examine(simulated.host.clone(), false));
            let name = simulated.name.as_str().into();
            tally.without_id.push(Request { recency: Recency::default(), modified: 0, name, kind });
        }
        tally
    }

    /// Whether there is a log or a result table to join the hosts to.
    pub fn wants_traits(&self) -> bool {
        self.log.is_some() || self.results.is_some()
    }

    fn is_named(&self, id: i64) -> bool {
        self.log.as_ref().is_some_and(|log| log.hosts.contains_key(&id))
            || self.results.as_ref().is_some_and(|results| results.hosts.contains(id))
    }

    /// `modified` breaks a tie between requests that do not tell which is newer.
    pub fn add_request(
        &mut self,
        file: &str,
        modified: u64,
        examined: Result<(Identity, Profile)>,
    ) {
        let (identity, mut profile) = match examined {
            Ok(found) => found,
            Err(error) => {
                self.unreadable.push(BadFile { file: file.to_owned(), cause: error.to_string() });
                return;
            }
        };
        self.requests += 1;
        let traits = profile.traits.take();
        let kind = self.kind_of(profile);
        let request = Request { recency: identity.recency, modified, name: file.into(), kind };
        match identity.host_id {
            Some(id) => {
                if self.by_id.get(&id).is_none_or(|known| *known <= request) {
                    self.by_id.insert(id, request);
                    self.traits.extend(traits.filter(|_| self.is_named(id)).map(|own| (id, *own)));
                }
            }
            None => self.without_id.push(request),
        }
    }

    /// `None` is a damaged row.
    pub fn add_row(&mut self, survey: &Survey, row: Option<&Row>) {
        let Some(row) = row else {
            self.damaged_rows += 1;
            return;
        };
        if !row.is_of_host() {
            return;
        }
        self.rows += 1;
        row.unreadable_columns()
            .for_each(|name| *self.unreadable_cells.entry(name).or_default() += 1);
        let named = row.id().filter(|&id| self.is_named(id));
        match row.last_contact() {
            Some(time) => self.contacts.add(time),
            None => self.undated_rows += 1,
        }
        let last_contact = row.last_contact().unwrap_or(u32::MAX);
        // A row that is too old already will stay so, and need not be examined.
        if named.is_none() && last_contact < self.earliest_active(self.contacts.earliest_present())
        {
            self.inactive_rows += 1;
            return;
        }
        match survey.examine_row(row, named.is_some()) {
            Ok(mut profile) => {
                if let Some((id, traits)) = named.zip(profile.traits.take()) {
                    self.traits.entry(id).or_insert(*traits);
                }
                let listed = Listed {
                    id: row.id().unwrap_or_default(),
                    last_contact,
                    credit: row.recent_credit().unwrap_or_default(),
                    kind: self.kind_of(profile),
                };
                self.listed.push(listed);
            }
            Err(_) => self.damaged_rows += 1,
        }
    }

    /// A file or folder could not be read, or a table or an export broke off.
    pub fn add_failure(&mut self, file: &str, error: impl ToString) {
        self.is_partial = true;
        self.unreadable.push(BadFile { file: file.to_owned(), cause: error.to_string() });
    }

    fn earliest_active(&self, present: u32) -> u32 {
        self.active_days.map_or(0, |days| present.saturating_sub(days.saturating_mul(DAY)))
    }

    fn kind_of(&mut self, profile: Profile) -> Kind {
        Kind {
            hardware: number(&mut self.hardware, profile.hardware),
            outcome: number(&mut self.outcomes, profile.outcome),
        }
    }

    /// Drops the rows that turned out too old, and all but the newest of each host.
    pub(super) fn close(&mut self) {
        self.unreadable.order_by(Ord::cmp);
        let present = self.contacts.present();
        self.future_rows = present.future_contacts;
        let earliest = self.earliest_active(present.time);
        let before = self.listed.len();
        self.listed.retain(|row| row.last_contact >= earliest);
        self.inactive_rows += before - self.listed.len();
        self.listed.sort_unstable_by_key(|row| (row.id, Reverse(row.last_contact), row.kind));
        self.listed.dedup_by(|row, newer| row.id == newer.id && row.id != 0);
    }

    /// Once closed. A request tells more than a row of the same host, which only adds the credit.
    pub(super) fn hosts(&self) -> impl Iterator<Item = Counted<'_>> {
        let listed =
            self.listed.iter().filter(|row| !self.by_id.contains_key(&row.id)).map(|row| Counted {
                id: (row.id != 0).then_some(row.id),
                name: None,
                credit: row.credit.into(),
                kind: row.kind,
            });
        let with_id = self.by_id.iter().map(|(&id, request)| {
            let row = self.listed.binary_search_by_key(&id, |row| row.id);
            let credit = row.map_or(0.0, |index| self.listed[index].credit.into());
            Counted { id: Some(id), credit, ..request.counted() }
        });
        listed.chain(with_id).chain(self.without_id.iter().map(Request::counted))
    }
}

impl Request {
    fn counted(&self) -> Counted<'_> {
        Counted { id: None, name: Some(&self.name), credit: 0.0, kind: self.kind }
    }
}

/// The number that the value has, or else the next free one.
fn number<T: Ord>(known: &mut BTreeMap<T, u32>, value: T) -> u32 {
    let next = known.len() as u32;
    *known.entry(value).or_insert(next)
}
