//! `schedlens lint`, which may rewrite the spec first.

use anyhow::{Result, anyhow};

use super::args::{Output, Project};
use super::output::{report, show};
use super::{files, project, write};
use crate::fixes;
use crate::report::blocks::Block;
use crate::report::render;
use crate::words::count;

pub fn run(options: Project, should_fix: bool, output: &Output) -> Result<u8> {
    let input = project::input(&options)?;
    if !should_fix {
        return report(&input, output);
    }
    let path = project::spec_file(&options)
        .ok_or_else(|| anyhow!("--fix needs a spec file to rewrite"))?;
    let (scenario, _) = input.read()?;
    let (fixed, edits) = fixes::fix_automatically(&scenario)?;
    if !edits.is_empty() {
        let old = input.files.spec.as_deref().unwrap_or_default();
        // Said at once, since the report may never be printed.
        let done = format!("schedlens: rewrote {}\n", render::printable(&files::label(&path)));
        write::uninterrupted(|| {
            write::replace(&path, old, &fixed).map(|()| files::print_aside(&done))
        })?;
    }
    let mut preface = vec![Block::Heading(format!("Made {}", count(edits.len(), "edit")))];
    for edit in edits {
        preface.extend([Block::List(vec![edit.title]), Block::Code(edit.diff)]);
    }
    show(&input.spec(fixed), preface, output)
}
