//! Matches a message against the format that printed it, so that no keyword in a name can mislead.

use std::borrow::Cow;
use std::sync::OnceLock;

use memchr::memmem::Finder;

/// A format with `{}` where it prints a value, and what a message of that format means.
type Form<T> = (&'static str, fn(&Values) -> Option<T>);

const MOST_VALUES: usize = 6;

/// The values in a message, in order.
pub struct Values<'a> {
    texts: [&'a str; MOST_VALUES],
}

impl Values<'_> {
    pub fn text(&self, index: usize) -> &str {
        self.texts.get(index).map_or("", |text| text.trim())
    }

    /// Whatever follows the number is left aside.
    pub fn number(&self, index: usize) -> Option<f64> {
        let text = self.text(index);
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
        text[..end.unwrap_or(text.len())].parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn integer(&self, index: usize) -> Option<i64> {
        self.number(index).map(|number| number as i64)
    }
}

/// A table of forms, of which the first that fits counts.
pub struct Forms<T: 'static> {
    table: &'static [Form<T>],
    /// A log has many lines, so each meets only the forms that can begin as it does.
    index: OnceLock<(Vec<Pattern>, Vec<Vec<usize>>)>,
}

/// A format, split at its values.
struct Pattern {
    opening: &'static str,
    /// What follows each value. Only the last can be empty.
    literals: Vec<Finder<'static>>,
}

impl<T> Forms<T> {
    pub const fn new(table: &'static [Form<T>]) -> Self {
        Self { table, index: OnceLock::new() }
    }

    /// Every word of the format must be there, from the start. Text may follow, since a paste can
    /// run on into prose.
    pub fn recognise(&self, message: &str) -> Option<T> {
        let (patterns, by_first_byte) = self.index.get_or_init(|| self.index());
        let message = single_spaced(message);
        let mut candidates = by_first_byte[usize::from(*message.as_bytes().first()?)].iter();
        candidates.find_map(|&row| self.table[row].1(&patterns[row].values(&message)?))
    }

    /// The words that each format starts with, where there are enough to know its message by.
    pub fn openings(&self) -> impl Iterator<Item = &'static str> + use<T> {
        const FEWEST_BYTES: usize = 13;
        let openings = self.table.iter().filter_map(|(format, _)| format.split("{}").next());
        openings.map(str::trim_end).filter(|words| words.len() >= FEWEST_BYTES)
    }

    fn index(&self) -> (Vec<Pattern>, Vec<Vec<usize>>) {
        let patterns: Vec<_> = self.table.iter().map(|(format, _)| Pattern::new(format)).collect();
        let may_start =
            |row: usize, byte| patterns[row].opening.bytes().next().is_none_or(|own| own == byte);
        let rows_for = |byte| (0..patterns.len()).filter(|&row| may_start(row, byte)).collect();
        let by_first_byte = (0..=u8::MAX).map(rows_for).collect();
        (patterns, by_first_byte)
    }
}

impl Pattern {
    fn new(format: &'static str) -> Self {
        debug_assert!(format.matches("{}").count() <= MOST_VALUES, "{format}");
        let mut literals = format.split("{}");
        Self {
            opening: literals.next().unwrap_or_default(),
            literals: literals.map(Finder::new).collect(),
        }
    }

    fn values<'a>(&self, message: &'a str) -> Option<Values<'a>> {
        // Forms that begin alike seldom end their opening alike, and this is the cheaper test.
        if message.as_bytes().get(..self.opening.len())?.last() != self.opening.as_bytes().last() {
            return None;
        }
        let mut rest = message.strip_prefix(self.opening)?;
        let mut texts = [""; MOST_VALUES];
        for (text, literal) in texts.iter_mut().zip(&self.literals) {
            let length = literal.needle().len();
            let end = if length == 0 { rest.len() } else { literal.find(rest.as_bytes())? };
            (*text, rest) = (&rest[..end], &rest[end + length..]);
        }
        Some(Values { texts })
    }
}

fn single_spaced(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    // Without branches, so that many bytes are looked at in one step.
    let pairs = text.bytes().zip(text.as_bytes().get(1..).unwrap_or_default());
    if pairs.fold(false, |any, (one, &next)| any | (one < b' ') | (one == b' ') & (next == b' ')) {
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        text.into()
    }
}

#[test]
fn a_form_needs_all_its_words_and_gives_its_values() {
    static FORMS: Forms<(String, f64)> = Forms::new(&[("{} needs {} MB RAM", |values| {
        Some((values.text(0).to_owned(), values.number(1)?))
    })]);
    assert_eq!(FORMS.recognise("Sieve  needs\n1.5 MB RAM."), Some(("Sieve".to_owned(), 1.5)));
    assert_eq!(FORMS.recognise("Sieve needs 1.5 MB"), None);
    assert_eq!(FORMS.recognise("Sieve needs more MB RAM"), None);
}
