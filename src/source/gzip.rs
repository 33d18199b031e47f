//! Logs and requests are often kept gzipped.

use std::borrow::Cow;
use std::io::Read;

use crate::error::{Error, Limit, Result};

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

pub fn damaged(_: std::io::Error) -> Error {
    Error::damaged("the gzip data is damaged")
}

/// What a gzip file holds. Any other file is handed back as it is.
pub fn inflated(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !is_gzip(bytes) {
        return Ok(bytes.into());
    }
    let mut plain = Vec::new();
    let mut decoder =
        flate2::bufread::MultiGzDecoder::new(bytes).take(Limit::DOCUMENT.max as u64 + 1);
    decoder.read_to_end(&mut plain).map_err(damaged)?;
    Limit::DOCUMENT.check(plain.len())?;
    Ok(plain.into())
}
