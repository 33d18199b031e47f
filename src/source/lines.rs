//! Line numbers for byte offsets.

use super::decode::{Decoded, decode};

/// Where each line of an input starts.
pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Self {
        // In UTF-16 the byte of a line break is also half of many a letter.
        let Decoded { text, map, .. } = decode(bytes);
        let mut starts = vec![0];
        let mut rest = &*text;
        while let Some(at) = memchr::memchr2(b'\n', b'\r', rest.as_bytes()) {
            rest = rest[at..].strip_prefix("\r\n").unwrap_or(&rest[at + 1..]);
            starts.push(map.end(text.len() - rest.len()) as u32);
        }
        Self { starts }
    }

    /// The line that holds this byte, counted from 1.
    pub fn number(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }
}
