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
    dropped: Dropped,
}

/// The offsets in a result before which one byte was dropped. A segment for each would cost more
/// than the text itself, where every line has lost a carriage return.
#[derive(Default, Clone)]
struct Dropped {
    /// For each 64 offsets: a bit for each, and the count of all before them.
    blocks: Vec<(u64, u32)>,
    count: u32,
}

impl Dropped {
    /// Offsets must not fall. Returns false for one that is there already.
    fn insert(&mut self, offset: usize) -> bool {
        self.blocks.resize(offset / 64 + 1, (0, self.count));
        let (bits, bit) = (&mut self.blocks[offset / 64].0, 1 << (offset % 64));
        let is_new = *bits & bit == 0;
        *bits |= bit;
        self.count += u32::from(is_new);
        is_new
    }

    fn count_up_to(&self, offset: usize) -> usize {
        let in_block =
            |&(bits, before): &(u64, u32)| before + (bits << (63 - offset % 64)).count_ones();
        self.blocks.get(offset / 64).map_or(self.count, in_block) as usize
    }
}

impl OffsetMap {
    /// `step` is the bytes of source for each byte of result: 2 for ASCII in UTF-16, or else 1.
    pub fn copied(&mut self, out: usize, from: usize, step: u8) {
        let last = self.segments.last().filter(|last| last.step == step);
        let ahead = last.and_then(|last| from.checked_sub(self.within(last, out)));
        if !(ahead == Some(0) || ahead == Some(1) && self.dropped.insert(out)) {
            self.segments.push(Segment { out: out as u32, from: from as u32, until: 0, step });
        }
    }

    /// Where the source of the byte at `offset` starts, if the segment runs that far.
    fn within(&self, segment: &Segment, offset: usize) -> usize {
        let out = segment.out as usize;
        let dropped = self.dropped.count_up_to(offset) - self.dropped.count_up_to(out);
        segment.from as usize + (offset - out) * usize::from(segment.step) + dropped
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
        let start = self.within(segment, offset);
        start..if segment.step == 0 {
            segment.until as usize
        } else {
            start + usize::from(segment.step)
        }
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
        if self.done == 0 {
            self.out.reserve(self.text.len());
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

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(21),
        failure_persistence: None,
        ..Default::default()
    })]
    #[test]
    fn each_kept_byte_leads_back_to_itself(text in "[ab\r&]{0,300}") {
        let mut rewrite = Rewrite::new(&text);
        for (at, mark) in text.match_indices(['\r', '&']) {
            rewrite.replace(at..at + 1, if mark == "&" { "&&" } else { "" });
        }
        let Some((result, map)) = rewrite.finish() else { return Ok(()) };
        let starts: Vec<_> = result.match_indices(['a', 'b']).map(|(at, _)| map.start(at)).collect();
        assert_eq!(starts, text.match_indices(['a', 'b']).map(|(at, _)| at).collect::<Vec<_>>());
    }
}
