//! Prints a report in the form that was asked for.

use anyhow::{Result, anyhow};

use super::args::Output;
use super::carets::Sources;
use super::files;
use crate::report::blocks::{self, Block, Extent};
use crate::report::render;
use crate::words::{PLEASE_SEND, and_list};
use crate::{ErrorKind, Format, Input, Report};

pub fn report(input: &Input, output: &Output) -> Result<u8> {
    show(input, Vec::new(), output)
}

/// `preface` goes before the report, or to standard error if that is JSON or a reply.
pub fn show(input: &Input, preface: Vec<Block>, output: &Output) -> Result<u8> {
    match crate::analyze(input) {
        Err(error) if *error.kind() == ErrorKind::Unrecognised && output.reply => {
            files::print(&render::paragraphs(&PLEASE_SEND, output.format.into()))?;
            Err(error.into())
        }
        Err(error) if *error.kind() == ErrorKind::Unrecognised => Err(anyhow!(
            "{error} With --reply you get a reply that asks the volunteer for the log."
        )),
        report => print(&report?, input, preface, output),
    }
}

pub fn print(
    report: &Report,
    input: &Input,
    mut preface: Vec<Block>,
    output: &Output,
) -> Result<u8> {
    if output.reply && !report.what_ifs.is_empty() {
        preface.push(Block::Paragraph(format!(
            "The reply is about the host as its files show it, without {}.",
            and_list(&report.what_ifs)
        )));
    }
    let format = output.format.into();
    if output.reply || format == Format::Json {
        files::print_aside(&render::blocks(&preface, Format::Text, false));
    }
    let text = if output.reply {
        report.render_reply_as(output.voice.map_or(report.usual_voice(), Into::into), format)
    } else if format == Format::Json {
        report.render(format)
    } else {
        let extent = if output.all { Extent::All } else { Extent::Relevant };
        preface.extend(if format == Format::Text {
            let sources = Sources::new(input);
            blocks::report_with_excerpts(report, extent, &|evidence| sources.excerpt(evidence))
        } else {
            blocks::report(report, extent)
        });
        preface.extend(blocks::left_out(report).filter(|_| !output.all));
        render::blocks(&preface, format, true)
    };
    files::print(&text)?;
    Ok(report.exit_status())
}
