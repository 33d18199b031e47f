//! The files in which a server saves requests.

use std::borrow::Cow;
use std::io::Read;

use crate::error::{Error, Limit, Result};

const GZIP_MARK: &[u8] = &[0x1f, 0x8b];

pub fn inflated(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut plain = Cow::Borrowed(bytes);
    if bytes.starts_with(GZIP_MARK) {
        let mut out = Vec::new();
        let mut decoder =
            flate2::bufread::MultiGzDecoder::new(bytes).take(Limit::DOCUMENT.max as u64 + 1);
        decoder.read_to_end(&mut out).map_err(|_| Error::damaged("the gzip data is damaged"))?;
        plain = out.into();
    }

    Ok(plain)
}

/// A server's debug folder holds replies and logs beside the requests.
pub fn may_be_request(file_name: &str) -> bool {
    let name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    name.contains("sched_request")
        || name.ends_with(".xml") && !name.contains("reply") && !name.contains("plan_class_spec")
}
