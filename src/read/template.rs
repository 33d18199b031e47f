//! Matches a message against the format that printed it, so that no keyword in a name can mislead.

use std::borrow::Cow;

/// A format with `{}` where it prints a value, and what a message of that format means.
pub type Form<T> = (&'static str, fn(&Values) -> Option<T>);

/// The values in a message, in order.
pub struct Values<'a> {
    texts: Vec<&'a str>,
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

/// The meaning of the first form that fits. Every word of the format must be there, from the start.
/// Text may follow, since a paste can run on into prose.
pub fn recognise<T>(forms: &[Form<T>], message: &str) -> Option<T> {
    let message = single_spaced(message);
    forms.iter().find_map(|(format, meaning)| meaning(&values(format, &message)?))
}

/// The words that a format starts with, if there are enough to know its message by.
pub fn opening(format: &'static str) -> Option<&'static str> {
    const FEWEST_BYTES: usize = 13;
    format.split("{}").next().map(str::trim_end).filter(|words| words.len() >= FEWEST_BYTES)
}

fn values<'a>(format: &str, message: &'a str) -> Option<Values<'a>> {
    // Most forms fail within a few letters, and splitting a format costs far more than this.
    let opening = format.bytes().take_while(|&byte| byte != b'{');
    if opening.zip(message.bytes()).any(|(wanted, found)| wanted != found) {
        return None;
    }
    let mut literals = format.split("{}");
    let mut rest = message.strip_prefix(literals.next()?)?;
    let mut values = Vec::new();
    for literal in literals {
        let (value, after) =
            if literal.is_empty() { (rest, "") } else { rest.split_once(literal)? };
        values.push(value);
        rest = after;
    }
    Some(Values { texts: values })
}

fn single_spaced(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.contains(['\n', '\t']) || text.contains("  ") {
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        text.into()
    }
}

#[test]
fn a_form_needs_all_its_words_and_gives_its_values() {
    let forms: [Form<(String, f64)>; 1] =
        [("{} needs {} MB RAM", |values| Some((values.text(0).to_owned(), values.number(1)?)))];
    assert_eq!(recognise(&forms, "Sieve  needs\n1.5 MB RAM."), Some(("Sieve".to_owned(), 1.5)));
    assert_eq!(recognise(&forms, "Sieve needs 1.5 MB"), None);
    assert_eq!(recognise(&forms, "Sieve needs more MB RAM"), None);
}
