//! Picks one value out of the text between a label and the next.

use super::answers::Answer;
use super::labels::Layout;
use crate::host::leading_integer;
use crate::source::{end_in, offset_in, prefix, unwrapped};

/// Mail programs wrap well before this column, and a list of extensions runs well past it.
const WIDEST_WRAP: usize = 132;
const LONGEST_TEXT: usize = 1024;

pub struct Field<'a> {
    /// The whole listing, of which `region` is a part.
    pub listing: &'a str,
    pub region: &'a str,
    pub layout: Layout,
    /// The column at which the listing was wrapped, if it was.
    pub wrap: Option<usize>,
    /// Another label follows, so the value was not cut off.
    pub is_closed: bool,
}

/// The length of the longest line that could have been wrapped, if that is short.
pub fn wrap_column(listing: &str) -> Option<usize> {
    let breakable =
        listing.lines().map(str::trim_end).filter(|line| line.trim_start().contains(' '));
    breakable.map(str::len).max().filter(|&width| width <= WIDEST_WRAP)
}

fn leading_error(text: &str) -> Option<(i64, &str)> {
    let inside = prefix(text, 300).strip_prefix('<')?.split_once('>')?.0;
    Some((leading_integer(inside.rsplit_once("error")?.1)?.0, &text[..inside.len() + 2]))
}

fn is_device_query(word: &str) -> bool {
    const LONGEST_NAME: usize = 80;
    let is_of_name = |byte: u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    word.starts_with("CL_DEVICE_") && word.len() <= LONGEST_NAME && word.bytes().all(is_of_name)
}

impl<'a> Field<'a> {
    /// The answer in the form that the saved probe uses, and the words that gave it.
    pub fn answer(&self, query: &str) -> Option<(Answer, &'a str)> {
        if let Some((code, words)) = self.error() {
            return Some((Answer::Failed(code), words));
        }
        let (text, words) = match query {
            "CL_DEVICE_EXTENSIONS" => self.extensions().map(|words| (unwrapped(words), words))?,
            _ if !self.is_closed => return None,
            "CL_DEVICE_TYPE" => self.line().map(|words| (prefix(words, 60).to_owned(), words))?,
            "CL_DEVICE_DOUBLE_FP_CONFIG" => {
                let word = self.word();
                let is_supported = ["(c", "CL_FP_"].iter().any(|start| word.starts_with(start));
                (u8::from(is_supported).to_string(), word)
            }
            "CL_DEVICE_MAX_WORK_ITEM_SIZES" => {
                let words = self.leading(|c| c.is_ascii_digit() || c == 'x' || c.is_whitespace());
                let sizes =
                    words.split(|c: char| !c.is_ascii_digit()).filter(|size| !size.is_empty());
                (sizes.collect::<Vec<_>>().join(" "), words)
            }
            "CL_DEVICE_VENDOR_ID" => {
                let word = self.leading(|c| matches!(c, '0'..='9' | 'a'..='f' | 'x'));
                (format!("0x{}", word.trim_start_matches("0x")), word)
            }
            _ if ["NAME", "VENDOR", "VERSION"].iter().any(|part| query.contains(part)) => {
                self.text().map(|words| (unwrapped(words), words))?
            }
            _ => {
                let digits = self.leading(|c| c.is_ascii_digit());
                (digits.to_owned(), digits)
            }
        };
        Some((Answer::Text(text), words))
    }

    /// The characters of one kind that the value starts with.
    pub fn leading(&self, belongs: fn(char) -> bool) -> &'a str {
        let value = prefix(self.region.trim_start(), LONGEST_TEXT);
        value[..value.find(|c| !belongs(c)).unwrap_or(value.len())].trim_end()
    }

    /// `<printDeviceInfo:12: get CL_DEVICE_NAME : error -30>`
    pub fn error(&self) -> Option<(i64, &'a str)> {
        leading_error(self.region.trim_start())
    }

    /// Each failed device query up to the next label, with its code and the words that gave it.
    /// An error names its query, so this finds those of rows whose label is not known.
    pub fn failed_queries(&self) -> impl Iterator<Item = (&'a str, i64, &'a str)> {
        let region = self.region;
        region.match_indices('<').filter_map(move |(start, _)| {
            let (code, words) = leading_error(&region[start..])?;
            Some((words.split_whitespace().find(|word| is_device_query(word))?, code, words))
        })
    }

    fn word(&self) -> &'a str {
        self.leading(|c| !c.is_whitespace())
    }

    fn line(&self) -> Option<&'a str> {
        Some(self.region.trim_start().lines().next()?.trim_end())
    }

    /// Free text: one line, and those that a mail program broke off it.
    fn text(&self) -> Option<&'a str> {
        let region = self.without_row_tag().trim();
        let mut lines = region.lines();
        let mut last = lines.next().unwrap_or(region);
        let mut is_wrapped = true;
        for line in lines {
            if line.trim().is_empty() {
                // Prose after a blank line: the listing broke off, perhaps within the value.
                return None;
            }
            is_wrapped = is_wrapped && self.was_broken_off(last, line);
            last = if is_wrapped { line } else { last };
        }
        let value = region[..end_in(region, last)].trim_end();
        (value.len() <= LONGEST_TEXT).then_some(value)
    }

    /// Whether the first word of `next` had no room at the end of `line`.
    fn was_broken_off(&self, line: &str, next: &str) -> bool {
        let Some(column) = self.wrap else { return false };
        let end = offset_in(self.listing, line) + line.trim_end().len();
        let before = self.listing.as_bytes()[..end].iter().rev();
        let length = before.take(WIDEST_WRAP).take_while(|&&byte| byte != b'\n').count();
        // Quote marks took some of the width, but clinfo starts none of its own rows at the margin.
        let slack = if next.starts_with([' ', '\t', '[']) { 0 } else { 8 };
        length + 1 + slack + next.split_whitespace().next().map_or(0, str::len) > column
    }

    /// In the raw layout each row starts with a tag such as `[NV/0]`.
    fn without_row_tag(&self) -> &'a str {
        let tagged =
            self.region.trim_end().strip_suffix(']').and_then(|text| text.rsplit_once('['));
        match tagged {
            Some((value, tag)) if self.layout == Layout::Raw && tag.contains('/') => value,
            _ => self.region,
        }
    }

    fn extensions(&self) -> Option<&'a str> {
        let region = self.without_row_tag().trim_start_matches([' ', '\t']);
        let is_name = |word: &&str| {
            word.starts_with("cl")
                && word.contains('_')
                && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
        };
        let names = region.split_whitespace().take_while(is_name);
        let end = names.last().map_or(0, |last| end_in(region, last));
        let after = region[end..].trim_start_matches(' ');
        // Two layouts may print nothing after the last list, so there a line end has to do.
        let line_end = if self.wrap.is_some() { "\n\n" } else { "\n" };
        let ends_listing = self.layout != Layout::Plain && end > 0 && after.starts_with(line_end);
        (self.is_closed || ends_listing).then(|| region[..end].trim_start())
    }
}
