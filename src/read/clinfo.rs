//! The output of `clinfo`: plain, `--raw`, and the layout of AMD's program of that name.

pub mod answers;
mod labels;
#[cfg(test)]
mod tests;
mod value;

use answers::{Answer, conclude, tell_device, tell_platform};
use labels::{Label, Layout, Meaning, labels};
use value::{Field, wrap_column};

use super::{Document, Kind};
use crate::error::{Limit, Result};
use crate::host::{Device, Inventory, Platform};
use crate::source::{Span, Text, prefix};

/// No listing goes this far without a label.
const LONGEST_GAP: usize = 64 << 10;

pub fn read(text: &Text) -> Result<Vec<Document>> {
    let all = text.as_str();
    let signs = ["Number of platforms", "#PLATFORMS", "Device Vendor", "Platform Vendor"];
    if !signs.iter().any(|sign| memchr::memmem::find(all.as_bytes(), sign.as_bytes()).is_some()) {
        return Ok(Vec::new());
    }
    let (mut documents, mut run) = (Vec::new(), Vec::<Label>::new());
    let mut is_in_appendix = false;
    for label in labels(all) {
        let is_start = label.meaning == Meaning::PlatformCount;
        let is_over = |last: &Label| {
            is_start || last.meaning == Meaning::End || label.start > last.end + LONGEST_GAP
        };
        if run.last().is_some_and(is_over) {
            documents.extend(listing(text, &run, label.start)?);
            Limit::DOCUMENTS.check(documents.len())?;
            run.clear();
        }
        let belongs = match run.first() {
            Some(first) => first.layout == label.layout,
            None => is_start || !is_in_appendix && starts_excerpt(&label),
        };
        if belongs {
            is_in_appendix = label.meaning == Meaning::End;
            run.push(label);
            // A device has some fifty labels.
            Limit::DEVICES.check(run.len() / 256)?;
        }
    }
    documents.extend(listing(text, &run, all.len())?);
    Ok(documents)
}

/// Applications print labels like those of the other layouts, so those need their first line.
fn starts_excerpt(label: &Label) -> bool {
    label.layout == Layout::Plain
        && matches!(label.meaning, Meaning::Query("CL_PLATFORM_NAME" | "CL_DEVICE_NAME"))
}

/// Reads one run of labels, whose last value ends at `limit` or before.
fn listing(text: &Text, run: &[Label], limit: usize) -> Result<Option<Document>> {
    let (Some(first), Some(last)) = (run.first(), run.last()) else { return Ok(None) };
    let all = text.as_str();
    let tail = prefix(all.get(last.end..limit).unwrap_or_default(), LONGEST_GAP);
    let last_line = tail.lines().next().unwrap_or_default();
    let wrap = wrap_column(&all[first.start..last.end + last_line.len()]);
    let mut reading =
        Reading { text, end: text.span(first.start..first.end), tally: Tally::default() };
    for (index, label) in run.iter().enumerate() {
        let next = run.get(index + 1);
        let region = next.map_or(tail, |next| &all[label.end..next.start]);
        let field =
            Field { listing: all, region, layout: label.layout, wrap, is_closed: next.is_some() };
        let previous = run[..index].last().map_or("", |previous| previous.words);
        reading.end = text.span(label.start..label.end);
        reading.take(label, &field, previous, next)?;
    }
    let (start, end, tally) = (text.span(first.start..first.end), reading.end, reading.tally);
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

/// `clinfo` describes every platform first, and then gives each a section with its devices.
#[derive(Default)]
struct Tally {
    platforms: Vec<Platform>,
    platform_count: Option<usize>,
    /// What each section so far says it holds.
    device_counts: Vec<Option<usize>>,
    devices: usize,
    work_item_sizes: Vec<String>,
}

impl Tally {
    fn is_worth_keeping(&self) -> bool {
        let is_described = |device: &Device| !device.opencl.vendor.is_unknown();
        match self.platform_count {
            Some(count) => count == 0 || !self.platforms.is_empty(),
            None => self.platforms.iter().any(|platform| platform.devices.iter().any(is_described)),
        }
    }

    fn is_whole(&self, has_appendix: bool) -> bool {
        // The extensions come last in every layout.
        let is_finished = |device: &Device| {
            !device.opencl.extensions.is_unknown() || device.error("CL_DEVICE_EXTENSIONS").is_some()
        };
        let mut sections = self.platforms.iter().zip(&self.device_counts);
        self.platform_count == Some(self.device_counts.len())
            && sections.all(|(platform, &count)| count == Some(platform.devices.len()))
            && (has_appendix
                || self
                    .platforms
                    .last()
                    .and_then(|last| last.devices.last())
                    .is_none_or(is_finished))
    }

    fn open_section(&mut self, device_count: Option<usize>) {
        self.device_counts.push(device_count);
        if self.platforms.len() < self.device_counts.len() {
            self.platforms.push(Platform::default());
        }
    }

    fn section(&mut self) -> Option<&mut Platform> {
        self.platforms.get_mut(self.device_counts.len().checked_sub(1)?)
    }

    fn add_device(&mut self) {
        if self.device_counts.is_empty() {
            self.open_section(None);
        }
        self.devices += 1;
        self.work_item_sizes.clear();
        if let Some(platform) = self.section() {
            platform.devices.push(Device::default());
        }
    }
}

struct Reading<'a> {
    text: &'a Text<'a>,
    /// The last label or value that was read.
    end: Span,
    tally: Tally,
}

impl Reading<'_> {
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
        Limit::DEVICES.check(self.tally.devices.max(self.tally.platforms.len()))
    }

    fn query(&mut self, query: &str, field: &Field, next: Option<&Label>) {
        if query.starts_with("CL_PLATFORM") {
            return self.platform_query(query, field, next);
        }
        if query == if field.layout == Layout::Amd { "CL_DEVICE_TYPE" } else { "CL_DEVICE_NAME" } {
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
        let is_new = match heads_section {
            true => tally.platforms.len() == tally.device_counts.len(),
            false if !tally.device_counts.is_empty() => return,
            false => query == opener && Some(tally.platforms.len()) != tally.platform_count,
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
