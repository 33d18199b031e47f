//! When a project's tasks came, ran and failed. The longer the log, the coarser they are kept.

use super::{Processor, Sighting, Time};
use crate::source::Span;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Milestone {
    Came,
    Ran,
    Failed,
}

/// The first of some tasks that reached a milestone at about the same time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub milestone: Milestone,
    /// `None` where the log does not tell.
    pub processor: Option<Processor>,
    pub time: Time,
    pub at: Span,
    pub tasks: i64,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Marks {
    pub all: Vec<Mark>,
    /// Marks within two to the power of this many minutes are one.
    coarseness: u32,
}

impl Marks {
    const MOST: usize = 600;
    /// More than the kinds of mark that can share a time.
    const RECENT: usize = 24;

    pub fn note(
        &mut self,
        milestone: Milestone,
        processor: Option<Processor>,
        tasks: i64,
        line: impl Fn() -> Sighting,
    ) {
        if processor != Some(Processor::Cpu)
            && let Sighting { time: Some(time), at } = line()
        {
            self.add(Mark { milestone, processor, time, at, tasks });
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        let new: Vec<_> =
            other.all.iter().filter(|mark| !self.all.contains(mark)).copied().collect();
        new.into_iter().for_each(|mark| self.add(mark));
    }

    fn add(&mut self, mark: Mark) {
        let is_like = |known: &&mut Mark| {
            (known.milestone, known.processor) == (mark.milestone, mark.processor)
                && mark.time.duration_since(known.time).as_mins().unsigned_abs() >> self.coarseness
                    == 0
        };
        match self.all.iter_mut().rev().take(Self::RECENT).find(is_like) {
            Some(known) => known.tasks = known.tasks.saturating_add(mark.tasks),
            None => self.all.push(mark),
        }
        // No two times of a log are further apart than the coarsest step.
        if self.all.len() > Self::MOST && self.coarseness < 40 {
            self.coarseness += 1;
            std::mem::take(&mut self.all).into_iter().for_each(|mark| self.add(mark));
        }
    }
}

#[test]
fn a_long_log_keeps_every_task_in_few_marks() {
    let mut marks = Marks::default();
    let at = Span::new(crate::source::SourceId::Paste(0), 0..0);
    for minute in 0..50_000 {
        let time = jiff::civil::date(2026, 3, 1)
            .at(0, 0, 0, 0)
            .saturating_add(jiff::SignedDuration::from_mins(minute));
        marks.note(Milestone::Ran, None, 1, || Sighting { time: Some(time), at });
    }
    assert!((Marks::MOST / 4..=Marks::MOST).contains(&marks.all.len()));
    assert_eq!(marks.all.iter().map(|mark| mark.tasks).sum::<i64>(), 50_000);
}
