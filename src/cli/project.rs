//! From the options about a project to an input.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{Against, Project};
use super::{files, folder};
use crate::Input;
use crate::error::Limit;
use crate::host::ProjectFiles;
use crate::plan::spec::{FaultKind, Refusal};
use crate::plan::{Server, Spec};
use crate::read::other_kind;

pub fn input(project: &Project) -> Result<Input> {
    let optional = |path: &Option<PathBuf>, limit| {
        path.as_deref().map(|path| files::read(path, limit)).transpose()
    };
    let input = Input {
        files: ProjectFiles {
            spec: project.spec.as_deref().map(read_spec).transpose()?,
            app_versions: optional(&project.app_versions, Limit::DOCUMENT)?,
            preferences: optional(&project.prefs, Limit::PREFERENCES)?,
        },
        configs: project
            .configs
            .iter()
            .map(|path| files::read(path, Limit::SPEC))
            .collect::<Result<_>>()?,
        classes: project.classes.clone(),
        server: project.server,
        settings: project.settings.clone(),
        allowed: project.allowed.clone(),
        ..Input::default()
    };
    Ok(match &project.folder {
        Some(path) => input.with_folder(folder::read(path, project.without_programs)?),
        None => input,
    })
}

/// Another kind of file is a slip on the command line, and says nothing about the server.
fn read_spec(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, Limit::SPEC)?;
    if !has_root_or_class(&bytes) {
        other_kind::refuse_as_spec(&bytes)
            .map_err(|error| error.within(&path.display().to_string()))?;
    }
    Ok(bytes)
}

/// However damaged it is.
fn has_root_or_class(bytes: &[u8]) -> bool {
    let Ok(spec) = Spec::parse(bytes, Server::default()) else { return true };
    !spec.faults.iter().any(|fault| matches!(fault.kind, FaultKind::Refused(Refusal::NoSpec)))
}

/// The project as it was, if a comparison is asked for.
pub fn before(project: &Project, now: &Input, against: &Against) -> Result<Option<Input>> {
    let mut before = now.clone();
    before.server = against.against_server.or(now.server);
    match &against.against {
        Some(path) if path.is_dir() => {
            // `--spec` stands for the new spec, while the other options hold for both sides.
            before.files.spec = None;
            if project.configs.is_empty() {
                before.configs.clear();
            }
            before = before.with_folder(folder::read(path, project.without_programs)?);
        }
        Some(path) => before.files.spec = Some(files::read(path, Limit::SPEC)?),
        None if against.against_server.is_none() => return Ok(None),
        None => {}
    }
    Ok(Some(before))
}

/// The file that a fix would rewrite.
pub fn spec_file(options: &Project) -> Option<std::path::PathBuf> {
    match &options.spec {
        Some(path) => (!files::is_standard_input(path)).then(|| path.clone()),
        None => Some(options.folder.as_ref()?.join(crate::read::Folder::SPEC))
            .filter(|path| path.exists()),
    }
}
