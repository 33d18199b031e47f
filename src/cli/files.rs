//! Reading the user's files, and printing.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::args::Project;
use crate::Input;
use crate::error::{Error, Limit, Result};
use crate::host::ProjectFiles;

pub fn failure(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::io(error.to_string()).within(&path.display().to_string())
}

/// Reads no more than it takes to see that the file is over the limit.
pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let most = limit.max as u64 + 1;
    let outcome = match path.to_str() {
        Some("-") => io::stdin().take(most).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    outcome.map_err(|error| failure(path, error))?;
    limit.check(bytes.len()).map_err(|error| error.within(&path.display().to_string()))?;
    Ok(bytes)
}

/// Documents go by their file name alone, since a path can hold a user's name.
pub fn add_documents(mut input: Input, paths: &[impl AsRef<Path>]) -> Result<Input> {
    for path in paths.iter().map(AsRef::as_ref) {
        let name = if path == Path::new("-") {
            "input".into()
        } else {
            path.file_name().unwrap_or_default().to_string_lossy()
        };
        let is_taken = input.documents.iter().any(|(other, _)| *other == name) || name == "spec";
        let name = if is_taken {
            format!("{name} ({})", input.documents.len() + 1)
        } else {
            name.into_owned()
        };
        input = input.document(name, read(path, Limit::DOCUMENT)?);
    }
    Ok(input)
}

pub fn project_input(project: &Project) -> Result<Input> {
    let optional = |path: &Option<std::path::PathBuf>, limit| {
        path.as_deref().map(|path| read(path, limit)).transpose()
    };
    Ok(Input {
        documents: Vec::new(),
        files: ProjectFiles {
            spec: optional(&project.spec, Limit::SPEC)?,
            app_versions: optional(&project.app_versions, Limit::DOCUMENT)?,
            preferences: optional(&project.prefs, Limit::PREFERENCES)?,
        },
        configs: project
            .configs
            .iter()
            .map(|path| read(path, Limit::SPEC))
            .collect::<Result<_>>()?,
        classes: project.classes.clone(),
        server: project.server,
        settings: project.settings.clone(),
    })
}

/// A reader that has gone away, such as `head`, is no error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // This strips colour for a pipe, and under NO_COLOR.
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io(format!("could not write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Result<()> {
    print_with(|out| out.write_all(text.as_bytes()))
}
