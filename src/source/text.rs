//! An input as the readers see it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::rewrite::{OffsetMap, Rewrite};
use super::{
    SourceId, Span, characters, decode, gzip, markdown, markup, mentions, offset_in,
    quoted_printable, unfold,
};
use crate::error::{Error, Result};

/// Text with the damage of pasting undone, and the way back to the original bytes.
#[derive(Clone)]
pub struct Text<'a> {
    source: SourceId,
    text: Cow<'a, str>,
    maps: Vec<Arc<OffsetMap>>,
    /// Why this is no text, in words for the user.
    unreadable: Option<&'static str>,
    /// What was undone, in words for the user.
    pub repairs: Vec<&'static str>,
    is_from_a_message: bool,
}

impl<'a> Text<'a> {
    /// Text that needs no repair, such as a request that a server saved.
    pub fn verbatim(source: SourceId, text: &'a str) -> Self {
        Self {
            source,
            text: text.into(),
            maps: Vec::new(),
            unreadable: None,
            repairs: Vec::new(),
            is_from_a_message: false,
        }
    }

    /// Turns bytes into characters and nothing more.
    pub fn decode(source: SourceId, bytes: &'a [u8]) -> Self {
        let decode::Decoded { text, map, repair } = decode::decode(bytes);
        let unreadable = why_unreadable(bytes, &text);
        Self {
            source,
            text,
            maps: vec![map.into()],
            unreadable,
            repairs: repair.into_iter().collect(),
            is_from_a_message: false,
        }
    }

    /// Refuses bytes that are no text, which would else be half read or called unrecognised.
    pub fn readable(self) -> Result<Self> {
        match self.unreadable {
            Some(cause) => Err(Error::wrong_kind(cause)),
            None => Ok(self),
        }
    }

    /// Undoes what forums, mail programs and editors do to text.
    pub fn clean(source: SourceId, bytes: &'a [u8]) -> Self {
        let mut text = Self::decode(source, bytes);
        text.even_out_characters();
        if text.undo("quoted-printable encoding", quoted_printable::decode) {
            text.even_out_characters();
        }
        text.undo("lines broken in mid-word", unfold::fixed_width);
        text.undo("HTML tags", markup::html_tags);
        // Text can have been escaped more than once, and its line breaks with it.
        for _ in 0..3 {
            if !text.undo("HTML escaping", markup::html_entities) {
                break;
            }
            text.undo("HTML tags", markup::html_tags);
        }
        text.undo("BBCode", markup::bbcode);
        if text.undo("quote marks", markup::quoting) {
            text.undo("lines broken in mid-word", unfold::fixed_width);
        }
        text.undo("Markdown", markdown::fences);
        text.undo("Markdown", markdown::escapes);
        text
    }

    /// A file that an editor saved can need this too.
    fn even_out_characters(&mut self) {
        self.apply("line ends and special characters", characters::plain_characters);
    }

    /// Applies a pass against damage that only a forum or a mail does.
    fn undo(&mut self, damage: &'static str, pass: fn(&mut Rewrite)) -> bool {
        let was_damaged = self.apply(damage, pass);
        self.is_from_a_message |= was_damaged;
        was_damaged
    }

    /// Returns whether the pass changed anything.
    fn apply(&mut self, repair: &'static str, pass: fn(&mut Rewrite)) -> bool {
        let mut rewrite = Rewrite::new(&self.text);
        pass(&mut rewrite);
        let Some((text, map)) = rewrite.finish() else { return false };
        self.text = text.into();
        self.maps.push(map.into());
        if !self.repairs.contains(&repair) {
            self.repairs.push(repair);
        }
        true
    }

    /// Whether the text had marks of a forum or a mail, and so is no file as it was saved.
    pub fn is_from_a_message(&self) -> bool {
        self.is_from_a_message
    }

    /// The lines that a window or pager cut short at its last column.
    pub fn lines_cut_short(&self) -> Vec<Span> {
        unfold::cut_short(&self.text).into_iter().map(|line| self.span_of(line)).collect()
    }

    pub fn source(&self) -> SourceId {
        self.source
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Swaps in as many bytes, so that every offset stays valid. If they are not text, the caller
    /// must stop: what it meant to hide is still there.
    pub fn overwrite(&mut self, bytes: Vec<u8>) -> Result<()> {
        let text = String::from_utf8(bytes).ok().filter(|text| text.len() == self.text.len());
        let text = text.ok_or_else(|| {
            Error::damaged("its secret or personal parts could not be hidden, so it was not read")
        })?;
        self.text = text.into();
        Ok(())
    }

    /// Replaces what has been read with line breaks, so that no other reader takes it up.
    pub fn blank(&mut self, ranges: &[Range<usize>]) -> Result<()> {
        self.change(ranges.iter().map(|range| (range.clone(), ())), |bytes, ()| {
            bytes.fill(b' ');
            bytes.iter_mut().take(2).for_each(|byte| *byte = b'\n');
        })
    }

    /// Undoes [`Text::blank`] for some ranges.
    pub fn restore(&mut self, parts: &[(Range<usize>, String)]) -> Result<()> {
        let parts = parts.iter().map(|(range, text)| (range.clone(), text));
        self.change(parts, |bytes, text| bytes.copy_from_slice(text.as_bytes()))
    }

    fn change<T>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (Range<usize>, T)>,
        write: fn(&mut [u8], T),
    ) -> Result<()> {
        if parts.len() == 0 {
            return Ok(());
        }
        let mut bytes = self.text.as_bytes().to_vec();
        parts.for_each(|(range, part)| write(&mut bytes[range], part));
        self.overwrite(bytes)
    }

