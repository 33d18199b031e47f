//! Finds known phrases in text whose lines cannot be trusted.

/// A table of phrases, each of two bytes or more, with what it means. A space in a phrase matches any white space.
pub struct Phrases<T: 'static> {
    table: &'static [(&'static str, T)],
    /// Most places in a text are ruled out by their first two bytes alone.
    is_opening: Box<[bool; OPENINGS]>,
    by_first_byte: Vec<Vec<u16>>,
}

pub struct Found<T> {
    pub start: usize,
    pub end: usize,
    pub meaning: T,
}

impl<T: Copy> Phrases<T> {
    pub fn new(table: &'static [(&'static str, T)]) -> Self {
        let mut is_opening = Box::new([false; OPENINGS]);
        let mut by_first_byte = vec![Vec::new(); 256];
        for (index, (phrase, _)) in table.iter().enumerate() {
            is_opening[opening(phrase.as_bytes())] = true;
            by_first_byte[usize::from(phrase.as_bytes()[0])].push(index as u16);
        }
        Self { table, is_opening, by_first_byte }
    }

    /// The longest phrase that starts at `start`.
    pub fn at(&self, text: &str, start: usize) -> Option<Found<T>> {
        let rest = text.as_bytes().get(start..)?;
        let candidates = self.by_first_byte[usize::from(*rest.first()?)].iter();
        let matches = candidates.filter_map(|&index| {
            let (phrase, meaning) = self.table[usize::from(index)];
            Some(Found { start, end: start + matched_length(phrase, rest)?, meaning })
        });
        matches.max_by_key(|found| found.end)
    }

    /// Every phrase, even inside a word, from left to right and without overlap.
    pub fn find_anywhere<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Found<T>> + 'a {
        self.find_where(text, |_, _| true)
    }

    /// Every phrase that begins a word, from left to right and without overlap.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Found<T>> + 'a {
        self.find_where(text, begins_word)
    }

    fn find_where<'a>(
        &'a self,
        text: &'a str,
        may_start: impl Fn(&[u8], usize) -> bool + 'a,
    ) -> impl Iterator<Item = Found<T>> + 'a {
        let bytes = text.as_bytes();
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let start = next
                    + bytes
                        .get(next..)?
                        .windows(2)
                        .position(|two| self.is_opening[opening(two)])?;
                let found = may_start(bytes, start).then(|| self.at(text, start)).flatten();
                next = found.as_ref().map_or(start + 1, |found| found.end);
                if found.is_some() {
                    return found;
                }
            }
        })
    }
}

const OPENINGS: usize = 1 << 14;

/// A hash of the first two bytes, in which all white space is alike.
fn opening(bytes: &[u8]) -> usize {
    (usize::from(bytes[0]) << 7 ^ usize::from(bytes[1].max(b' '))) % OPENINGS
}

/// A capital after a small letter or digit is a line break that was dropped.
fn begins_word(bytes: &[u8], at: usize) -> bool {
    at == 0
        || !bytes[at - 1].is_ascii_alphanumeric()
        || bytes[at].is_ascii_uppercase() && !bytes[at - 1].is_ascii_uppercase()
}

fn matched_length(phrase: &str, text: &[u8]) -> Option<usize> {
    const WIDEST_GAP: usize = 80;
    let mut at = 0;
    for byte in phrase.bytes() {
        let length = if byte == b' ' {
            text[at..].iter().take(WIDEST_GAP).take_while(|b| b.is_ascii_whitespace()).count()
        } else {
            usize::from(text.get(at) == Some(&byte))
        };
        if length == 0 {
            return None;
        }
        at += length;
    }
    Some(at)
}
