//! One listing, label by label.

use super::answers::{Answer, conclude, tell_device, tell_platform};
use super::labels::{Label, Layout, Meaning};
use super::tally::Tally;
use super::value::{Field, wrap_column};
use crate::error::{Limit, Result};
use crate::host::{Inventory, Platform};
use crate::read::{Document, Kind};
use crate::source::{Span, Text, prefix};

/// No listing goes this far without a label.
pub const LONGEST_GAP: usize = 64 << 10;

/// Reads one run of labels, whose last value ends at `limit` or before.
pub fn read(text: &Text, run: &[Label], limit: usize) -> Result<Option<Document>> {
    let (Some(first), Some(last)) = (run.first(), run.last()) else { return Ok(None) };
    let all = text.as_str();
    let tail = prefix(all.get(last.end..limit).unwrap_or_default(), LONGEST_GAP);
    let last_line = tail.lines().next().unwrap_or_default();
    let wrap = wrap_column(&all[first.start..last.end + last_line.len()]);
    let start = text.span(first.start..first.end);
    let mut reader = Reader { text, end: start, tally: Tally::default() };
    for (index, label) in run.iter().enumerate() {
        let next = run.get(index + 1);
        let region = next.map_or(tail, |next| &all[label.end..next.start]);
        let field =
            Field { listing: all, region, layout: label.layout, wrap, is_closed: next.is_some() };
        let previous = run[..index].last().map_or("", |previous| previous.words);
        reader.end = text.span(label.start..label.end);
        reader.take(label, &field, previous, next)?;
    }
    let Reader { end, tally, .. } = reader;
    if !tally.is_worth_keeping() {
        return Ok(None);
    }
    let mut document = Document::new(Kind::Clinfo, start.to(end));
    let is_whole = tally.is_whole(last.meaning == Meaning::End);
    let lacks_only_its_head = tally.platform_count.is_none() && last.meaning == Meaning::End;
    document.cut_at = (!is_whole).then_some(if lacks_only_its_head { start } else { end });
    let mut platforms = tally.platforms;
    conclude(&mut platforms);
    document.host.inventory =
        Some(Inventory { platforms: Some(platforms), is_whole, ..Inventory::default() });
    Ok(Some(document))
}

struct Reader<'a> {
    text: &'a Text<'a>,
    /// The last label or value that was read.
    end: Span,
    tally: Tally,
}

impl Reader<'_> {
    fn take(
        &mut self,
        label: &Label,
        field: &Field,
        previous: &str,
        next: Option<&Label>,
    ) -> Result<()> {
        let digits = field.leading(|c| c.is_ascii_digit());
        match label.meaning {
            Meaning::PlatformCount => self.tally.platform_count = digits.parse().ok(),
            Meaning::DeviceCount => {
                self.tally.open_section(digits.parse().ok().or(field.error().map(|_| 0)))
            }
            Meaning::Query(query) => self.query(query, field, next),
            Meaning::RawQuery => self.query(label.words, field, next),
            Meaning::QueryAfter { query, after } if previous.ends_with(after) => {
                self.query(query, field, next)
            }
            Meaning::Capability => self.capability(field),
            Meaning::WorkItemSize if field.is_closed => {
                self.tally.work_item_sizes.push(digits.to_owned());
                if self.tally.work_item_sizes.len() == 3 {
                    let sizes = Answer::Text(self.tally.work_item_sizes.join(" "));
                    self.tell("CL_DEVICE_MAX_WORK_ITEM_SIZES", sizes, digits);
                }
            }
            _ => {}
        }
        if label.meaning != Meaning::End {
            for (query, code, words) in field.failed_queries() {
                self.tell(query, Answer::Failed(code), words);
            }
        }
        Limit::DEVICES.check(self.tally.devices.max(self.tally.platforms.len()))
    }

    fn query(&mut self, query: &str, field: &Field, next: Option<&Label>) {
        if query.starts_with("CL_PLATFORM") {
            return self.platform_query(query, field, next);
        }
        let opener = if field.layout == Layout::Amd { "CL_DEVICE_TYPE" } else { "CL_DEVICE_NAME" };
        if query == opener {
            self.tally.add_device();
        }
        if let Some((answer, words)) = field.answer(query) {
            self.tell(query, answer, words);
        }
    }

    fn platform_query(&mut self, query: &str, field: &Field, next: Option<&Label>) {
        let Some((answer, words)) = field.answer(query) else { return };
        let tally = &mut self.tally;
        let heads_section = next.is_some_and(|next| next.meaning == Meaning::DeviceCount);
        let opener =
            if field.layout == Layout::Amd { "CL_PLATFORM_VERSION" } else { "CL_PLATFORM_NAME" };
        let is_new = if heads_section {
            tally.platforms.len() == tally.device_counts.len()
        } else if tally.device_counts.is_empty() {
            query == opener && Some(tally.platforms.len()) != tally.platform_count
        } else {
            return;
        };
        if is_new {
            tally.platforms.push(Platform::default());
        }
        if let Some(platform) = tally.platforms.last_mut().filter(|_| is_new || !heads_section) {
            self.end = self.text.span_of(words);
            tell_platform(platform, query, answer, self.end);
        }
    }

    fn capability(&mut self, field: &Field) {
        const MAJOR: &str = "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV";
        let words = field.leading(|c| c.is_ascii_digit() || c == '.');
        if let Some((code, words)) = field.error() {
            self.tell(MAJOR, Answer::Failed(code), words);
        } else if let Some((major, minor)) = words.split_once('.').filter(|_| field.is_closed) {
            self.tell(MAJOR, Answer::Text(major.to_owned()), words);
            self.tell(
                "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV",
                Answer::Text(minor.to_owned()),
                words,
            );
        }
    }

    fn tell(&mut self, query: &str, answer: Answer, words: &str) {
        self.end = self.text.span_of(words);
        if let Some(device) = self.tally.section().and_then(|platform| platform.devices.last_mut())
        {
            tell_device(device, query, answer, self.end);
        }
    }
}
