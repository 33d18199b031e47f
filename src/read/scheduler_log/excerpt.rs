//! The part of a huge log that holds one host's last request.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;

use memchr::memmem::Finder;

use crate::source::Offset;

const PIECE: u64 = 128 << 10;
/// Other processes write between a request's lines. These many pieces, 4 MiB, are minutes of a
/// busy log. A host is named in its request's last line, so little is needed behind that.
const PIECES_BEFORE: usize = 32;
const PIECES_BEHIND: usize = 4;

/// Whole lines of the log.
pub struct Excerpt {
    pub start: Offset,
    pub bytes: Vec<u8>,
}

pub fn is_scheduler_log(head: &[u8]) -> bool {
    Finder::new("[PID=").find(&head[..head.len().min(PIECE as usize)]).is_some()
}

/// Gives the log's end if no host is wanted, or if the log does not name it.
pub fn around_last_request(mut log: impl Read, host_id: Option<i64>) -> io::Result<Excerpt> {
    let mark = host_id.map(|id| Finder::new(&format!("[HOST#{id}]")).into_owned());
    let mut latest = VecDeque::<Rc<Excerpt>>::new();
    // The pieces around the host's last mention, and how many more are to follow them.
    let mut kept = VecDeque::new();
    let mut still_wanted = 0;
    let mut start = Offset::default();
    let mut bytes = Vec::new();
    loop {
        let is_last = log.by_ref().take(PIECE).read_to_end(&mut bytes)? == 0;
        // Using the oldest piece's memory again is much faster than asking for more.
        let oldest = if latest.len() == PIECES_BEFORE { latest.pop_front() } else { None };
        let mut next = oldest.and_then(Rc::into_inner).map(|piece| piece.bytes).unwrap_or_default();
        next.clear();
        // A line that is not yet whole begins the next piece.
        let whole_lines = memchr::memrchr(b'\n', &bytes).map_or(bytes.len(), |at| at + 1);
        next.extend(bytes.drain(whole_lines..));
        let piece = Rc::new(Excerpt { start, bytes: std::mem::replace(&mut bytes, next) });
        start.lines += memchr::memchr_iter(b'\n', &piece.bytes).count() as u64;
        start.bytes += piece.bytes.len() as u64;

        latest.push_back(piece.clone());
        if mark.as_ref().is_some_and(|mark| mark.find(&piece.bytes).is_some()) {
            kept = latest.clone();
            still_wanted = PIECES_BEHIND;
        } else if still_wanted > 0 {
            kept.push_back(piece);
            still_wanted -= 1;
        }
        if is_last {
            return Ok(joined(if kept.is_empty() { &latest } else { &kept }));
        }
    }
}

fn joined(pieces: &VecDeque<Rc<Excerpt>>) -> Excerpt {
    let parts: Vec<_> = pieces.iter().map(|piece| piece.bytes.as_slice()).collect();
    Excerpt {
        start: pieces.front().map(|piece| piece.start).unwrap_or_default(),
        bytes: parts.concat(),
    }
}
