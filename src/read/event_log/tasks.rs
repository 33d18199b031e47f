//! Follows one project's tasks to their end.
//!
//! A default log names neither a task's app nor its processor. But the names of an app's tasks and
//! programs start alike, so tasks are grouped into families by their first word.

use super::task_line::{TaskLine, processor_of_class};
use crate::host::{Mishap, Processor, Seen, Setback};
use crate::source::Span;

/// Of each list, so that no log can make them grow without end.
const MOST: usize = 64;

#[derive(Default)]
pub struct Tasks {
    /// Each family, with each processor that a program or task of it was seen to be for.
    uses: Vec<(String, Processor)>,
    /// The tasks whose start named a class.
    running: Vec<(String, Processor)>,
    streaks: Vec<Streak>,
    /// The line that tells whether it failed comes behind the one that ends it.
    just_ended: Option<String>,
    /// One failure can have several lines.
    last_failed: Option<String>,
}

struct Streak {
    family: String,
    setback: Setback,
    at: Option<Span>,
    /// Only a task that began after the last mishap shows that it is over.
    started_since: Vec<String>,
    /// Some task of the project has succeeded since.
    is_overtaken: bool,
}

/// What a line tells that lasts beyond its task.
pub enum News {
    TasksFor(Processor),
    Mishap(Mishap, Option<Processor>),
}

fn family(name: &str) -> &str {
    let first_word = name.split(['_', '-', '.']).next().unwrap_or_default();
    first_word.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// A program is named `app_1.00_platform__class`, or without the last part for the CPU.
fn processor_of_program(file: &str) -> Option<Processor> {
    let is_program = ["-linux-", "windows_", "-apple-"].iter().any(|system| file.contains(system));
    match file.split_once("__") {
        Some((_, class)) => processor_of_class(class),
        None => is_program.then_some(Processor::Cpu),
    }
}

/// A program fails or comes by itself, whatever becomes of its app's input files.
fn family_of_file(file: &str) -> &str {
    if processor_of_program(file).is_some() { file } else { family(file) }
}

fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        if list.len() == MOST {
            list.remove(0);
        }
        list.push(item);
    }
}

impl Tasks {
    pub fn add(&mut self, line: TaskLine, at: Option<Span>) -> Option<News> {
        match line {
            TaskLine::Started { task, processor } => self.started(task, processor),
            TaskLine::Ended { task } => {
                self.settle();
                self.just_ended = Some(task).filter(|task| self.last_failed.as_ref() != Some(task));
                None
            }
            TaskLine::Failed { task, mishap } => self.failed(task, mishap, at),
            TaskLine::Downloaded { file } => self.downloaded(&file),
            TaskLine::NotDownloaded { file, mishap } => {
                let processor = processor_of_program(&file);
                Some(self.extend_streak(family_of_file(&file), mishap, processor, at))
            }
        }
    }

    /// A restart may be the cure, so only what tasks are for is kept.
    pub fn after_restart(self) -> Self {
        Self { uses: self.uses, ..Self::default() }
    }

    pub fn into_setbacks(mut self) -> impl Iterator<Item = Seen<Setback>> {
        self.settle();
        let open = self
            .streaks
            .into_iter()
            .filter(|streak| streak.setback.is_lasting() || !streak.is_overtaken);
        open.map(|streak| Seen { what: streak.setback, at: streak.at })
    }

    fn started(&mut self, task: String, processor: Option<Processor>) -> Option<News> {
        for streak in self.streaks.iter_mut().filter(|streak| streak.family == family(&task)) {
            remember(&mut streak.started_since, task.clone());
        }
        let processor = processor?;
        remember(&mut self.uses, (family(&task).to_owned(), processor));
        remember(&mut self.running, (task, processor));
        Some(News::TasksFor(processor))
    }

    fn failed(&mut self, task: String, mishap: Mishap, at: Option<Span>) -> Option<News> {
        self.just_ended.take_if(|ended| *ended == task);
        let runs_again = task.is_empty()
            || matches!(mishap, Mishap::Postponed | Mishap::Restarted | Mishap::CannotStart);
        if !runs_again && self.last_failed.replace(task.clone()).as_ref() == Some(&task) {
            return None;
        }
        self.settle();
        let news = self.extend_streak(family(&task), mishap, self.processor_of(&task), at);
        // Its own next try can succeed.
        if runs_again {
            self.started(task, None);
        }
        Some(news)
    }

    fn downloaded(&mut self, file: &str) -> Option<News> {
        self.streaks.retain(|streak| {
            streak.setback.mishap != Mishap::DownloadFailed || streak.family != family_of_file(file)
        });
        let processor = processor_of_program(file)?;
        remember(&mut self.uses, (family(file).to_owned(), processor));
        Some(News::TasksFor(processor))
    }

    /// The task that ended last did so without a mishap.
    fn settle(&mut self) {
        let Some(task) = self.just_ended.take() else { return };
        let processor = self.processor_of(&task);
        self.streaks.retain_mut(|streak| {
            streak.is_overtaken = true;
            let agree = streak.setback.processor.zip(processor).map(|(own, other)| own == other);
            // Some lines name no task, and a refused file may be any of the app's.
            let is_cured = match streak.setback.mishap {
                _ if streak.family.is_empty() => true,
                Mishap::FileRefused => agree == Some(true) || streak.family == family(&task),
                _ => streak.started_since.contains(&task) && agree != Some(false),
            };
            !is_cured
        });
    }

    pub fn processor_of(&self, task: &str) -> Option<Processor> {
        if let Some((_, processor)) = self.running.iter().find(|(name, _)| name == task) {
            return Some(*processor);
        }
        let mut uses = self.uses.iter().filter(|(known, _)| known == family(task));
        let (_, only) = uses.next().filter(|_| uses.next().is_none())?;
        Some(*only)
    }

    fn extend_streak(
        &mut self,
        family: &str,
        mishap: Mishap,
        processor: Option<Processor>,
        at: Option<Span>,
    ) -> News {
        let is_same = |streak: &Streak| {
            streak.family == family
                && (streak.setback.mishap, streak.setback.processor) == (mishap, processor)
        };
        let earlier = self.streaks.iter().position(is_same).map(|index| self.streaks.remove(index));
        let in_a_row = earlier.map_or(1, |streak| streak.setback.in_a_row + 1);
        if self.streaks.len() < MOST {
            let setback = Setback { mishap, processor, in_a_row };
            self.streaks.push(Streak {
                family: family.to_owned(),
                setback,
                at,
                started_since: Vec::new(),
                is_overtaken: false,
            });
        }
        News::Mishap(mishap, processor)
    }
}
