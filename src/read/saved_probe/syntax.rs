//! The two things that a saved probe is made of: `[section]` and `key = "value"`.
//!
//! Line breaks carry no meaning. In a value, any run of white space is one space, and whatever
//! else a forum might change is written as `%` and two hex digits for each byte of UTF-8.

use crate::host::leading_integer;
use crate::read::clinfo::answers::Answer;

pub enum Item<'a> {
    Section(&'a str),
    Pair {
        key: &'a str,
        answer: Answer,
        /// The words that gave the answer.
        words: &'a str,
    },
}

const LONGEST_NAME: usize = 64;

/// The item that `text` starts with, and the text after it.
pub fn item(text: &str) -> Option<(Item<'_>, &str)> {
    let text = text.trim_start();
    if let Some(inside) = text.strip_prefix('[') {
        let (name, rest) = name(inside)?;
        return Some((Item::Section(name), rest.strip_prefix(']')?));
    }
    let (key, rest) = name(text)?;
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    if let Some(code) = value.strip_prefix("!error") {
        // At the very end, the code may have lost digits.
        let (code, rest) = leading_integer(code).filter(|(_, rest)| !rest.is_empty())?;
        return Some((
            Item::Pair {
                key,
                answer: Answer::Failed(code),
                words: &value[..value.len() - rest.len()],
            },
            rest,
        ));
    }
    let inside = value.strip_prefix('"')?;
    let (words, rest) = inside.split_at(inside.find(['"', '[', '<', '>'])?);
    let rest = rest.strip_prefix('"')?;
    // A value that was cut off must not run on to some quote in the prose below it.
    let is_doubtful =
        words.contains('\n') && !rest.trim_start().starts_with('[') && !starts_pair(rest);
    (words.trim() == words && !is_doubtful)
        .then(|| (Item::Pair { key, answer: Answer::Text(unescaped(words)), words }, rest))
}

fn name(text: &str) -> Option<(&str, &str)> {
    let length = text
        .bytes()
        .take(LONGEST_NAME)
        .take_while(|&b| b.is_ascii_alphanumeric() || b == b'_')
        .count();
    (length > 0).then(|| text.split_at(length))
}

fn starts_pair(text: &str) -> bool {
    name(text.trim_start()).is_some_and(|(_, rest)| rest.trim_start().starts_with('='))
}

fn unescaped(words: &str) -> String {
    let spaced = words.split_whitespace().collect::<Vec<_>>().join(" ");
    percent_encoding::percent_decode_str(&spaced).decode_utf8_lossy().into_owned()
}

pub fn amount(value: &str) -> Option<f64> {
    value.parse().ok().filter(|amount: &f64| amount.is_finite())
}
