//! A file that is read as a stream. Its content tells what it is.

use super::{Survey, Tally};
use crate::error::Result;
use crate::read::WholeLog;
use crate::read::host_table::HostList;
use crate::read::result_table::ResultTable;
use crate::source::TextStream;

pub enum Source {
    Hosts(HostList),
    Log(WholeLog),
    Results(ResultTable),
}

impl Source {
    /// How much of a file [`Source::starting_with`] wants to see.
    pub const HEAD: usize = 64 << 10;

    /// `None` if the file is something else. `head` is only looked at, and must still be pushed.
    pub fn starting_with(head: &[u8]) -> Result<Option<Self>> {
        let start = TextStream::preview(head, Self::HEAD);
        if let Some(table) = ResultTable::starting_with(head, &start)? {
            return Ok(Some(Self::Results(table)));
        }
        if let Some(list) = HostList::starting_with(head, &start)? {
            return Ok(Some(Self::Hosts(list)));
        }
        let is_request = start.contains("<scheduler_request>");
        Ok(WholeLog::starting_with(head, &start).filter(|_| !is_request).map(Self::Log))
    }

    /// A spec is easily given in the place of hosts.
    pub fn is_spec(head: &[u8]) -> bool {
        TextStream::preview(head, Self::HEAD).contains("<plan_classes>")
    }

    /// The others must be read first, so that the tally knows of which hosts to keep more.
    pub fn lists_hosts(&self) -> bool {
        matches!(self, Self::Hosts(_))
    }

    pub fn push(&mut self, bytes: &[u8], survey: &Survey, tally: &mut Tally) -> Result<()> {
        match self {
            Self::Hosts(list) => list.push(bytes, &mut |row| tally.add_row(survey, row)),
            Self::Log(log) => {
                log.push(bytes, &mut |request| tally.log.get_or_insert_default().add(&request))
            }
            Self::Results(table) => {
                table.push(bytes, &mut |row| tally.results.get_or_insert_default().add(row))
            }
        }
    }

    /// `pushed` is how the last push went. What was read until then still counts.
    pub fn finish(self, name: &str, pushed: Result<()>, survey: &Survey, tally: &mut Tally) {
        let finished = match self {
            Self::Hosts(_) | Self::Results(_) if pushed.is_err() => Ok(()),
            Self::Hosts(list) => list.finish(&mut |row| tally.add_row(survey, row)),
            Self::Results(table) => {
                table.finish(&mut |row| tally.results.get_or_insert_default().add(row))
            }
            Self::Log(log) => {
                let seen = tally.log.get_or_insert_default();
                let (torn_lines, finished) = log.finish(&mut |request| seen.add(&request));
                seen.torn_lines += torn_lines;
                finished
            }
        };
        if let Err(error) = pushed.and(finished) {
            tally.add_failure(name, error);
        }
    }
}
