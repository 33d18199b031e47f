//! Bytes to characters.

use std::borrow::Cow;

use super::rewrite::OffsetMap;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub map: Option<OffsetMap>,
    /// Unless it was UTF-8.
    pub encoding: Option<&'static str>,
}

// Decoding is done a character at a time, because spans must lead back to the bytes.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Decoded { text: text.into(), map: None, encoding: None },
            Err(_) => latin1(bytes),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded<'static> {
    let (mut text, mut map, mut at) = (String::new(), OffsetMap::default(), 0);
    for decoded in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        let end = at + 2 * character.len_utf16();
        if character.is_ascii() {
            map.copied(text.len(), at, 2);
        } else {
            map.replaced(text.len(), at..end);
        }
        text.push(character);
        at = end;
    }
    Decoded { text: text.into(), map: Some(map), encoding: Some("UTF-16") }
}

/// Keeps what is valid UTF-8: a log can mix both encodings.
fn latin1(bytes: &[u8]) -> Decoded<'static> {
    let (mut text, mut map, mut at) = (String::new(), OffsetMap::default(), 0);
    for chunk in bytes.utf8_chunks() {
        if !chunk.valid().is_empty() {
            map.copied(text.len(), at, 1);
            text.push_str(chunk.valid());
            at += chunk.valid().len();
        }
        for &byte in chunk.invalid() {
            map.replaced(text.len(), at..at + 1);
            // Windows puts its curly quotes where Latin-1 has control characters.
            text.push(match byte {
                0x91 | 0x92 => '\'',
                0x93 | 0x94 => '"',
                _ => char::from(byte),
            });
            at += 1;
        }
    }
    Decoded { text: text.into(), map: Some(map), encoding: Some("Latin-1") }
}
