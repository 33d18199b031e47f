//! Takes off Markdown's fences and backslashes.

use std::ops::Range;

use super::mentions;
use super::rewrite::Rewrite;

const FENCE_LENGTH: usize = 3;

pub fn fences(rewrite: &mut Rewrite) {
    /// As `clinfo -l` draws it.
    const TREE_BRANCH: &str = "`-- ";
    let text = rewrite.text;
    for at in memchr::memchr2_iter(b'`', b'~', text.as_bytes()) {
        let rest = &text[at..];
        if rest.starts_with("```") || rest.starts_with("~~~") {
            let end = at + FENCE_LENGTH;
            rewrite.replace(at..end + language_length(&text[end..]), "\n\n");
        } else if rest.starts_with('`')
            && !text[..at].ends_with('\\')
            && !rest.starts_with(TREE_BRANCH)
        {
            rewrite.replace(at..at + 1, "");
        }
    }
}

/// A fence can name the language of its block, as `xml`.
fn language_length(behind_fence: &str) -> usize {
    const LONGEST: usize = 12;
    let length = behind_fence.bytes().take(LONGEST).take_while(u8::is_ascii_lowercase).count();
    if behind_fence[length..].starts_with(['\n', ' ']) { length } else { 0 }
}

/// Markdown may put a backslash before any punctuation. A single one is no proof that it did.
pub fn escapes(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    if !mentions(text, &["\\|", "\\_", "\\*", "\\[", "\\<"]) {
        return;
    }
    let parts = outside_regexes(text);
    let lines = parts.iter().flat_map(|part| text[part.clone()].lines());
    if lines.map(escaped_marks).sum::<usize>() < 2 {
        return;
    }
    for part in parts {
        let mut characters = text[part.clone()].char_indices();
        while let Some((at, character)) = characters.next() {
            if character == '\\'
                && characters.next().is_some_and(|(_, next)| next.is_ascii_punctuation())
            {
                rewrite.replace(part.start + at..part.start + at + 1, "");
            }
        }
    }
}

/// Counts the marks that Markdown would act on, where the line escapes them as a rule.
fn escaped_marks(line: &str) -> usize {
    if !line.contains('\\') {
        return 0;
    }
    let mut count = 0;
    for mark in ['|', '_', '*', '[', '<'] {
        let places = || line.match_indices(mark);
        let escaped = places().filter(|(at, _)| line[..*at].ends_with('\\')).count();
        if 2 * escaped >= places().count() {
            count += escaped;
        }
    }
    count
}

/// The backslashes in a spec's regexes and comments are its own, unless its tags are escaped too.
fn outside_regexes(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, _) in text.match_indices('<') {
        if at < start || text[..at].ends_with('\\') {
            continue;
        }
        let rest = &text[at + 1..];
        let name = rest.split(|c: char| !c.is_ascii_alphabetic() && c != '_').next();
        let end = if rest.starts_with("!--") {
            "-->"
        } else if name.is_some_and(|name| name.ends_with("_regex")) {
            "<"
        } else {
            continue;
        };
        parts.push(start..at);
        start = rest.find(end).map_or(text.len(), |length| at + 1 + length);
    }
    parts.push(start..text.len());
    parts
}

#[cfg(test)]
mod tests {
    use crate::source::{SourceId, Text};

    fn clean(text: &str) -> String {
        Text::clean(SourceId::Paste(0), text.as_bytes()).as_str().to_owned()
    }

    #[test]
    fn escapes_are_undone_whatever_word_they_stand_in() {
        assert_eq!(clean(r"\[Alpha\] no apple\_gpu \(1\)"), "[Alpha] no apple_gpu (1)");
        assert_eq!(clean(r"<os\_regex>10\\.15</os\_regex>"), r"<os_regex>10\.15</os_regex>");
    }

    #[test]
    fn a_regex_keeps_its_backslashes_beside_an_escaped_log() {
        let regex = r"<os_regex>Darwin\|2[34]\.</os_regex>";
        assert_eq!(clean(&format!("a \\| b \\| c\n{regex}")), format!("a | b | c\n{regex}"));
    }

    #[test]
    fn paths_and_comments_are_not_taken_for_markdown() {
        for text in [r"C:\_data\$a\_b on windows_x86_64_v2", r"<!-- write \| or \[ -->"] {
            assert_eq!(clean(text), text);
        }
    }
}
