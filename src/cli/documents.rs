//! Reads the documents about a host. Only a scheduler log may be over their limit.

use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::listing::{self, Listed};
use super::{files, folder};
use crate::Input;
use crate::case::{HostText, Settings};
use crate::error::Limit;
use crate::read::data_directory::DataDirectory;
use crate::read::selection::Part;
use crate::read::{excerpt, glance, secrets};
use crate::source::inflating;

const NO_HOST: &str = "this folder is neither BOINC's data directory, which holds client_state.xml, \
    nor a project's, nor a few documents. Give the requests of many hosts to `schedlens fleet`";

pub fn add(mut input: Input, given: &[impl AsRef<Path>]) -> Result<Input> {
    let listed = Listed::of(given)?;
    let folder_named = |root: &str| {
        listed.names.iter().position(|name| name == root).map(|index| &listed.paths[index])
    };
    let mut documents = Vec::new();
    for part in listed.parts() {
        match part {
            Part::DataDirectory(listing) => input.add_directory(listed.fetch(listing)),
            Part::Project { root } => {
                if let Some(path) = folder_named(&root) {
                    input = Input {
                        is_whole_project: true,
                        ..input.with_folder(folder::read(path, false)?)
                    };
                }
            }
            Part::Many(all) if let Some((root, _)) = listed.names[all[0]].split_once('/') => {
                return Err(anyhow!("{root}: {NO_HOST}"));
            }
            Part::Documents(all) if all.is_empty() => return Err(anyhow!("the folder is empty")),
            Part::Documents(all) | Part::Many(all) => {
                documents.extend(all.into_iter().map(|index| &listed.paths[index]))
            }
        }
    }
    add_files(input, &documents)
}

fn add_files(mut input: Input, paths: &[&PathBuf]) -> Result<Input> {
    let settings = Settings::new(input.settings.iter())?;
    let mut huge_logs = Vec::new();
    for path in paths {
        let failure = |error| files::failure(path, error);
        let mut file =
            inflating(BufReader::with_capacity(64 << 10, files::open(path)?)).map_err(failure)?;
        let mut bytes = files::read_past(&mut file, Limit::DOCUMENT).map_err(failure)?;
        let label = files::label(path);
        if DataDirectory::is_zip(&bytes) {
            input.add_directory(
                listing::unzip(bytes, file).map_err(|error| files::failure(path, error))?,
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
