//! Edits to a text that remember where each byte came from.

use std::ops::Range;

/// From `out` on, each byte of the result stands for `step` bytes from `from` on.
/// A step of 0 marks a replacement, which stands for the source up to `until` as a whole.
#[derive(Clone)]
struct Segment {
    out: u32,
    from: u32,
    until: u32,
    step: u8,
}

/// From the offsets in a result back to those in its source.
#[derive(Default, Clone)]
pub struct OffsetMap {
    segments: Vec<Segment>,
}

impl OffsetMap {
    /// `step` is the bytes of source for each byte of result: 2 for ASCII in UTF-16, or else 1.
    pub fn copied(&mut self, out: usize, from: usize, step: u8) {
        let (out, from) = (out as u32, from as u32);
        let continues = |last: &Segment| {
            last.step == step && last.from + (out - last.out) * u32::from(step) == from
        };
        if !self.segments.last().is_some_and(continues) {
            self.segments.push(Segment { out, from, until: from, step });
        }
    }

    pub fn replaced(&mut self, out: usize, source: Range<usize>) {
        let (from, until) = (source.start as u32, source.end as u32);
        self.segments.push(Segment { out: out as u32, from, until, step: 0 });
    }

    /// The source of the byte at `offset`.
    fn source(&self, offset: usize) -> Range<usize> {
        let after = self.segments.partition_point(|segment| segment.out as usize <= offset);
        let Some(segment) = after.checked_sub(1).map(|index| &self.segments[index]) else {
            return 0..0;
        };
        let step = usize::from(segment.step);
        let start = segment.from as usize + (offset - segment.out as usize) * step;
        start..if step == 0 { segment.until as usize } else { start + step }
    }

    pub fn start(&self, offset: usize) -> usize {
        self.source(offset).start
    }

    pub fn end(&self, offset: usize) -> usize {
        offset.checked_sub(1).map_or(0, |last| self.source(last).end)
    }
}

/// One pass over a text, replacing ranges from left to right.
pub struct Rewrite<'a> {
    pub text: &'a str,
    /// How much of `text` is in `out`.
    done: usize,
    out: String,
    map: OffsetMap,
}

impl<'a> Rewrite<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, done: 0, out: String::new(), map: OffsetMap::default() }
    }

    /// A range that overlaps an earlier one is left out.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        if range.start < self.done || range.is_empty() {
            return;
        }
        self.copy_to(range.start);
        self.done = range.end;
        if with.len() == range.len() {
            self.map.copied(self.out.len(), range.start, 1);
        } else if !with.is_empty() {
            self.map.replaced(self.out.len(), range);
        }
        self.out.push_str(with);
    }

    fn copy_to(&mut self, end: usize) {
        if end > self.done {
            self.map.copied(self.out.len(), self.done, 1);
            self.out.push_str(&self.text[self.done..end]);
        }
    }

    /// The new text, unless nothing was replaced.
    pub fn finish(mut self) -> Option<(String, OffsetMap)> {
        if self.done == 0 {
            return None;
        }
        self.copy_to(self.text.len());
        Some((self.out, self.map))
    }
}
