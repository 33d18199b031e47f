//! Evens out the characters that editors and terminals put into text.

use super::rewrite::Rewrite;

/// One kind of line end, space and quote, and no terminal codes or invisible characters.
pub fn plain_characters(rewrite: &mut Rewrite) {
    let text = rewrite.text;
    let mut end = 0;
    while let Some(length) = plain_length(&text.as_bytes()[end..]) {
        let at = end + length;
        let character = text[at..].chars().next().unwrap_or_default();
        end = at + character.len_utf8();
        let with = match character {
            '\r' if text[end..].starts_with('\n') || text[end..].starts_with("\r\n") => "",
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
            '\u{2018}' | '\u{2019}' => "'",
            '\u{201c}' | '\u{201d}' => "\"",
            '\u{1b}' => {
                end += terminal_code_length(&text.as_bytes()[end..]);
                ""
            }
            '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => "",
            '\u{2060}'..='\u{2069}' => "",
            other if other.is_whitespace() => " ",
            other if other.is_control() => "",
            _ => continue,
        };
        rewrite.replace(at..end, with);
    }
}

/// `None` if all is plain. Whole blocks are looked at first, which the compiler does in one step.
fn plain_length(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 16;
    let is_special = |byte: &u8| !matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    let is_plain =
        |block: &&[u8; BLOCK]| !block.iter().fold(false, |any, byte| any | is_special(byte));
    let skipped = BLOCK * bytes.as_chunks().0.iter().take_while(is_plain).count();
    Some(skipped + bytes[skipped..].iter().position(is_special)?)
}

fn terminal_code_length(after_escape: &[u8]) -> usize {
    let [b'[', rest @ ..] = after_escape else { return 0 };
    let digits = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?')).count();
    if rest.get(digits).is_some_and(u8::is_ascii_alphabetic) { digits + 2 } else { 0 }
}
