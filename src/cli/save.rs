//! Where `probe --save` may write.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;

use super::{files, write};
use crate::error::Limit;

pub enum Destination<'a> {
    New(&'a Path),
    /// An earlier probe or an empty file, with what it holds.
    Replaceable(&'a Path, Vec<u8>),
    /// A pipe or terminal, where there is nothing to destroy.
    Stream(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn check(path: &'a Path) -> Result<Self> {
        let metadata = match fs::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::New(path)),
            Err(error) => return Err(files::failure(path, error)),
        };
        if is_stream(&metadata) {
            return Ok(Self::Stream(path));
        }
        if metadata.is_file() && metadata.len() <= Limit::DOCUMENT.max as u64 {
            let bytes = files::read(path, Limit::DOCUMENT)?;
            if bytes.is_empty() || crate::probe::is_only_a_probe(&bytes) {
                return Ok(Self::Replaceable(path, bytes));
            }
        }
        Err(files::failure(path, "not changed: it is not an earlier probe. Give --save a new name"))
    }

    pub fn save(&self, probe: &str) -> Result<()> {
        match self {
            Self::New(path) => write::uninterrupted(|| write::create(path, probe.as_bytes())),
            Self::Replaceable(path, old) => {
                write::uninterrupted(|| write::replace(path, old, probe.as_bytes()))
            }
            Self::Stream(path) => {
                fs::write(path, probe).map_err(|error| files::failure(path, error))
            }
        }
    }
}

#[cfg(unix)]
fn is_stream(metadata: &Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    metadata.file_type().is_fifo() || metadata.file_type().is_char_device()
}

#[cfg(not(unix))]
fn is_stream(_: &Metadata) -> bool {
    false
}
