//! Carries an edit in a text box over to the bytes behind it. The box knows neither line ends nor
//! bytes that are not UTF-8, and a spec must keep both.

use std::ops::Range;

use crate::findings::line_end;

/// As much as one key can type.
const FEW_BYTES: usize = 4;

/// The bytes as a text box holds them.
pub fn shown(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Each character of [`shown`], with the number of bytes behind it.
fn characters(bytes: &[u8]) -> Vec<(char, usize)> {
    let mut all = Vec::new();
    for chunk in bytes.utf8_chunks() {
        let mut valid = chunk.valid().chars().peekable();
        while let Some(character) = valid.next() {
            all.push(match character {
                '\r' => ('\n', if valid.next_if_eq(&'\n').is_some() { 2 } else { 1 }),
                _ => (character, character.len_utf8()),
            });
        }
        if !chunk.invalid().is_empty() {
            all.push((char::REPLACEMENT_CHARACTER, chunk.invalid().len()));
        }
    }
    all
}

pub struct Splice<'a> {
    bytes: &'a [u8],
    removed: Range<usize>,
    inserted: &'a str,
}

impl<'a> Splice<'a> {
    pub fn between(bytes: &'a [u8], typed: &'a str) -> Self {
        let mut removed = 0..bytes.len();
        let mut inserted = typed;
        let mut old = characters(bytes).into_iter().peekable();
        while let Some((character, length)) =
            old.next_if(|&(character, _)| inserted.starts_with(character))
        {
            removed.start += length;
            inserted = &inserted[character.len_utf8()..];
        }
        for (character, length) in old.rev() {
            let Some(rest) = inserted.strip_suffix(character) else { break };
            removed.end -= length;
            inserted = rest;
        }
        Self { bytes, removed, inserted }
    }

    /// To the bytes that it was found in, or to those that they mask.
    pub fn applied(&self, bytes: &[u8]) -> Vec<u8> {
        let inserted = self.inserted.replace('\n', line_end(bytes));
        [&bytes[..self.removed.start], inserted.as_bytes(), &bytes[self.removed.end..]].concat()
    }

    pub fn is_a_few_keys(&self) -> bool {
        self.inserted.len() <= FEW_BYTES && self.removed.len() <= FEW_BYTES
    }

    /// Another text has been put in place of this one.
    pub fn replaces_most(&self) -> bool {
        self.inserted.len() > FEW_BYTES && self.removed.len() * 2 > self.bytes.len()
    }
}

#[test]
fn only_the_edit_differs_in_a_latin_1_file_with_crlf() {
    let file = b"<!-- M\xfcller -->\r\n<a>1</a>\r\n<!-- \xe9 -->\r\n";
    let typed = shown(file).replace(">1<", ">12\n<");
    assert_eq!(
        Splice::between(file, &typed).applied(file),
        b"<!-- M\xfcller -->\r\n<a>12\r\n</a>\r\n<!-- \xe9 -->\r\n"
    );
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_bytes_show_as_what_was_typed(old in "[ab\u{e9}\n]{0,8}", typed in "[ab\u{e9}\n]{0,8}") {
        let bytes = old.replace('\n', "\r\n").into_bytes();
        assert_eq!(shown(&Splice::between(&bytes, &typed).applied(&bytes)), typed);
    }
}
