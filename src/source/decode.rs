//! Bytes to characters, and the way back.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::rewrite::OffsetMap;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub map: OffsetMap,
    /// Unless all of it was UTF-8.
    pub repair: Option<&'static str>,
}

/// UTF-8, or the UTF-16 that a byte order mark announces. Any other byte becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, has_bad_bytes) = UTF_8.decode(bytes);
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    if encoding == UTF_8 && !has_bad_bytes {
        let mut map = OffsetMap::default();
        map.copied(0, mark, 1);
        Decoded { map, text, repair: None }
    } else if encoding == UTF_8 {
        Decoded { map: utf8_offsets(bytes, mark), text, repair: Some("bytes that are not UTF-8") }
    } else {
        Decoded { map: utf16_offsets(&text, mark, bytes.len()), text, repair: Some("UTF-16") }
    }
}

/// Each bad sequence has become one replacement character.
fn utf8_offsets(bytes: &[u8], mark: usize) -> OffsetMap {
    let (mut map, mut out, mut at) = (OffsetMap::default(), 0, mark);
    for chunk in bytes[mark..].utf8_chunks() {
        let (good, bad) = (chunk.valid().len(), chunk.invalid().len());
        if good > 0 {
            map.copied(out, at, 1);
        }
        if bad > 0 {
            map.replaced(out + good, at + good..at + good + bad);
        }
        out += good + char::REPLACEMENT_CHARACTER.len_utf8();
        at += good + bad;
    }
    map
}

fn utf16_offsets(text: &str, mark: usize, length: usize) -> OffsetMap {
    let (mut map, mut at) = (OffsetMap::default(), mark);
    for (out, character) in text.char_indices() {
        // A file that is cut off can end in half a character.
        let end = length.min(at + 2 * character.len_utf16());
        if character.is_ascii() {
            map.copied(out, at, 2);
        } else {
            map.replaced(out, at..end);
        }
        at = end;
    }
    map
}
