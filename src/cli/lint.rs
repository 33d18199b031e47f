//! `schedlens lint`, and the rewriting of the spec that `check` shares.

use anyhow::{Result, anyhow};

use super::annotations::Annotations;
use super::args::{Output, Project};
use super::formats::FindingsFormat;
use super::{files, output, project, write};
use crate::report::blocks::Block;
use crate::report::render;
use crate::words::count;
use crate::{Format, Input, fixes};

pub fn run(options: Project, should_fix: bool, output: &Output<FindingsFormat>) -> Result<u8> {
    let input = project::input(&options)?;
    let (input, edits) = if should_fix { fix(input, &options)? } else { (input, Vec::new()) };
    let Output { reply, voice, all, .. } = *output;
    if let Some(format) = output.format.of_report() {
        return output::show(&input, edits, &Output { format, reply, voice, all });
    }
    let report = crate::analyze(&input)?;
    files::print_aside(&render::blocks(&edits, Format::Text, false));
    files::print(&Annotations::of(&report, &options).render(output.format))?;
    Ok(report.exit_status())
}

/// Gives the input with its new spec, and the edits that were made.
pub fn fix(input: Input, options: &Project) -> Result<(Input, Vec<Block>)> {
    let path =
        project::spec_file(options).ok_or_else(|| anyhow!("--fix needs a spec file to rewrite"))?;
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
    let mut blocks = vec![Block::Heading(format!("Made {}", count(edits.len(), "edit")))];
    for edit in edits {
        blocks.extend([Block::List(vec![edit.title]), Block::Code(edit.diff)]);
    }
    Ok((input.spec(fixed), blocks))
}
