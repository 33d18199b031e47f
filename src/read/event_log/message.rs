//! One message of the client's, and the order and times of many.

use super::dates::Day;
use super::project_line::ProjectLine;
use super::topics::Topic;
use crate::host::Sighting;
use crate::read::Moment;
use crate::read::moment::DateOrder;
use crate::source::{Span, Text, end_in};

/// A long log has very many, so it is kept small.
#[derive(Clone)]
pub struct Message<'a> {
    pub topic: Topic,
    /// The message from its first word.
    pub text: &'a str,
    /// The length of the phrase that it was known by.
    pub phrase: u16,
    /// All of its line but the time and the project.
    pub column: &'a str,
    /// The project's column, which is empty on the client's own lines.
    pub project: Option<&'a str>,
    /// What a line about a project says.
    pub line: Option<ProjectLine>,
    pub second_of_day: Option<u32>,
    pub day: Day,
    pub number: Option<u32>,
    pub log: &'a Text<'a>,
}

impl<'a> Message<'a> {
    /// What follows the phrase that it was known by.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.phrase.into()..).unwrap_or_default()
    }

    pub fn at(&self) -> Span {
        self.log.span_of(self.text)
    }

    /// The text ends with it, and so may have cut it off.
    pub fn is_last(&self) -> bool {
        end_in(self.log.as_str(), self.text) == self.log.as_str().len()
    }

    pub fn moment(&self) -> Option<Moment> {
        Some(self.day.at(self.second_of_day?))
            .filter(|moment| moment.day_first.or(moment.month_first).is_some())
    }

    pub fn about_project(self, line: ProjectLine) -> Self {
        let topic = match line {
            ProjectLine::Sending => Topic::Sending,
            ProjectLine::Requesting { .. } if !self.text.starts_with('[') => Topic::Requesting,
            ProjectLine::NotRequesting(_) => Topic::NotRequesting,
            ProjectLine::Completed { .. } => Topic::Completed,
            _ => Topic::AboutProject,
        };
        Self { topic, line: Some(line), ..self }
    }

    /// Stands for whatever lies between this message's log and the next.
    pub fn gap_behind(&self) -> Self {
        Self { topic: Topic::Gap, line: None, ..self.clone() }
    }
}

/// Reads the times of one log, whose dates are all written alike.
#[derive(Clone, Copy)]
pub struct Clock(Option<DateOrder>);

impl Clock {
    pub fn of(messages: &[Message]) -> Self {
        let ambiguous = messages.iter().filter(|message| message.day.depends_on_order());
        Self(ambiguous.filter_map(Message::moment).find_map(|moment| moment.order()))
    }

    pub fn sighting(self, message: &Message) -> Sighting {
        Sighting { time: message.moment().and_then(|moment| moment.time(self.0)), at: message.at() }
    }
}

/// Running numbers decide, or else times and the fixed order of a client's start and of an exchange.
pub fn is_newest_first(messages: &[Message]) -> bool {
    const ENOUGH: usize = 10_000;
    let messages = &messages[..messages.len().min(ENOUGH)];
    let by_number = descents(messages.iter().filter_map(|message| message.number));
    if by_number != 0 {
        return by_number > 0;
    }
    let by_time = descents(messages.iter().filter_map(|message| message.second_of_day));
    let topics = messages.iter().map(|message| message.topic);
    let by_topic = descents(topics.filter(|&topic| topic <= Topic::Completed));
    by_time + by_topic > 0
}

/// How many more steps go down than up.
fn descents(values: impl Iterator<Item = impl Ord> + Clone) -> i64 {
    values.clone().zip(values.skip(1)).map(|(one, next)| one.cmp(&next) as i64).sum()
}
