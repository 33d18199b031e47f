//! Finds the times of day in a log's text.

use std::ops::Range;

/// A time of day, such as `9:05:44`.
pub struct Stamp {
    pub at: Range<usize>,
    pub second_of_day: u32,
}

pub fn stamps(text: &str) -> impl Iterator<Item = Stamp> + '_ {
    memchr::memchr2_iter(b':', b'.', text.as_bytes()).filter_map(|mark| stamp_at(text, mark))
}

/// `mark` is where the hour would end.
fn stamp_at(text: &str, mark: usize) -> Option<Stamp> {
    let bytes = text.as_bytes();
    let digits = bytes[..mark].iter().rev().take(3).take_while(|b| b.is_ascii_digit()).count();
    let &[separator, tens @ b'0'..=b'5', ones @ b'0'..=b'9', ref rest @ ..] = &bytes[mark..] else {
        return None;
    };
    if !(1..=2).contains(&digits) {
        return None;
    }
    let start = mark - digits;
    let (second, length) = match *rest {
        // Drivers quote their build time in brackets, and version numbers have dots too.
        [again, tens @ b'0'..=b'6', ones @ b'0'..=b'9', ref behind @ ..] if again == separator => {
            let is_time = !behind.starts_with(b")")
                && (separator == b':' || behind.trim_ascii_start().starts_with(b"|"));
            is_time.then_some((two_digits(tens, ones), ":mm:ss".len()))?
        }
        // BoincTasks leaves the seconds out in some locales.
        [b' ' | b'\t', ..] if separator == b':' && ends_with_date(&bytes[..start]) => {
            (0, ":mm".len())
        }
        _ => return None,
    };
    let hour = two_digits(if digits == 2 { bytes[start] } else { b'0' }, bytes[mark - 1]);
    Some(Stamp {
        at: start..mark + length,
        second_of_day: hour * 3600 + two_digits(tens, ones) * 60 + second,
    })
}

fn two_digits(tens: u8, ones: u8) -> u32 {
    u32::from(tens - b'0') * 10 + u32::from(ones - b'0')
}

/// Three numbers and a space, such as `14-03-2025 `.
fn ends_with_date(text: &[u8]) -> bool {
    let Some(text) = text.strip_suffix(b" ") else { return false };
    let date = text.iter().rev().take(11).take_while(|byte| b"0123456789-/.".contains(byte));
    date.clone().count() >= "1-3-2025".len()
        && date.filter(|byte| !byte.is_ascii_digit()).count() == 2
}
