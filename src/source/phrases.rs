//! Finds known phrases in text whose lines cannot be trusted.

/// A table of phrases, each with what it means. A space in a phrase matches any white space.
pub struct Phrases<T: 'static> {
    table: &'static [(&'static str, T)],
    by_first_byte: Vec<Vec<u16>>,
}

pub struct Found<T> {
    pub start: usize,
    pub end: usize,
    pub meaning: T,
}

impl<T: Copy> Phrases<T> {
    pub fn new(table: &'static [(&'static str, T)]) -> Self {
        let mut by_first_byte = vec![Vec::new(); 256];
        for (index, (phrase, _)) in table.iter().enumerate() {
            by_first_byte[usize::from(phrase.as_bytes()[0])].push(index as u16);
        }
        Self { table, by_first_byte }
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
            let found = (next..bytes.len())
                .filter(|&at| !self.by_first_byte[usize::from(bytes[at])].is_empty())
                .filter(|&at| may_start(bytes, at))
                .find_map(|at| self.at(text, at));
            next = found.as_ref().map_or(bytes.len(), |found| found.end);
            found
        })
    }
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