    /// A copy that lacks these ranges, unless there are none.
    pub fn without(&self, ranges: Vec<Range<usize>>) -> Option<Self> {
        let mut rewrite = Rewrite::new(&self.text);
        ranges.into_iter().for_each(|range| rewrite.replace(range, "\n"));
        let (text, map) = rewrite.finish()?;
        let maps = self.maps.iter().cloned().chain([Arc::new(map)]).collect();
        Some(Self { text: text.into(), maps, repairs: self.repairs.clone(), ..*self })
    }

    /// Where a range of such a copy lies in the text that it was made from.
    pub fn in_whole(&self, range: &Range<usize>) -> Range<usize> {
        self.maps.last().map_or(range.clone(), |map| map.start(range.start)..map.end(range.end))
    }

    pub fn into_owned(self) -> Text<'static> {
        Text { text: self.text.into_owned().into(), ..self }
    }

    pub fn mentions(&self, signs: &[&str]) -> bool {
        mentions(&self.text, signs)
    }

    /// Where a range of the cleaned text lies in the original bytes.
    pub fn span(&self, range: Range<usize>) -> Span {
        let back =
            |range: Range<usize>, map: &Arc<OffsetMap>| map.start(range.start)..map.end(range.end);
        Span::new(self.source, self.maps.iter().rev().fold(range, back))
    }

    /// Like [`Text::span`], for a slice of [`Text::as_str`].
    pub fn span_of(&self, part: &str) -> Span {
        let start = offset_in(&self.text, part);
        self.span(start..(start + part.len()).min(self.text.len()))
    }
}

fn why_unreadable(bytes: &[u8], text: &str) -> Option<&'static str> {
    const OTHER_FORMATS: [(&[u8], &str); 5] = [
        (
            b"{\\rtf",
            "this is rich text (RTF). Save it as plain text: in TextEdit, choose Format, Make Plain Text",
        ),
        (
            b"PK\x03\x04",
            "this is a zip file or an office document. Unpack it, or save it as plain text",
        ),
        (b"\x89PNG", "this is a picture. Copy the text itself"),
        (b"\xff\xd8\xff", "this is a picture. Copy the text itself"),
        (b"%PDF-", "this is a PDF file. Copy the text itself"),
    ];
    if gzip::is_gzip(bytes) {
        return Some("this file is gzipped. Unpack it first");
    }
    if let Some((_, cause)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(cause);
    }
    // Zero bytes in a run are only what a crash leaves in a log.
    let has_lone_zeros = memchr::memchr_iter(0, text.as_bytes())
        .any(|at| matches!(text.as_bytes()[at..], [0, 1..=0xff, 0, ..]));
    has_lone_zeros.then_some(
        "this is a binary file, or UTF-16 without a byte order mark. Save it as UTF-8 text",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(bytes: &[u8]) -> Text<'_> {
        Text::clean(SourceId::Paste(0), bytes)
    }

    fn underlined<'a>(bytes: &'a [u8], word: &str) -> &'a [u8] {
        let text = clean(bytes);
        let start = text.as_str().find(word).unwrap();
        &bytes[text.span(start..start + word.len()).range()]
    }

    #[test]
    fn spans_survive_stacked_repairs() {
        let pasted = "\u{feff}[code]> &lt;a&gt;caf\u{e9}&lt;/a&gt;<br>\r\n> &lt;b&gt;[/code]";
        assert_eq!(clean(pasted.as_bytes()).as_str().trim(), "<a>caf\u{e9}</a>\n<b>");
        assert_eq!(underlined(pasted.as_bytes(), "</a>"), b"&lt;/a&gt;");
        assert_eq!(underlined(pasted.as_bytes(), "<b>"), b"&lt;b&gt;");
    }

    #[test]
    fn spans_point_into_utf16() {
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        assert_eq!(underlined(&wide("\u{feff}\u{20ac} one two"), "one"), wide("one"));
        assert_eq!(underlined(&wide("\u{feff}\u{1f600} one two"), "two"), wide("two"));
    }

    #[test]
    fn bytes_that_are_not_utf8_are_replaced_and_keep_their_place() {
        let bytes = b"\xef\xbb\xbfk\xf6nnen \xe2\x82\xff \xc3\xa9 da";
        assert_eq!(clean(bytes).as_str(), "k\u{fffd}nnen \u{fffd}\u{fffd} \u{e9} da");
        assert_eq!(underlined(bytes, "\u{fffd}nnen"), b"\xf6nnen");
        assert_eq!(underlined(bytes, "da"), b"da");
    }

    #[test]
    fn clean_text_is_left_alone() {
        let text = clean(b"<a>R&amp;D \\&lt;x [i] a\\|b</a>\n");
        assert_eq!((text.as_str(), text.repairs.len()), ("<a>R&amp;D \\&lt;x [i] a\\|b</a>\n", 0));
    }
}

#[test]
fn masking_that_splits_a_character_is_an_error() {
    let mut text = Text::decode(SourceId::Paste(0), "kéy".as_bytes());
    assert!(text.overwrite(b"**\xa9y".to_vec()).is_err());
    assert!(text.overwrite(b"****".to_vec()).is_ok());
    assert_eq!(text.as_str(), "****");
}
