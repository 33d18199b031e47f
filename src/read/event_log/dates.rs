//! The date of a log's line, as far as it can be read without knowing the locale.

use jiff::civil::Date;

use crate::read::moment::Moment;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

fn month_named(word: &str) -> Option<u32> {
    let index = MONTHS.iter().position(|month| word.eq_ignore_ascii_case(month))?;
    Some(index as u32 + 1)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// A date under each order in which it can be read.
#[derive(Clone, Copy, Default)]
pub struct Day {
    day_first: Option<Date>,
    month_first: Option<Date>,
}

impl Day {
    /// `lead` stands before the time and `rest` behind it, where one layout has the year.
    pub fn of(lead: &str, rest: &str) -> Option<Self> {
        let [first, second, third] = date_parts(lead, rest)?;
        let number = |word: &str| word.parse::<u32>().ok();
        let day_first = if let Some(month) = month_named(first) {
            date(number(third)?, month, number(second)?)
        } else if let Some(month) = month_named(second) {
            date(number(third)?, month, number(first)?)
        } else if is_year(first) {
            date(number(first)?, number(second)?, number(third)?)
        } else {
            // Where a year has two digits, only dots tell that it stands last.
            let century = if third.len() == 2 && lead.contains(&format!("{second}.{third}")) {
                2000
            } else {
                0
            };
            let [first, second, year] =
                [number(first)?, number(second)?, number(third)?.checked_add(century)?];
            let day_first = date(year, second, first);
            // Only a date with slashes can have the month first.
            if lead.contains('/') {
                return Some(Self { day_first, month_first: date(year, first, second) });
            }
            day_first
        };
        Some(Self::certain(day_first))
    }

    pub fn certain(date: Option<Date>) -> Self {
        Self { day_first: date, month_first: date }
    }

    pub fn depends_on_order(self) -> bool {
        self.day_first != self.month_first
    }

    pub fn at(self, second_of_day: u32) -> Moment {
        let [hour, minute, second] =
            [second_of_day / 3600, second_of_day / 60 % 60, second_of_day % 60];
        let clock = jiff::civil::Time::new(hour as i8, minute as i8, second as i8, 0).ok();
        let time = |date: Option<Date>| Some(date?.to_datetime(clock?));
        Moment { day_first: time(self.day_first), month_first: time(self.month_first) }
    }
}

fn date(year: u32, month: u32, day: u32) -> Option<Date> {
    let year = i16::try_from(year).ok().filter(|&year| year >= 1000)?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse::<u32>().is_ok()
}

/// The three words of the date, as they are written.
fn date_parts<'a>(lead: &'a str, rest: &'a str) -> Option<[&'a str; 3]> {
    let mut before = words(lead.trim_end_matches('T')).rev();
    let (third, second, first) = (before.next()?, before.next()?, before.next()?);
    let parts = [first, second, third];
    match words(rest).next() {
        Some(year) if is_year(year) && !parts.into_iter().any(is_year) => {
            Some([second, third, year])
        }
        _ => Some(parts),
    }
}

/// `PM` or `p. m.` stands behind the time. Korean, Chinese and Japanese put their word before it.
pub fn on_24_hour_clock(lead: &str, second_of_day: u32, rest: &str) -> u32 {
    const NOON: u32 = 12 * 3600;
    if lead.is_ascii() && !rest.trim_start_matches(' ').starts_with(['a', 'p', 'A', 'P']) {
        return second_of_day;
    }
    let is_marked = |behind: &str, before: [&str; 3]| {
        let first = words(rest).next().unwrap_or_default();
        let first_two: String = words(rest).take(2).collect();
        first.eq_ignore_ascii_case(behind)
            || first_two.eq_ignore_ascii_case(behind)
            || before.iter().any(|word| lead.trim_end().ends_with(word))
    };
    if is_marked("am", ["오전", "上午", "午前"]) {
        second_of_day % NOON
    } else if is_marked("pm", ["오후", "下午", "午後"]) {
        second_of_day % NOON + NOON
    } else {
        second_of_day
    }
}

/// The text before the date with which `lead` ends.
pub fn without_date(lead: &str) -> &str {
    let mut rest = lead.trim_end();
    for _ in 0..4 {
        let (before, word) = rest.rsplit_once(' ').unwrap_or(("", rest));
        let is_date_part = |part: &str| part.parse::<u32>().is_ok() || month_named(part).is_some();
        let is_weekday = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].contains(&word);
        if !(is_weekday || word.is_ascii() && words(word).all(is_date_part)) {
            break;
        }
        rest = before.trim_end();
    }
    rest
}

#[cfg(test)]
fn moment(lead: &str, second_of_day: u32, rest: &str) -> Option<Moment> {
    Some(Day::of(lead, rest)?.at(on_24_hour_clock(lead, second_of_day, rest)))
}

#[test]
fn dates_decide_only_where_every_reading_agrees() {
    let is_before = |(a, a_rest), (b, b_rest)| {
        moment(a, 3600, a_rest).unwrap().is_before(&moment(b, 3600, b_rest).unwrap())
    };
    assert!(is_before(("30-Nov-2025 ", ""), ("01-Dec-2025 ", "")));
    assert!(is_before(("Thu Jun 12 ", " 2024 | "), ("7\t\tJan 2, 2025, ", "")));
    assert!(is_before(("12.01.2025 ", ""), ("2025-02-01 ", "")));
    assert!(is_before(("6/12/2025 ", " AM"), ("6/12/2025 ", " PM")));
    assert!(is_before(("30.03.26 ", ""), ("02.04.26 ", "")));
    assert!(is_before(("1/13/2025 ", ""), ("2/1/2025 ", "")));
    assert!(!is_before(("1/2/2025 ", ""), ("2/1/2025 ", "")));
    assert!(!is_before(("2/1/2025 ", ""), ("1/2/2025 ", "")));
}

#[test]
fn one_in_the_afternoon_is_later_than_eleven_in_the_morning() {
    for (morning, afternoon) in [
        (("12/06/2025 ", " a. m. | "), ("12/06/2025 ", " p. m. | ")),
        (("2025-06-12 ", " a.m. | "), ("2025-06-12 ", " p.m. | ")),
        (("2025. 6. 12. 오전 ", " | "), ("2025. 6. 12. 오후 ", " | ")),
        (("2025/6/12 上午 ", " | "), ("2025/6/12 下午 ", " | ")),
    ] {
        let eleven = moment(morning.0, 11 * 3600, morning.1).unwrap();
        let one = moment(afternoon.0, 3600, afternoon.1).unwrap();
        assert!(eleven.is_before(&one), "{afternoon:?}");
    }
}
