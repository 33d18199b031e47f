//! Reads the documents about a host. Only a scheduler log may be over their limit.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::files;
use crate::Input;
use crate::case::Settings;
use crate::error::{Error, Limit, Result};
use crate::read::{excerpt, secrets};
use crate::source::is_gzip;

pub fn add(mut input: Input, paths: &[impl AsRef<Path>]) -> Result<Input> {
    let settings = Settings::new(input.settings.iter())?;
    let mut huge_logs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let (mut file, mut bytes) = (Inflating::open(path)?, Vec::new());
        let most = Limit::DOCUMENT.max as u64 + 1;
        file.reader
            .by_ref()
            .take(most)
            .read_to_end(&mut bytes)
            .map_err(|error| file.failure(error))?;
        match Limit::DOCUMENT.check(bytes.len()) {
            // Requests are numbered from the log's start, so a part of it cannot tell which is meant.
            Err(_) if excerpt::is_scheduler_log(&bytes) && settings.request.is_none() => {
                huge_logs.push((input.documents.len(), std::mem::take(&mut bytes), file));
            }
            outcome => outcome.map_err(|error| error.within(&path.display().to_string()))?,
        }
        let name = free_name(&input, path);
        input = input.document(name, bytes);
    }
    for (index, head, mut file) in huge_logs {
        let of_request = || {
            input
                .documents
                .iter()
                .find_map(|(_, bytes)| secrets::host_id(&String::from_utf8_lossy(bytes)))
        };
        let log = Cursor::new(head).chain(file.reader.by_ref());
        let part = excerpt::around_last_request(log, settings.host_id.or_else(of_request));
        let part = part.map_err(|error| file.failure(error))?;
        input.documents[index].1 = part.bytes;
        input.offsets.insert(index, part.start);
    }
    Ok(input)
}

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

    fn failure(&self, error: std::io::Error) -> Error {
        if self.is_gzip {
            files::failure(self.path, "the gzip data is damaged")
        } else {
            files::failure(self.path, error)
        }
    }
}

/// Documents go by their file name alone, since a path can hold a user's name.
fn free_name(input: &Input, path: &Path) -> String {
    let name = if path == Path::new("-") {
        "input".into()
    } else {
        path.file_name().unwrap_or_default().to_string_lossy()
    };
    let is_taken = input.documents.iter().any(|(other, _)| *other == name) || name == "spec";
    if is_taken { format!("{name} ({})", input.documents.len() + 1) } else { name.into_owned() }
}
