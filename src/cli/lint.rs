//! `schedlens lint`, which may rewrite the spec first.

use super::args::{Output, Project};
use super::output::show;
use super::write;
use crate::error::{Error, Result};
use crate::fixes;
use crate::read::Folder;
use crate::report::blocks::Block;

pub fn run(project: Project, should_fix: bool, output: &Output) -> Result<u8> {
    let (mut input, mut preface) = (super::project::input(&project)?, Vec::new());
    if should_fix {
        let path = project
            .spec
            .or(project.folder.map(|folder| folder.join(Folder::SPEC)).filter(|path| path.exists()))
            .filter(|path| path.as_os_str() != "-")
            .ok_or_else(|| Error::bad_option("--fix needs a spec file to rewrite"))?;
        let (fixed, edits) = fixes::fix_automatically(&input.read()?.0)?;
        if !edits.is_empty() {
            write::replace(&path, input.files.spec.as_deref().unwrap_or_default(), &fixed)?;
        }
        preface.push(Block::Heading(format!("Made {}", crate::words::count(edits.len(), "edit"))));
        preface.extend(
            edits
                .into_iter()
                .flat_map(|edit| [Block::List(vec![edit.title]), Block::Code(edit.diff)]),
        );
        input = input.spec(fixed);
    }
    show(&input, preface, output)
}
