//! Reads the documents about a host. Only a scheduler log may be over their limit.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::files;
use crate::Input;
use crate::case::{HostText, Settings};
use crate::error::{Error, Limit, Result};
use crate::read::{excerpt, glance, secrets};
use crate::source::is_gzip;

pub fn add(mut input: Input, paths: &[impl AsRef<Path>]) -> Result<Input> {
    let settings = Settings::new(input.settings.iter())?;
    let mut huge_logs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let mut file = Inflating::open(path)?;
        let mut bytes = file.read_past(Limit::DOCUMENT)?;
        let (name, label) = (free_name(&input, path, &bytes), files::label(path));
        if let Err(error) = Limit::DOCUMENT.check(bytes.len()) {
            // Requests are numbered from the log's start, so a part of it cannot tell which is meant.
            if !excerpt::is_scheduler_log(&bytes) || settings.request.is_some() {
                return Err(error.within(&label));
            }
            let head = std::mem::take(&mut bytes);
            huge_logs.push(HugeLog { index: input.documents.len(), head, rest: file });
        }
        input.documents.push(HostText { name, label, bytes, offset: None });
    }
    for HugeLog { index, head, mut rest } in huge_logs {
        let host_id = settings.host_id.or_else(|| host_id_in(&input));
        let log = Cursor::new(head).chain(rest.reader.by_ref());
        let part =
            excerpt::around_last_request(log, host_id).map_err(|error| rest.failure(error))?;
        input.documents[index].bytes = part.bytes;
        input.documents[index].offset = Some(part.start);
    }
    Ok(input)
}

/// It waits for the other documents, which tell whose request to take from it.
struct HugeLog<'a> {
    /// Of the empty document that keeps its place.
    index: usize,
    head: Vec<u8>,
    rest: Inflating<'a>,
}

fn host_id_in(input: &Input) -> Option<i64> {
    input.documents.iter().find_map(|text| secrets::host_id(&String::from_utf8_lossy(&text.bytes)))
}

/// A file, plain or gzipped, that reads as its plain text.
struct Inflating<'a> {
    path: &'a Path,
    reader: Box<dyn Read>,
    is_gzip: bool,
}

impl<'a> Inflating<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let mut file = BufReader::with_capacity(64 << 10, files::open(path)?);
        let is_gzip = is_gzip(file.fill_buf().map_err(|error| files::failure(path, error))?);
        let reader: Box<dyn Read> =
            if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Ok(Self { path, reader, is_gzip })
    }

    /// Reads no more than it takes to see that the text is over the limit.
    fn read_past(&mut self, limit: Limit) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let outcome = self.reader.by_ref().take(limit.max as u64 + 1).read_to_end(&mut bytes);
        outcome.map_err(|error| self.failure(error))?;
        Ok(bytes)
    }

    fn failure(&self, error: std::io::Error) -> Error {
        if self.is_gzip {
            files::failure(self.path, "the gzip data is damaged")
        } else {
            files::failure(self.path, error)
        }
    }
}

fn free_name(input: &Input, path: &Path, bytes: &[u8]) -> String {
    let name = glance::public_name(&path.file_name().unwrap_or_default().to_string_lossy(), bytes);
    let is_taken = input.documents.iter().any(|other| other.name == name);
    if is_taken { format!("{name} ({})", input.documents.len() + 1) } else { name.to_owned() }
}
