//! Reads the documents about a host. Only a scheduler log may be over their limit.

use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use anyhow::Result;

use super::{data_directory, files};
use crate::Input;
use crate::case::{HostText, Settings};
use crate::error::Limit;
use crate::read::data_directory::DataDirectory;
use crate::read::{excerpt, glance, secrets};
use crate::source::inflating;

pub fn add(mut input: Input, paths: &[impl AsRef<Path>]) -> Result<Input> {
    let settings = Settings::new(input.settings.iter())?;
    let mut huge_logs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            input.add_directory(data_directory::read(path)?);
            continue;
        }
        let failure = |error| files::failure(path, error);
        let mut file =
            inflating(BufReader::with_capacity(64 << 10, files::open(path)?)).map_err(failure)?;
        let mut bytes = files::read_past(&mut file, Limit::DOCUMENT).map_err(failure)?;
        let label = files::label(path);
        if DataDirectory::is_zip(&bytes) {
            input.add_directory(
                data_directory::unzip(bytes, file).map_err(|error| files::failure(path, error))?,
            );
            continue;
        }
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_piped = files::is_standard_input(path);
        let name = input.free_name(if is_piped {
            &label
        } else {
            glance::public_name(&file_name, &bytes)
        });
        if let Err(error) = Limit::DOCUMENT.check(bytes.len()) {
            // Requests are numbered from the log's start, so a part of it cannot tell which is meant.
            if !excerpt::is_scheduler_log(&bytes) || settings.request.is_some() {
                return Err(error.within(&label).into());
            }
            let head = std::mem::take(&mut bytes);
            huge_logs.push(HugeLog { index: input.documents.len(), path, head, rest: file });
        }
        input.documents.push(HostText { name, label, bytes, ..HostText::default() });
    }
    for HugeLog { index, path, head, rest } in huge_logs {
        let host_id = settings.host_id.or_else(|| host_id_in(&input));
        let part = excerpt::around_last_request(Cursor::new(head).chain(rest), host_id)
            .map_err(|error| files::failure(path, error))?;
        input.documents[index].bytes = part.bytes;
        input.documents[index].offset = Some(part.start);
    }
    Ok(input)
}

/// It waits for the other documents, which tell whose request to take from it.
struct HugeLog<'a> {
    /// Of the empty document that keeps its place.
    index: usize,
    path: &'a Path,
    head: Vec<u8>,
    rest: Box<dyn Read>,
}

fn host_id_in(input: &Input) -> Option<i64> {
    input.documents.iter().find_map(|text| secrets::host_id(&String::from_utf8_lossy(&text.bytes)))
}
