//! Logs and requests are often kept gzipped.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Limit, Result};

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

pub fn damaged(_: io::Error) -> Error {
    Error::damaged("the gzip data is damaged")
}

/// Reads as what a gzip file holds. Any other file reads as it is.
pub fn inflating<'a>(mut file: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(if is_gzip(file.fill_buf()?) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

/// The same for a document that is in memory.
pub fn inflated(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !is_gzip(bytes) {
        return Ok(bytes.into());
    }
    let mut plain = Vec::new();
    let file = inflating(bytes).map_err(damaged)?;
    file.take(Limit::DOCUMENT.max as u64 + 1).read_to_end(&mut plain).map_err(damaged)?;
    Limit::DOCUMENT.check(plain.len())?;
    Ok(plain.into())
}
