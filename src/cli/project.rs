//! From the options about a project to an input.

use std::path::{Path, PathBuf};

use super::args::{Against, Project};
use super::{files, folder};
use crate::Input;
use crate::error::{Error, Limit, Result};
use crate::host::ProjectFiles;
use crate::plan::spec::{FaultKind, Refusal};
use crate::plan::{Server, Spec};
use crate::read::{Kind, Reading};
use crate::source::SourceId;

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
        Some(path) => input.with_folder(folder::read(path)?),
        None => input,
    })
}

/// Another kind of file is a slip on the command line, and says nothing about the server.
fn read_spec(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, Limit::SPEC)?;
    let Some(kind) = other_kind(&bytes) else { return Ok(bytes) };
    let message =
        format!("this file is of another kind: {}. Expected plan_class_spec.xml", kind.name());
    Err(Error::wrong_kind(message).within(&path.display().to_string()))
}

/// `None` for whatever has a spec's root or a class, however damaged it is.
fn other_kind(bytes: &[u8]) -> Option<Kind> {
    let spec = Spec::parse(bytes, Server::default()).ok()?;
    if !spec.faults.iter().any(|fault| matches!(fault.kind, FaultKind::Refused(Refusal::NoSpec))) {
        return None;
    }
    let mut reading = Reading::default();
    reading.add(SourceId::Paste(0), bytes).ok()?;
    let logged = reading.logged_requests.first().map(|_| Kind::SchedulerLog);
    let kind = reading.documents.iter().map(|document| document.kind).chain(logged).min();
    kind.filter(|_| reading.files.spec.is_none())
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
            before = before.with_folder(folder::read(path)?);
        }
        Some(path) => before.files.spec = Some(files::read(path, Limit::SPEC)?),
        None if against.against_server.is_none() => return Ok(None),
        None => {}
    }
    Ok(Some(before))
}
