//! Finds the bulk of a long log, which no other reader needs to search.

use std::ops::Range;

use crate::source::prefix;

/// Long runs of whole lines that each begin with a date and a project's column.
pub fn long_stretches(text: &str) -> Vec<Range<usize>> {
    const SHORTEST: usize = 4 << 10;
    let mut stretches = Vec::new();
    let mut stretch = 0..0;
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1) {
        if is_clients(&text[stretch.end..end]) {
            stretch.end = end;
        } else {
            stretches.extend(
                Some(std::mem::replace(&mut stretch, end..end)).filter(|one| one.len() >= SHORTEST),
            );
        }
    }
    stretches.extend(Some(stretch).filter(|one| one.len() >= SHORTEST));
    stretches
}

fn is_clients(line: &str) -> bool {
    let column = || memchr::memchr2(b'[', b'|', prefix(line, 32).as_bytes());
    line.starts_with(|first: char| first.is_ascii_digit())
        && column().is_some_and(|at| line[..at].ends_with(' ') && !line[at..].starts_with("[PID="))
}
