//! A facts file in a link's fragment.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::Facts;
use crate::error::{Error, ErrorKind, Limit, Result};

/// Names the encoding. The file inside has a version of its own.
const LINK_PREFIX: &str = "v1.";

/// The part of a link behind `#`. zlib's checksum shows when a link has lost or changed a letter.
#[cfg(any(feature = "workbench", test))]
pub fn to_fragment(json: &str) -> String {
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    let deflated =
        encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish()).unwrap_or_default();
    format!("{LINK_PREFIX}{}", URL_SAFE_NO_PAD.encode(deflated))
}

pub fn from_fragment(fragment: &str) -> Result<Facts> {
    let damaged = || {
        Error::damaged("this link is damaged or cut short. Ask for it again, or for the facts file")
    };
    let Some(encoded) = fragment.strip_prefix(LINK_PREFIX) else {
        return Err(if has_version(fragment) {
            ErrorKind::NewerFormat("link").into()
        } else {
            damaged()
        });
    };
    // Text may have run on from the link. zlib stops at its own end, so a partial letter is harmless.
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let letters = encoded.split(|letter| !is_letter(letter)).next().unwrap_or_default();
    let padded =
        format!("{letters}{}", "A".repeat(letters.len().next_multiple_of(4) - letters.len()));
    let deflated = URL_SAFE_NO_PAD.decode(padded).map_err(|_| damaged())?;
    let mut json = Vec::new();
    let mut decoder =
        flate2::bufread::ZlibDecoder::new(&deflated[..]).take(Limit::LINK.max as u64 + 1);
    decoder.read_to_end(&mut json).map_err(|_| damaged())?;
    Limit::LINK.check(json.len())?;
    Facts::from_json(serde_json::from_slice(&json).map_err(|_| damaged())?)
}

/// Whether it starts like `v2.`
fn has_version(fragment: &str) -> bool {
    let parts = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.'));
    parts.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}
