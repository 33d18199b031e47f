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

    /// Every phrase that begins a word, from left to right and without overlap.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Found<T>> + 'a {
        let (bytes, mut next) = (text.as_bytes(), 0);
        std::iter::from_fn(move || {
            let begins_word = |at: usize| {
                // A capital after a small letter or digit is a line break that was dropped.
                at == 0
                    || !bytes[at - 1].is_ascii_alphanumeric()
                    || bytes[at].is_ascii_uppercase() && !bytes[at - 1].is_ascii_uppercase()
            };
            let mut starts = (next..bytes.len())
                .filter(|&at| !self.by_first_byte[usize::from(bytes[at])].is_empty());
            let found = starts.find_map(|at| begins_word(at).then(|| self.at(text, at))?);
            next = found.as_ref().map_or(bytes.len(), |found| found.end);
            found
        })
    }
}

fn matched_length(phrase: &str, text: &[u8]) -> Option<usize> {
    let mut at = 0;
    for byte in phrase.bytes() {
        if byte == b' ' {
            let gap = text[at..].iter().take(80).take_while(|b| b.is_ascii_whitespace()).count();
            at += (gap > 0).then_some(gap)?;
        } else {
            at += (text.get(at) == Some(&byte)).then_some(1)?;
        }
    }
    Some(at)
}
