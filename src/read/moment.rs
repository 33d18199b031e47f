//! When a line of a log was written.

/// Compared field by field, so that the greatest is the latest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalTime {
    pub year: u32,
    pub month: u32,
    pub day: u32,
    pub second_of_day: u32,
}

/// The time under each reading of a date such as `1/2/2025`.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub day_first: Option<LocalTime>,
    pub month_first: Option<LocalTime>,
}

impl Moment {
    /// Only if it is earlier under every reading that both dates allow.
    pub fn is_before(&self, other: &Self) -> bool {
        let readings =
            [self.day_first.zip(other.day_first), self.month_first.zip(other.month_first)];
        let mut readings = readings.into_iter().flatten().peekable();
        readings.peek().is_some() && readings.all(|(own, other)| own < other)
    }
}
