//! Counts, lists and sentences.

pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

const MOST_LISTED: usize = 6;

/// The first few, and how many more there are.
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    let shown: Vec<_> = items.iter().take(MOST_LISTED).map(AsRef::as_ref).collect();
    let more = if items.len() > MOST_LISTED {
        format!(" and {} more", items.len() - MOST_LISTED)
    } else {
        String::new()
    };
    shown.join(", ") + &more
}

/// A sentence as a clause. Only an ordinary first word loses its capital.
pub fn decapitalised(text: &str) -> String {
    const NAMES: [&str; 8] =
        ["Apple", "Intel", "Mali", "Radeon", "Qualcomm", "Adreno", "Linux", "Windows"];
    let first = text.split(' ').next().unwrap_or_default();
    let is_ordinary = first.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        && first.is_ascii()
        && !NAMES.contains(&first);
    if is_ordinary { first.to_ascii_lowercase() + &text[first.len()..] } else { text.to_owned() }
}

/// The name of a tag or file keeps its case.
pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    let is_name = text.split(' ').next().is_some_and(|word| word.contains('_'));
    if let Some(first) = text.get_mut(..1).filter(|_| !is_name) {
        first.make_ascii_uppercase();
    }
    text
}

/// `a, b and c`, or the first few and how many more there are.
pub fn and_list<T: AsRef<str>>(items: &[T]) -> String {
    match items {
        [first @ .., last] if (2..=MOST_LISTED).contains(&items.len()) => {
            format!("{} and {}", list(first), last.as_ref())
        }
        _ => list(items),
    }
}

/// Those that are not empty, one after the other.
pub fn sentences<T: AsRef<str>>(parts: &[T]) -> String {
    let parts: Vec<_> = parts.iter().map(AsRef::as_ref).filter(|part| !part.is_empty()).collect();
    parts.join(" ")
}
