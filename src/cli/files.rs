//! Reading the user's files, and printing.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};

use crate::error::Limit;

pub fn failure(path: &Path, error: impl std::fmt::Display) -> Error {
    anyhow!("{}: {error}", path.display())
}

/// For what is wrong with a file's content. Its folder can hold a user's name, and is not needed.
pub fn label(path: &Path) -> String {
    if is_standard_input(path) {
        return "input".to_owned();
    }
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_standard_input(path) {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        let cause = "this is a folder, and a file is expected. \
            Give a project's folder with --project, or to `schedlens check`";
        return Err(failure(path, cause));
    }
    Ok(Box::new(File::open(path).map_err(|error| failure(path, error))?))
}

/// Reads no more than it takes to see that the file is over the limit.
pub fn read_past(file: impl Read, limit: Limit) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit.max as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let bytes = read_past(open(path)?, limit).map_err(|error| failure(path, error))?;
    limit.check(bytes.len()).map_err(|error| failure(path, error))?;
    Ok(bytes)
}

/// A reader that has gone away, such as `head`, is no error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // This strips colour for a pipe, and under NO_COLOR.
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("could not write the output"),
    }
}

pub fn print(text: &str) -> Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// For what must not end up in the text that is parsed or posted.
pub fn print_aside(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
