//! Line numbers for byte offsets.

/// Where each line of an input starts.
pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Self {
        // In UTF-16 a zero byte stands between CR and LF.
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || !matches!(bytes[at + 1..], [b'\n', ..] | [0, b'\n', ..])
        };
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
        Self { starts: std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect() }
    }

    /// The line that holds this byte, counted from 1.
    pub fn number(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}
