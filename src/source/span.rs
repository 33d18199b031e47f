//! Places in an input.

/// Which input a span points into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SourceId {
    Paste(u16),
    Spec,
    AppVersions,
    Preferences,
}

/// A range of bytes in an input as it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

/// How much of a file lies before the part that was read.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Offset {
    pub lines: u64,
    pub bytes: u64,
}

impl Span {
    pub fn new(source: SourceId, range: std::ops::Range<usize>) -> Self {
        Self { source, start: range.start as u32, end: range.end.max(range.start) as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span at its end.
    pub fn behind(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// The smallest span that holds both.
    pub fn with(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }
}
