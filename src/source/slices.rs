//! Parts of a text.

use std::ops::Range;

/// The position of `part`, a slice of `whole`.
pub fn offset_in(whole: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(whole.as_ptr() as usize).min(whole.len())
}

/// The position just behind `part`, a slice of `whole`.
pub fn end_in(whole: &str, part: &str) -> usize {
    offset_in(whole, part) + part.len()
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    offset_in(whole, part)..end_in(whole, part)
}

/// Whether the text holds any of these. Every input is searched for many, so this must be fast.
pub fn mentions(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

/// Enough of a text to show what a terminal or a mail program has done to all of its lines.
pub fn sample(text: &str) -> &str {
    prefix(text, 256 << 10)
}

/// At most `bytes` of the text, ending on a character boundary.
pub fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The text on one line: a mail program's line break stands for the space that it replaced.
pub fn unwrapped(text: &str) -> String {
    let text = text.trim();
    if !text.contains('\n') {
        return text.to_owned();
    }
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ")
}

/// Whether a line can have been broken where it would have grown to `needed_width`. No program
/// breaks a line that is far shorter than others which it left whole.
pub fn may_be_wrapped(needed_width: usize, longest_line: usize) -> bool {
    needed_width * 4 > longest_line * 3
}

/// What stands between the first `opening` and the next `closing`.
pub fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.split_once(closing)?.0)
}
