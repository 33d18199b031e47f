//! When a line of a log was written.

use crate::host::Time;

/// The time under each reading of a date such as `1/2/2025`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub day_first: Option<Time>,
    pub month_first: Option<Time>,
}

#[derive(Clone, Copy)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Moment {
    pub fn certain(time: Time) -> Self {
        Self { day_first: Some(time), month_first: Some(time) }
    }

    /// Only if it is earlier under every reading that both dates allow.
    pub fn is_before(&self, other: &Self) -> bool {
        let readings =
            [self.day_first.zip(other.day_first), self.month_first.zip(other.month_first)];
        let mut readings = readings.into_iter().flatten().peekable();
        readings.peek().is_some() && readings.all(|(own, other)| own < other)
    }

    /// The order of its log's dates, if this one can be read in only one.
    pub fn order(&self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(DateOrder::DayFirst),
            (None, Some(_)) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// `None` where the order matters and is not known.
    pub fn time(&self, order: Option<DateOrder>) -> Option<Time> {
        match self.order().or(order) {
            Some(DateOrder::DayFirst) => self.day_first,
            Some(DateOrder::MonthFirst) => self.month_first,
            None => self.day_first.filter(|_| self.day_first == self.month_first),
        }
    }
}
