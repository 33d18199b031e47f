//! Keeps text from acting as terminal codes, Markdown or BBCode.

/// Terminal codes, and marks that reorder or hide text.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that a terminal shows as it is.
pub fn printable(text: &str) -> String {
    let shown = |character| match character {
        '\n' | '\t' => ' ',
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

pub fn markdown(text: &str) -> String {
    let text = printable(text);
    let mut out = String::new();
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_in_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '<' => out += "&lt;",
            '&' => out += "&amp;",
            '_' if is_in_word => out.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '@' | '$' => {
                out.extend(['\\', character])
            }
            '#' | '>' | '-' | '+' | '=' if at == 0 => out.extend(['\\', character]),
            // A bare address would become a link.
            ':' if after.starts_with("//") => out += "\\:",
            '.' if before.ends_with("www") => out += "\\.",
            _ => out.push(character),
        }
    }
    out
}

/// The tags of BOINC's forums and of phpBB, and those that need no end tag elsewhere.
const BBCODE_TAGS: &str = "* attachment b br code color email flash font github hr i img link list \
    mailto pre quote s size sub sup u url wiki";

/// BBCode has no escape, so an invisible space breaks up a tag. That space would spoil a regex such
/// as `[PM]`, so it goes only into the start tags given, and into end tags, which any other needs.
fn without_tags(text: &str, start_tags: &str) -> String {
    let text = printable(text);
    let mut pieces = text.split('[');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start().split([']', '=', ' ', ':']).next().unwrap_or_default();
        let is_end_tag = name.strip_prefix('/').is_some_and(|word| {
            word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric)
        });
        out.push('[');
        if is_end_tag || start_tags.split(' ').any(|tag| tag.eq_ignore_ascii_case(name)) {
            out.push('\u{200b}');
        }
        out += piece;
    }
    out
}

pub fn bbcode(text: &str) -> String {
    without_tags(text, BBCODE_TAGS)
}

/// Inside `[code]` a start tag is text, except to forums that nest code blocks.
pub fn bbcode_in_code(text: &str) -> String {
    without_tags(text, "code")
}
