//! Text that arrives in pieces, plain or gzipped, and is never held whole.

use std::io::Write;

use encoding_rs::{Decoder, UTF_8};
use flate2::write::MultiGzDecoder;

use super::gzip::{damaged, is_gzip};
use crate::error::{Limit, Result};

/// Small enough that no gzip data grows past the limit of a document in one step.
const PIECE: usize = 16 << 10;

/// Takes the text so far, and says how many of its bytes it is done with.
pub type Consumer<'a> = &'a mut dyn FnMut(&str) -> Result<usize>;

pub struct TextStream {
    inflater: Option<MultiGzDecoder<Vec<u8>>>,
    decoder: Decoder,
    pending: String,
    /// What the consumer left is offered again only when it has doubled, which keeps this linear.
    next_offer: usize,
}

impl TextStream {
    /// `head` is only looked at, and must still be pushed.
    pub fn new(head: &[u8]) -> Self {
        let inflater = is_gzip(head).then(|| MultiGzDecoder::new(Vec::new()));
        Self { inflater, decoder: UTF_8.new_decoder(), pending: String::new(), next_offer: 0 }
    }

    /// The text with which a file begins, to tell what it is.
    pub fn preview(head: &[u8], length: usize) -> String {
        let mut trial = Self::new(head);
        for piece in head.chunks(1024) {
            if trial.pending.len() >= length || trial.push(piece, &mut |_| Ok(0)).is_err() {
                break;
            }
        }
        super::prefix(&trial.pending, length).to_owned()
    }

    pub fn push(&mut self, bytes: &[u8], consume: Consumer) -> Result<()> {
        for piece in bytes.chunks(PIECE) {
            let plain = match &mut self.inflater {
                Some(inflater) => {
                    inflater.get_mut().clear();
                    inflater.write_all(piece).and_then(|()| inflater.flush()).map_err(damaged)?;
                    inflater.get_ref()
                }
                None => piece,
            };
            self.pending
                .reserve(self.decoder.max_utf8_buffer_length(plain.len()).unwrap_or_default());
            let _ = self.decoder.decode_to_string(plain, &mut self.pending, false);
            if self.pending.len() >= self.next_offer {
                self.pending.drain(..consume(&self.pending)?);
                self.next_offer = 2 * self.pending.len();
            }
            Limit::DOCUMENT.check(self.pending.len())?;
        }
        Ok(())
    }

    /// What the consumer has not taken.
    pub fn pending(&self) -> &str {
        &self.pending
    }

    /// Fails if gzip data ends early.
    pub fn end(&mut self) -> Result<()> {
        self.inflater.as_mut().map_or(Ok(()), |inflater| inflater.try_finish().map_err(damaged))
    }
}
