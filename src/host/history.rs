//! What has gone wrong over time, whether or not it still holds.
//!
//! Readers fold lines into episodes as they come, so memory grows with causes and not with lines.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::{Coproc, Failure, HoldReason, HostEvent, Marks, Mishap, Processor, ServerMessage};
use crate::source::Span;

/// As a log writes it, without a zone.
pub type Time = jiff::civil::DateTime;

/// When something was seen, and how often.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Times {
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub count: i64,
    /// Only the text has these three, and no link.
    pub first_at: Option<Span>,
    pub last_at: Option<Span>,
    /// The first line behind the last that shows it to be over.
    pub ended: Option<Sighting>,
}

/// A line of a log.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sighting {
    pub time: Option<Time>,
    pub at: Span,
}

impl Times {
    pub fn once(Sighting { time, at }: Sighting) -> Self {
        Self {
            first: time,
            last: time,
            count: 1,
            first_at: Some(at),
            last_at: Some(at),
            ended: None,
        }
    }

    pub fn add(&mut self, other: Self) {
        if self.first_at.is_none() || other.first.is_some() && other.first < self.first {
            self.first_at = other.first_at;
        }
        if other.last >= self.last {
            (self.last_at, self.ended) = (other.last_at, other.ended);
        }
        self.first = self.first.into_iter().chain(other.first).min();
        self.last = self.last.max(other.last);
        self.count = self.count.saturating_add(other.count);
    }

    fn overlap(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Host(HostEvent),
    Held(HoldReason),
    Failed(Failure),
    Said(ServerMessage),
    Task(Mishap),
}

impl Default for Trouble {
    fn default() -> Self {
        Self::Held(HoldReason::default())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Episode {
    pub trouble: Trouble,
    /// `None` for all.
    pub processor: Option<Processor>,
    pub times: Times,
}

impl Episode {
    pub fn concerns(&self, gpu: Option<&Coproc>) -> bool {
        self.processor.is_none_or(|processor| processor.is(gpu))
    }

    /// A server's figures change from one reply to the next.
    fn is_like(&self, other: &Self) -> bool {
        self.processor == other.processor
            && match (&self.trouble, &other.trouble) {
                (Trouble::Said(own), Trouble::Said(other)) => {
                    discriminant(own) == discriminant(other)
                }
                (own, other) => own == other,
            }
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct History {
    pub episodes: Vec<Episode>,
    pub marks: Marks,
}

impl History {
    const MOST_EPISODES: usize = 200;

    pub fn note(&mut self, trouble: Trouble, processor: Option<Processor>, line: Sighting) {
        self.add(Episode { trouble, processor, times: Times::once(line) });
    }

    pub fn end(&mut self, is_over: impl Fn(&Episode) -> bool, line: impl Fn() -> Sighting) {
        for episode in
            self.episodes.iter_mut().filter(|own| own.times.ended.is_none() && is_over(own))
        {
            episode.times.ended = Some(line());
        }
    }

    /// Two documents that cover the same hours tell of the same lines, which count once.
    pub fn absorb(&mut self, other: &Self) {
        for mut episode in other.episodes.iter().cloned() {
            let known = self.episodes.iter().find(|known| known.is_like(&episode));
            if let Some(known) = known.filter(|known| known.times.overlap(&episode.times)) {
                episode.times.count = episode.times.count.saturating_sub(known.times.count).max(0);
            }
            self.add(episode);
        }
        self.marks.absorb(&other.marks);
    }

    fn add(&mut self, episode: Episode) {
        if let Some(known) = self.episodes.iter_mut().find(|known| known.is_like(&episode)) {
            known.trouble = episode.trouble;
            known.times.add(episode.times);
        } else if self.episodes.len() < Self::MOST_EPISODES {
            self.episodes.push(episode);
        }
    }
}

/// How the requests for one kind of GPU have fared, over a whole log.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Supply {
    pub processor: Processor,
    pub has_come: bool,
    /// The replies without a task or a reason, since tasks last came for this GPU.
    pub empty_replies: Times,
    /// The replies since the last of those, whose tasks may have been for any processor.
    pub mixed_replies: i64,
}

impl Supply {
    pub fn new(processor: Processor) -> Self {
        Self { processor, has_come: false, empty_replies: Times::default(), mixed_replies: 0 }
    }

    /// A client that gets no GPU task keeps asking for the GPU alone, between its mixed requests.
    /// One that is fed does not, so enough mixed replies in a row reopen the question.
    pub fn is_dry(&self) -> bool {
        const FEWEST_EMPTY_REPLIES: i64 = 2;
        self.empty_replies.count >= FEWEST_EMPTY_REPLIES.max(self.mixed_replies)
    }
}

#[test]
fn the_same_lines_in_two_documents_count_once() {
    let at = |hours: &[i8]| {
        let mut history = History::default();
        for &hour in hours {
            let time = jiff::civil::date(2026, 3, 1).at(hour, 0, 0, 0);
            history.note(
                Trouble::Held(HoldReason::NoNewTasks),
                None,
                Sighting {
                    time: Some(time),
                    at: Span::new(crate::source::SourceId::Paste(0), 0..0),
                },
            );
        }
        history
    };
    let mut history = at(&[1, 2]);
    history.absorb(&at(&[1, 2, 3]));
    assert_eq!(history, at(&[1, 2, 3]));
    history.absorb(&at(&[5]));
    assert_eq!(history, at(&[1, 2, 3, 5]));
}
